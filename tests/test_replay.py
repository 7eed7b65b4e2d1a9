#!/usr/bin/env python3
"""tense replay: saved evidence stands on its own model, and names what an edit broke."""

import json
import tempfile
from pathlib import Path

from harness import ROOT, Case, main, tense

# Results of format 1, which every later version must open. Never renew these.
SAVED = ROOT / "tests/saved"

COUNTER = """system Counter {
  const N = 3;
  var x: 0..5;
  var on: bool;
  action up when x < N { x := x + 1; }
  action flip { on := !on; }
  invariant low: x < N;
  check top: F x == N;
  check both: EF on && EF x == 1;
}"""

SHAPES = """system Shapes {
  type Msg = record { kind: enum { req, ack }, src: 2..3 };
  var q: queue[2] of Msg;
  var seen: set of Msg;
  var n: array[bool] of int;
  process P(i: 1..2) { var "a b": bool; action go when !"a b" { "a b" := true; } }
  action put(i: 2..3) when len(q) < 2 { push(q, Msg(ack, i)); }
  action get when len(q) > 0 && n[true] > -2 {
    seen := seen + {head(q)}; pop(q); n[true] := n[true] - 1;
  }
  invariant few: !(len(seen) == 2 && P[2]."a b");
}"""

EDGES = """kripke K {
  state a, b, c, d; init a;
  a -> b, c : go; c -> b, d;
  check never: G F a; check c |= EX d && EX b;
  path xi = a, c, d; check xi[2] |= F G d;
}"""


class Replay(Case):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.result = Path(folder.name) / "result.json"

    def save(self, text, *words, command="check"):
        done = tense(command, "-", "--json", *words, text=text)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.result.write_text(done.stdout, encoding="utf-8")
        return json.loads(done.stdout)

    def replay(self, code, text, *words):
        return self.model(code, "replay", "-", self.result, *words, text=text)["replayed"]

    def test_the_specs_stand(self):
        stood = 0
        for spec in sorted((ROOT / "specs").glob("*.mc")):
            with self.subTest(spec.name):
                self.result.write_text(tense("check", spec, "--json").stdout, encoding="utf-8")
                stood += self.run_tense(0, "replay", spec, self.result).stdout.count("✓")
        self.assertGreater(stood, 0)

    def test_every_shape_and_edge_is_read_back(self):
        net = "net N { place p[i: 1..2] = 1; place q; transition t(i: 1..2): p[i] -> q; }"
        for text, count in [(SHAPES, 1), (EDGES, 4), (net, 1)]:
            self.save(text)
            outcomes = [piece["outcome"] for piece in self.replay(0, text)]
            self.assertGreaterEqual(outcomes.count("stands"), count)

    def test_properties_of_one_text_are_told_apart(self):
        text = """system S {
          var x: 0..3;
          action up when x < 3 { x := x + 1; }
          candidate x == 0; check x == 0; invariant x == 0; terminal x == 0; check x == 0;
        }"""
        self.save(text)
        outcomes = [piece["outcome"] for piece in self.replay(0, text)]
        self.assertEqual(outcomes.count("stands"), 2)

    def test_an_edit_is_named(self):
        self.save(COUNTER)
        for old, new, name, step, problem in [
            ("action up", "action rise", "low", 1, "the action up is gone from the model"),
            ("when x < N", "when x < 2", "low", 3, "up is not enabled"),
            ("x + 1", "x + 2", "low", 1, "up gives another state: x = 2 (saved: 1)"),
            ("0..5", "0..5 = 1", "low", 0, "no longer an initial state: x = 1 (saved: 0)"),
            ("0..5", "0..2", "low", 3, "x cannot be 3"),
            ("x := x", "assert x < 1; x := x", "low", 2, "up meets a model error"),
            ("var on", "var z, on", "low", 0, "the variable z was added to the model"),
            ("low: x < N", "low: x <= N", "low", None, "does not break the formula"),
            ("invariant low", "invariant other", "low", None, "the property is gone"),
            ("const", "fair weak up; const", "top", None, "not fair: it breaks `fair weak up`"),
            ("const", "fair strong up; const", "top", None, "its loop is not fair"),
            ("const", "fair x > 0; const", "top", None, "its loop is not fair"),
            ("F x == N", "F on", "top", None, "it does not break the formula"),
            ("!on;", "on;", "both", 1, "flip gives another state"),
            ("EF on &&", "EF on && EF x == 2 &&", "both", None, "does not satisfy the formula"),
            ("const", "fair on; const", "both", None, "that a fair path goes on"),
        ]:
            with self.subTest(new):
                (piece,) = self.replay(1, COUNTER.replace(old, new), "-p", name)
                self.assertIn(problem, piece["problem"])
                self.assertEqual(piece["step"], step)

    def test_results_of_the_first_format_stand(self):
        results = sorted(SAVED.glob("*.json"))
        self.assertTrue(results)
        for result in results:
            with self.subTest(result.name):
                spec = SAVED / "models.mc"
                pieces = self.model(0, "replay", spec, result)["replayed"]
                self.assertIn("stands", [piece["outcome"] for piece in pieces])

    def save_mismatches(self, text, reply, *words):
        script = f"while read -r request; do echo '{json.dumps({'state': reply})}'; done"
        return self.save(text, *words, "--", "sh", "-c", script, command="conform")["models"][0]

    def test_mismatches(self):
        text = (
            "system S { var n: 0..2; action up when n < 1 { n := n + 1; } action set { n := 1; } }"
        )
        self.save_mismatches(text, {"n": 1})
        stands = {"kind": "mismatch", "message": "up", "outcome": "stands", "unchecked": 0}
        self.assertEqual(self.replay(0, text), [stands])
        for old, new, problem in [
            ("when n < 1 { n := n + 1", "{ n := 1", "now allows the implementation's answer"),
            ("n < 1", "n < 2", "no longer gives the expected answer"),
            ("n < 1", "n > 1", "up is not enabled"),
        ]:
            self.assertIn(problem, self.replay(1, text.replace(old, new))[0]["problem"])
        self.save_mismatches(text, {"n": 1}, "--black-box")
        self.assertEqual(self.replay(0, text), [{**stands, "message": "reset"}])
        self.assertIn("now allows", self.replay(1, text.replace("0..2", "0..2 = 1"))[0]["problem"])

    def test_mismatches_of_every_kind_of_model_stand(self):
        net = "net N { place p = 1, q; transition t: p -> q; }"
        for text in SHAPES.replace("> -2", "> -1"), EDGES, net:
            for reply in None, {"stray": 1}:
                saved = self.save_mismatches(text, reply)["mismatches"]
                self.assertTrue(saved)
                outcomes = [piece["outcome"] for piece in self.replay(0, text)]
                self.assertEqual(outcomes, ["stands"] * len(saved))

    def test_a_removed_variable_is_named(self):
        self.save(COUNTER.replace("var on", "var z, on"))
        self.assertIn("z was removed", self.replay(1, COUNTER)[0]["problem"])

    def test_text_names_the_branch_and_the_step(self):
        self.save(COUNTER, "-p", "both")
        edited = COUNTER.replace("flip {", "flip when x > 0 {")
        self.assertEqual(
            self.run_tense(1, "replay", "-", self.result, text=edited).stdout,
            "Counter: 1 piece of evidence, 1 broken\n  ✗ both\n"
            "      in the branch for EF on, step 1: flip is not enabled\n",
        )

    def test_the_saved_options_apply(self):
        self.save(COUNTER, "-D", "N=5", "-f", "AG x < N")
        self.assertEqual([piece["outcome"] for piece in self.replay(0, COUNTER)], ["stands"])
        self.assertEqual(self.replay(1, COUNTER, "-D", "N=4")[0]["step"], 5)

    def test_contest_properties(self):
        net = "net N { place p = 1; place q; transition t: p -> q; }"
        file = self.result.with_name("properties.xml")
        file.write_text(
            "<property-set><property><id>one</id><formula><exists-path><finally><integer-le>"
            "<integer-constant>1</integer-constant><tokens-count><place>q</place></tokens-count>"
            "</integer-le></finally></exists-path></formula></property></property-set>"
        )
        self.save(net, "--properties", file)
        self.assertEqual(self.replay(0, net)[0]["outcome"], "stands")
        problem = self.replay(1, net.replace("-> q", "-> 2 * q"))[0]["problem"]
        self.assertEqual(problem, "t gives another state: q = 2 (saved: 1)")

    def test_errors_and_deadlocks_must_still_happen(self):
        for command, body, old, new in [
            ("explore", "action a { x := x + 1; }", "0..2", "0..3"),
            ("check", "action a when x < 1 { x := 1; } check x == 0;", "x < 1", "x < 2"),
            ("check", "var y: 0..2 = any; init { x := y + 1; }", "y + 1", "y"),
            ("check", "action a { } fair x == 1; check F x == 1;", "fair x == 1;", ""),
        ]:
            with self.subTest(body):
                text = f"system S {{ var x: 0..2; {body} }}"
                self.save(text, command=command)
                self.assertIn("stands", [piece["outcome"] for piece in self.replay(0, text)])
                self.replay(1, text.replace(old, new))

    def test_a_pump_must_still_repeat(self):
        text = "net N { place run = 1; place p%s; transition t: run -> run + p%s; }"
        self.save(text % ("", ""), command="explore")
        (piece,) = self.replay(0, text % ("", ""))
        self.assertEqual((piece["kind"], piece["outcome"]), ("pump", "stands"))
        for edit in [(" capacity 9", ""), ("", " when p < 9")]:
            (piece,) = self.replay(1, text % edit)
            self.assertIn("may be stopped", piece["problem"])

    def test_the_runs_of_a_classification(self):
        text = "net N { place p = 1; place q; transition t: p -> 2 * q; %s }"
        self.save(text % "", "--classify", command="explore")
        outcomes = {piece["name"]: piece["outcome"] for piece in self.replay(0, text % "")}
        self.assertEqual((outcomes["deadlock_free"], outcomes["safe"]), ("stands", "stands"))
        pieces = self.replay(1, text % "transition u: 2 * q -> p;")
        problems = {piece["name"]: piece.get("problem") for piece in pieces}
        self.assertIn("no longer a deadlock", problems["deadlock_free"])
        self.assertIsNone(problems["safe"])

    def test_several_models(self):
        self.save(COUNTER + EDGES)
        self.replay(0, COUNTER + EDGES, "-m", "K")
        done = self.run_tense(1, "replay", "-", self.result, text=COUNTER)
        self.assertIn("the model is gone", done.stdout)
        self.run_tense(2, "replay", "-", self.result, "-p", "nothing", text=COUNTER)

    def test_a_forged_tree_is_broken(self):
        for key, value in [("holds", False), ("from", 1), ("at", [[0, 9]]), ("formula", "EF z")]:
            with self.subTest(key):
                document = self.save(COUNTER, "-p", "both")
                document["models"][0]["properties"][0]["evidence"]["branches"][0][key] = value
                self.result.write_text(json.dumps(document))
                self.replay(1, COUNTER)

    def test_a_bad_file_has_its_position(self):
        good = json.dumps(self.save(COUNTER))
        for text, message in [
            ('{"models": [\n  oops]}', "result.json:2:6: error: this is not JSON"),
            ("[]", "the document should be an object"),
            ('{"format": 2, "models": []}', "a later version of tense"),
            (good.replace('"state"', '"s"', 1), "properties[0].trace.steps[0].state is missing"),
            (good.replace('"loop": null', '"loop": 3', 1), "trace.loop should be the index"),
        ]:
            self.result.write_text(text)
            self.assertIn(
                message, self.run_tense(2, "replay", "-", self.result, text=COUNTER).stderr
            )
        self.assertIn("needs a second file", self.run_tense(2, "replay", "-").stderr)

    def test_other_encodings(self):
        text = json.dumps(self.save(COUNTER), indent=1).replace("\n", "\r\n")
        for encoding in ["utf-8-sig", "utf-16"]:
            self.result.write_bytes(text.encode(encoding))
            self.assertEqual(len(self.replay(0, COUNTER)), 3)


if __name__ == "__main__":
    main()
