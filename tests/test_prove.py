#!/usr/bin/env python3
"""tense prove, end to end: the methods, model errors, the views, and what verdicts rest on."""

import json
import tempfile
from pathlib import Path

from harness import Case, main

METHODS = ("--method=houdini", "--method=k-induction", "--method=pdr")
SEARCHES = ("--max-k=20", *METHODS[1:])

CHAIN = """system Chain {
  const leak = false;
  var s: 0..4;
  action advance when s in {0, 1, 3} || (leak && s == 2) { s := s + 1; }
  action stay when s in {2, 4} { }
  candidate p0: s > 0;
  candidate p1: s != 1;
  candidate p2: s != 2;
  candidate p3: s <= 2;
  invariant safe: s != 4;
}"""

WINDOW = """system Window {
  const idle = false;
  const first = 0;
  var s: 0..3 = first;
  action advance when s in {0, 2} { s := s + 1; }
  action stay when s == 1 || (idle && s == 2) { }
  candidate low: s <= 1;
  invariant safe: s != 3;
}"""


def system(body):
    return f"system S {{ {body} }}"


def pair(claims):
    """Two counters without limit, one twice as fast as the other."""
    return system(
        f"var x: int = 0; var y: int = 0; action a {{ x := x + 1; y := y + 2; }} {claims}"
    )


def values(trace, name="s"):
    return [step["state"][name] for step in trace["steps"]]


class ProofCase(Case):
    def prove(self, code, text, *options):
        return self.model(code, "prove", "-", *options, text=text)

    def claim(self, code, text, *options):
        (claim,) = self.prove(code, text, *options)["properties"]
        return claim

    def shown(self, code, text, *options):
        return self.run_tense(code, "prove", "-", *options, text=text).stdout


class Houdini(ProofCase):
    def test_rounds_have_reasons_and_witnesses(self):
        model = self.prove(0, CHAIN, METHODS[0])
        run = model["houdini"]
        self.assertEqual(
            [(r["dropped"], r["because"], values(r["witness"])) for r in run["rounds"]],
            [(["p0"], "initial", [0]), (["p1"], "step", [0, 1]), (["p2"], "step", [1, 2])],
        )
        self.assertEqual((run["kept"], run["initiation"], run["consecution"]), (["p3"], True, True))
        self.assertEqual((run["guessed"], model["properties"][0]["implied"]), (0, True))

    def test_three_obligations_are_shown(self):
        text = self.shown(0, CHAIN, METHODS[0])
        for name in "initiation", "consecution", "implication":
            self.assertRegex(text, rf"{name} +holds")

    def test_dropped_candidates_refute_nothing(self):
        claim = self.claim(3, CHAIN, METHODS[0], "-Dleak=true")
        self.assertEqual((claim["holds"], claim["trace"], claim["implied"]), (None, None, False))
        self.assertEqual(values(claim["gap"]), [4])

    def test_the_default_run_adds_the_real_trace(self):
        model = self.prove(1, CHAIN, "-Dleak=true")
        self.assertEqual(model["houdini"]["kept"], [])
        self.assertEqual(values(model["properties"][0]["trace"]), [0, 1, 2, 3, 4])

    def test_candidates_stay_when_a_property_is_chosen(self):
        self.assertEqual(self.prove(0, CHAIN, METHODS[0], "-psafe")["houdini"]["kept"], ["p3"])

    def test_a_candidate_that_fails_to_evaluate_is_false(self):
        text = system("var s: 0..1; action a { } candidate c: 1 / s == 0; invariant true;")
        model = self.prove(0, text)
        self.assertEqual((model["error"], model["houdini"]["kept"]), (None, []))


class Induction(ProofCase):
    def test_a_window_is_no_counterexample(self):
        claim = self.claim(3, WINDOW, METHODS[1], "-k1")
        self.assertEqual((claim["trace"], values(claim["window"])), (None, [2, 3]))
        self.assertEqual((claim["basis"]["kind"], claim["basis"]["depth"]), ("bounded", 0))
        text = self.shown(3, WINDOW, METHODS[1], "-k1")
        self.assertIn("may be unreachable", text)
        self.assertNotIn("✗", text)

    def test_the_least_k_is_found_without_candidates(self):
        claim = self.claim(0, WINDOW, METHODS[1])
        self.assertEqual((claim["k"], claim["window"], claim["assumed"]), (2, None, []))
        self.assertEqual(claim["basis"]["kind"], "induction")

    def test_the_states_of_a_window_may_repeat(self):
        claim = self.claim(3, WINDOW, METHODS[1], "-k4", "-Didle=true")
        self.assertEqual(values(claim["window"]), [2, 2, 2, 2, 3])

    def test_the_base_meets_a_bad_deadlock(self):
        claim = self.claim(1, WINDOW, METHODS[1], "-k4", "-Dfirst=2")
        self.assertEqual((values(claim["trace"]), claim["window"]), ([2, 3], None))

    def test_only_a_proved_invariant_helps(self):
        helped = "invariant near: x != -1; invariant far: y != -1;"
        claims = self.prove(0, pair(f"{helped} invariant sign: y >= 0 && x >= 0;"), METHODS[1])[
            "properties"
        ]
        self.assertEqual([lemma["name"] for lemma in claims[1]["assumed"]], ["sign"])
        claims = self.prove(1, pair("invariant a: x < 3; invariant b: y < 6;"))["properties"]
        self.assertEqual([claim["holds"] for claim in claims], [False, False])


class AllMethods(ProofCase):
    def test_what_is_found_can_be_pasted(self):
        claim = "invariant i: x != 50 || y == 100;"
        lines = self.shown(0, pair(claim)).splitlines()
        found = "".join(line for line in lines if line.lstrip().startswith("candidate "))
        self.prove(3, pair(claim), METHODS[0])
        self.prove(0, pair(found + claim), METHODS[0])

    def test_pdr_gives_its_invariant(self):
        claim = self.claim(0, WINDOW, METHODS[2], "-Didle=true")
        self.assertEqual(claim["method"], "pdr")
        found = "".join(f"candidate {lemma['formula']};" for lemma in claim["invariant"])
        self.prove(0, WINDOW.replace("candidate low: s <= 1;", found), METHODS[0], "-Didle=true")

    def test_an_enum_value_is_told_from_a_variable_of_its_name(self):
        body = """type C = enum { red, green, blue }; var red: C = blue; var c: C = green;
            var n: 0..3; action a when c == C.red { n := 1; } action b { c := blue; }
            invariant n != 1;"""
        lemmas = self.claim(0, system(body), METHODS[2])["invariant"]
        found = "".join(f"candidate {lemma['formula']};" for lemma in lemmas)
        self.prove(0, system(body + found), METHODS[0])

    def test_a_counterexample_may_lie_beyond_the_greatest_k(self):
        self.assertEqual(values(self.claim(1, pair("invariant x < 25;"))["trace"], "x")[-1], 25)

    def test_many_invariants_are_proved_together(self):
        claims = "".join(f"invariant x != {i} || y == {2 * i};" for i in range(12))
        self.assertIn("12 of 12 invariants proved", self.shown(0, pair(claims)))

    def test_terminal_speaks_of_deadlocks(self):
        text = "var s: 0..3; action a when s < 2 { s := s + 1; } terminal s == %d;"
        self.prove(0, system(text % 2))
        self.assertEqual(values(self.claim(1, system(text % 1))["trace"]), [0, 1, 2])

    def test_other_properties_are_left_out(self):
        model = self.prove(0, pair("check never: AG x < 0; invariant x >= 0;"))
        self.assertEqual((len(model["properties"]), model["left_out"]), (1, ["never"]))
        self.assertIn("left out: never", self.shown(0, pair("check never: AG x < 0;")))

    def test_no_initial_state_is_warned_of(self):
        text = "var x: int = any; init { await x * 2 == 1; } action a { } invariant x == 7;"
        self.assertEqual([w["kind"] for w in self.prove(0, system(text))["warnings"]], ["vacuous"])

    def test_a_value_beyond_64_bits_is_undecided(self):
        text = "var x: int = any; action a { } invariant x / 4 < 4000000000000000000;"
        self.assertIn("64 bits", self.prove(3, system(text))["cut_short"])

    def test_a_spent_budget_is_undecided(self):
        cubes = "var x: int = any; var y: int = any; var z: int = any; action a { }"
        text = system(cubes + "invariant x * x * x + y * y * y + z * z * z != 33;")
        self.assertIsNone(self.claim(3, text, "--timeout=0.1")["holds"])

    def test_bad_options(self):
        for options in ["--method=ic3"], [METHODS[2], "-k3"], ["-k0"], ["-fAF s == 2"], ["-fs < 4"]:
            done = self.run_tense(2, "prove", "-", *options, text=CHAIN)
            self.assertEqual(done.stdout, "")


class Formulas(ProofCase):
    def test_they_get_the_answers_of_check(self):
        for formula in "AG s < 3", "G s < 3", "A G s < 2", "G s < 2", "EF s == 2", "EF s == 3":
            with self.subTest(formula):
                code = int(formula[-3:] in ("< 2", "= 3"))
                (expected,) = self.model(code, "check", "-", "-f", formula, text=CHAIN)[
                    "properties"
                ]
                self.assertIs(self.claim(code, CHAIN, "-f", formula)["holds"], expected["holds"])

    def test_a_false_one_is_not_just_called_proved(self):
        shown = self.shown(1, pair(""), "-fEF x < 0")
        self.assertIn("✗ false, proved for all values", shown)
        self.assertIn("its negation is inductive", shown)

    def test_fairness_and_several_starts_change_the_question(self):
        trap = "var s: 0..1; action a { s := 1; } action b { } fair %s;"
        self.run_tense(2, "prove", "-", "-fAG s == 0", text=system(trap % "s == 0"))
        self.prove(1, system(trap % "weak b"), "-fAG s == 0")
        several = system("var s: 0..1 = any; action b { }")
        self.run_tense(2, "prove", "-", "-fEF s == 0", text=several)

    def test_no_guard_is_judged_where_its_action_fails(self):
        for claim in "invariant enabled(a);", "terminal false;":
            model = self.prove(
                1, system(f"var x: 0..3 = 3; action a when 6 / x > 0 {{ x := x - 1; }} {claim}")
            )
            self.assertIn("division by zero", model["error"]["message"])
            self.assertIsNone(model["properties"][0]["holds"])

    def test_a_start_without_a_fair_path_is_the_error_that_check_reports(self):
        text = system(
            "var s: 0..2 = any; action a when s > 0 { s := 2; } fair s == 2; invariant s < 3;"
        )
        error = self.prove(1, text)["error"]
        self.assertIn("no fair path", error["message"])
        self.assertEqual(error, self.model(1, "check", "-", text=text)["error"])
        self.assertEqual(self.prove(0, text.replace("any", "1"))["warnings"], [])

    def test_fair_paths_that_are_beyond_a_short_search_get_a_warning(self):
        for start in "0", "any":
            text = system(f"var x: int = {start}; action a {{ x := x + 1; }} fair x > 0;")
            (warning,) = self.prove(0, text)["warnings"]
            self.assertIn("may have no fair path", warning["message"])

    def test_none_is_left_out_in_silence(self):
        self.run_tense(2, "prove", "-", "-psafe", "-fAF s == 2", text=CHAIN)


class ModelErrors(ProofCase):
    def test_they_are_part_of_every_goal(self):
        text = system("var s: 0..2; action up { s := s + 1; } invariant s >= 0;")
        expected = self.model(1, "check", "-", text=text)["error"]
        for method in SEARCHES:
            model = self.prove(1, text, method)
            self.assertEqual((model["error"], model["properties"][0]["holds"]), (expected, None))
        self.prove(3, text, METHODS[0])

    def test_an_error_of_the_property_is_no_counterexample(self):
        model = self.prove(1, pair("invariant 6 / (2 - x) > 0;"))
        self.assertEqual(values(model["error"]["trace"], "x"), [0, 1, 2])
        self.assertIsNone(model["properties"][0]["holds"])

    def test_an_error_of_the_start(self):
        text = "var x: int = any; var s: 0..1; init { s := 1 / (x - 77) * 0; } action a { }"
        for method in METHODS:
            error = self.prove(1, system(text + "invariant true;"), method)["error"]
            self.assertEqual((error["kind"], values(error["trace"], "x")), ("start", [77]))

    def test_they_are_a_goal_when_there_is_no_invariant(self):
        text = "var s: 0..2; action up when s < %d { s := s + 1; } check EF s == 1;"
        self.assertIs(self.prove(0, system(text % 2))["no_error"]["holds"], True)
        self.assertIs(self.prove(1, system(text % 3))["no_error"]["holds"], False)


class Saved(ProofCase):
    def replay(self, code, text, changed):
        with tempfile.TemporaryDirectory() as folder:
            saved = Path(folder, "result.json")
            saved.write_text(json.dumps({"format": 1, "models": [self.prove(1, text)]}))
            return self.run_tense(code, "replay", "-", saved, text=changed).stdout

    def test_a_counterexample_replays(self):
        text = pair("invariant x < 3;")
        self.replay(0, text, text)
        self.replay(1, text, text.replace("y := y + 2", "y := y + 3"))

    def test_a_start_made_from_any_int(self):
        text = system("var x: int = any; init { x := 2 * x + 1; } action a { } invariant x != 9;")
        self.assertEqual(values(self.claim(1, text)["trace"], "x"), [9])
        self.replay(0, text, text)

    def test_the_report_has_the_window(self):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "report.html")
            self.shown(3, WINDOW, METHODS[1], "-k1", "--html", page)
            self.assertRegex(page.read_text(), r'"window": ?\{')


class Bases(Case):
    def test_check_says_what_each_verdict_rests_on(self):
        text = system("var s: 0..2; action a { s := 2 - s; } invariant s != 1; invariant s < 2;")
        claims = self.model(1, "check", "-", text=text)["properties"]
        self.assertEqual([c["basis"]["kind"] for c in claims], ["enumeration", "trace"])
        self.assertIn(
            "basis: enumeration of 2 states (#1)\n         a replayed trace (#2)\n",
            self.run_tense(1, "check", "-", text=text).stdout,
        )

    def test_an_endless_search_gives_its_depth_and_points_to_prove(self):
        model = self.model(
            3, "check", "-", "--memory=16M", "--no-reduce", text=pair("invariant x >= 0;")
        )
        (claim,) = model["properties"]
        self.assertEqual(claim["basis"]["kind"], "bounded")
        self.assertTrue(0 < claim["basis"]["depth"] < model["states"])
        self.assertIn("tense prove", claim["note"])


if __name__ == "__main__":
    main()
