#!/usr/bin/env python3
"""tense simulate, at its prompt and unattended, and the Informal Trace Format."""

import collections
import json
import os
import pty
import random
import select
import signal
import subprocess
import tempfile
from pathlib import Path

from harness import PATIENCE, ROOT, TENSE, Case, main

MUTEX = ("specs/mutex.mc", "-m", "Mutex")
TASK = ("specs/task-cancel.mc", "-D", "late_result_completes=true")
COUNTER = "system S { var x: int; action up { x := x + 1; } }"
SHAPES = """
type Msg = record { kind: enum { req, ack }, src: 1..2 };
system S {
  var a: array[1..2] of int = [5, 9007199254740993];
  var s: set of 0..3 = {1, 3};
  var q: queue[2] of Msg;
  var "#meta": bool;
  process P(i: bool) { var on: bool; }
  action send(i: 1..2, k: bool) when len(q) < 2 { push(q, Msg(ack, i)); }
}"""


class Simulation(Case):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, text, name="model.mc"):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def talk(self, code, words, *lines):
        return self.run_tense(code, "simulate", *words, text="\n".join(lines))

    def answers(self, words, moves, questions):
        """The first line of each answer."""
        before = self.talk(0, words, *moves).stdout
        after = self.talk(0, words, *moves, *questions).stdout.removeprefix(before)
        return [line[2:] for line in after.splitlines() if line[2] != " "]


class Prompt(Simulation):
    def test_steps_show_changes_only(self):
        self.assertEqual(
            self.talk(0, MUTEX, "1", "step P[0].enter", "back 2", "next", "state").stdout,
            "Mutex: 1 initial state\n"
            "      0  initially   held = false, P[0].at = idle, P[1].at = idle\n"
            "  enabled: [1] P[0].ask   [2] P[1].ask\n"
            "      1  P[0].ask   P[0].at = waiting\n"
            "  enabled: [1] P[0].enter   [2] P[1].ask\n"
            "      2  P[0].enter   held = true, P[0].at = critical\n"
            "  enabled: [1] P[0].leave   [2] P[1].ask\n"
            "      0  back   held = false, P[0].at = idle\n"
            "  enabled: [1] P[0].ask (next)   [2] P[1].ask\n"
            "      1  P[0].ask   P[0].at = waiting\n"
            "  enabled: [1] P[0].enter (next)   [2] P[1].ask\n"
            "      1  P[0].ask   held = false, P[0].at = waiting, P[1].at = idle\n",
        )

    def test_steps_pasted_from_slides(self):
        model = self.file("system S { var x: int; action é'(i: -1..1) { x := x + i; } }")
        clean = self.talk(0, [model], "é'(-1)", "step é'(1)", "back").stdout
        pasted = "\xa0e\u0301’(−1)\xa0", "step\xa0“é'”(\u20091)", "back\u3000"
        self.assertEqual(self.talk(0, [model], *pasted).stdout, clean)

    def test_lines_as_people_save_them(self):
        clean = self.talk(0, MUTEX, "1", "step 2").stdout
        saved = self.talk(0, MUTEX, "\ufeff 1\r", "\r", "# a remark", "step\t2 \r", "quit", "1")
        self.assertEqual(saved.stdout, clean)
        self.assertEqual(self.talk(0, MUTEX, "1\rstep 2\r").stdout, clean)

    def test_values_of_every_type(self):
        values = {
            "a": "[5, 9007199254740993]",
            "s + {0}": "{0, 1, 3}",
            "{1000000000, a[1], 5}": "{5, 1000000000}",
            "{}": "{}",
            "q": "[Msg(ack, 2)]",
            "head(q).kind": "ack",
            "eval 2": "2",
            "sum i in s: i": "4",
            "initial || !enabled(send)": "false",
        }
        found = self.answers([self.file(SHAPES)], ["send(2,true)"], values)
        self.assertEqual(found, list(values.values()))

    def test_formulas_start_here_and_respect_fairness(self):
        questions = ["F P[0].at == critical", "EF initial", "AG !initial", "EX held"]
        for model, served in [("WeaklyFair", "false"), ("StronglyFair", "true")]:
            found = self.answers(["specs/mutex.mc", "-m", model], ["1"], questions)
            self.assertEqual(found, [served, "true", "false", "true"])

    def test_formulas_on_a_structure_and_on_a_net(self):
        questions = ["AG m", "EF s1", "s1 |= EF s1", "ξ0 |= F m"]
        found = self.answers(["specs/spring.mc"], ["pull", "step s3"], questions)
        self.assertEqual(found, ["true", "false", "true", "false"])
        net = self.file("net N { place p = 1; place q; transition t: p -> q; }")
        self.assertEqual(self.answers([net], ["t"], ["AG q", "EF p", "q"]), ["true", "false", "1"])

    def test_no_answer_for_want_of_paths(self):
        model = self.file("kripke K { state a; state b; init a; a -> a, b; b -> b; fair a; }")
        self.assertIn("no fair path starts here", self.talk(3, [model], "step b", "AG a").stdout)

    def test_lists_of_commands_starts_and_steps(self):
        model = self.file("system S { var x: 0..2 = any; action a when x > 0 { x := x - 1; } }")
        said = self.talk(0, [model], "start", "start 3", "a", "back", "trace", "help").stdout
        self.assertRegex(said, r"1 +x = 0\n +2 +x = 1\n +3 +x = 2\n")
        self.assertIn("1  a           x = 1\n  you are at 0\n", said)
        self.assertRegex(said, r"\n  goto N \| end +goes to that step")

    def test_a_kripke_edge_goes_by_its_target(self):
        said = self.talk(0, ["specs/tutorial/spring.mc"], "step s2", "step overstretch -> s3")
        self.assertIn("2  overstretch   s3", said.stdout)

    def test_mistakes_do_not_end_it(self):
        mistakes = {
            "hedl": "| ^~~~ did you mean 'held'?",
            "1 / 0": "division by zero",
            "held &&": "<input>:1:",
            "9": "numbered from 1 to 2",
            "P[0].leave": "is not enabled here",
            "step": "any of 2 steps",
            "P[0].aks": "did you mean 'P[0].ask'?",
            "exit": "`help` lists the commands",
            "bakc": "did you mean 'back'?",
            "back": "this is the start",
            "next": "the trace ends here",
            "random many": "not a number of steps",
            "load exclusion": "no single trace",
            "load nothing.json": "no property or file",
            "load specs/spring.mc": "this is not JSON",
            "start held": "no such initial state",
            "start F held": "condition on one state",
            "save specs/mutex.mc": "an input of this command",
        }
        for line, message in mistakes.items():
            done = self.talk(2, MUTEX, line, "2")
            self.assertIn(message, done.stderr)
            self.assertIn("1  P[1].ask", done.stdout)

    def test_says_what_is_wrong(self):
        out = self.talk(0, TASK, "step start", "cancel", "step").stdout
        self.assertEqual(out.count("✗ stays_cancelled is broken here"), 1)
        self.assertTrue(out.endswith("deadlock: no action is enabled\n"))
        model = self.file("system S { var x: 0..1; action up { x := x + 1; } }")
        done = self.talk(2, [model], "random 9", "up")
        self.assertIn("✗ up has a model error", done.stdout)
        self.assertIn("model.mc:1:", done.stderr)

    def test_initial_states(self):
        few = self.file("system S { var x: 1..9 = any; init { await x % 4 == 0; } }")
        self.assertIn("S: 2 initial states", self.talk(0, [few]).stdout)
        self.assertEqual(self.answers([few], ["start 2", "reset"], ["x"]), ["8"])
        self.assertEqual(self.answers([few], ["start x > 5"], ["x"]), ["8"])
        endless = self.file("system S { var x, y: int = any; }")
        found = self.answers([endless], ["start x == -700 && y > 2"], ["[x, y]"])
        self.assertEqual(found, ["[-700, 3]"])
        far = self.file("system S { var x: int = any; init { await x > 500; } }")
        self.assertEqual(self.answers([far], ["start x > 9000"], ["x > 9000"]), ["true"])
        self.talk(1, [self.file("system S { var x: 0..1 = any; var y: int = 1 / x; }")])

    def test_follows_evidence(self):
        saved = self.file(self.run_tense(1, "check", *TASK, "--json").stdout, "a result.json")
        for source in ["stays_cancelled", saved, f'"{saved}" stays_cancelled']:
            found = self.answers(TASK, [f"load {source}", "next 3"], ["status"])
            self.assertEqual(found, ["completed"])
        self.assertIn("at step 3", self.talk(2, TASK[:1], f"load {saved}").stderr)
        self.assertEqual(
            self.answers(MUTEX, ["2", "EF held", "load", "goto end"], ["held"]), ["true"]
        )
        out = self.talk(0, MUTEX, "load no_starvation", "goto end", "next").stdout
        self.assertIn("(as at 1, and so on for ever)", out)
        self.assertRegex(out.splitlines()[-2], r"^ +2  P")

    def test_saves_what_replay_and_load_read(self):
        saved = self.folder / "run.json"
        words = (*MUTEX, "-D", "N=3")
        first = self.talk(0, words, "seed 4", "random 30", f"save {saved}", "trace").stdout
        again = self.talk(0, words, f"load {saved}", "goto end", "trace").stdout
        self.assertEqual(first.splitlines()[-31:], again.splitlines()[-31:])
        (piece,) = self.model(0, "replay", MUTEX[0], saved)["replayed"]
        self.assertEqual((piece["kind"], piece["outcome"]), ("run", "stands"))
        self.run_tense(1, "replay", MUTEX[0], saved, "-D", "N=2")

    def test_each_line_has_the_budget(self):
        done = self.talk(
            3, [self.file(COUNTER), "--memory", "30M", "--no-reduce"], "AG x >= 0 && EF x < 0", "up"
        )
        self.assertIn("the memory ran out", done.stdout)
        self.assertIn("x = 1", done.stdout)

    def test_the_model_cannot_share_the_input(self):
        self.assertIn("cannot both", self.talk(2, ["-"], COUNTER).stderr)

    def test_on_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        environment = {**os.environ, "TERM": "dumb", "EDITRC": os.devnull}
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        child = subprocess.Popen([TENSE, "simulate", *MUTEX], cwd=ROOT, env=environment, **streams)
        self.addCleanup(child.kill)
        os.close(theirs)

        def expect(keys, ending):
            os.write(ours, keys.encode())
            seen = b""
            while ending.encode() not in seen:
                self.assertTrue(select.select([ours], [], [], PATIENCE)[0], seen)
                seen += os.read(ours, 4096)
            return seen.decode()

        expect("", "0> ")
        self.assertIn("  save", expect("s\t", "  step"))
        self.assertIn("P[1].at = waiting", expect("te\tP[1\t\n", "1> "))
        self.assertIn("P[1].at = critical", expect("2\n", "2> "))
        self.assertIn("P[1].at = idle", expect("\x10\n", "3> "))
        self.assertIn("true", expect("¬he\t\n", "\n3> "))
        expect("nonsense\n", "\n3> ")
        os.write(ours, b"quit\n")
        self.assertEqual(child.wait(PATIENCE), 0)


def random_system(rng):
    def atom():
        term = rng.choice(["x", "y", "x + y", "a[x % 3]", "(x * y) % 4"])
        return f"{term} {rng.choice(['==', '!=', '<', '<=', '>', '>='])} {rng.randrange(5)}"

    def condition():
        both = f"{atom()} {rng.choice(['&&', '||'])} {atom()}"
        return rng.choice([atom(), both, f"!({both})"])

    actions = "".join(
        f"action t{i} when {condition()} {{ {rng.choice(['x', 'y', 'a[y % 3]'])} := "
        f"({rng.choice('xy')} + {rng.randrange(5)}) % {rng.choice([3, 3, 3, 3, 3, 4])}; }}\n"
        for i in range(rng.randrange(1, 7))
    )
    claim = f"{rng.choice(['invariant', 'terminal'])} p: ({condition()}) || ({condition()});"
    variables = "var x: 0..3 = any; var y: 0..3; var a: array[0..2] of 0..2;"
    return f"system S {{ {variables}\n{actions}{claim} }}"


class Unattended(Simulation):
    def test_a_violation_repeats_and_replays(self):
        found = self.model(1, "simulate", *TASK, "--runs", 1000)
        again = self.run_tense(
            1, "simulate", *TASK, "--runs", 1000, "--seed", found["seed"], "--json"
        )
        self.assertEqual(json.loads(again.stdout)["models"], [found])
        broken, other = found["properties"]
        self.assertEqual((broken["holds"], other["holds"]), (False, None))
        actions = [step["action"] for step in broken["trace"]["steps"]]
        self.assertEqual(actions, [None, "start", "cancel", "tool_done"])
        self.run_tense(0, "replay", TASK[0], "-", text=again.stdout)

    def test_nothing_is_said_to_hold(self):
        found = self.model(0, "simulate", *MUTEX, "--runs", 7, "--steps", 11)
        self.assertEqual((found["runs"], found["steps"]), (7, 77))
        self.assertEqual([p["holds"] for p in found["properties"]], [None] * 3)
        self.assertNotRegex(self.run_tense(0, "simulate", *MUTEX, "--seed", 0).stdout, "holds|✓")

    def test_always_is_tested_unless_fairness_may_excuse_it(self):
        text = "kripke K { state a; state b; init a; a -> a, b; b -> b; %s check AG a; }"
        done = self.run_tense(1, "simulate", "-", "--seed", 1, "--json", text=text % "")
        self.run_tense(0, "replay", self.file(text % ""), "-", text=done.stdout)
        self.run_tense(0, "simulate", "-", "--seed", 1, text=text % "fair a;")

    def test_the_last_state_and_every_action_are_tested(self):
        text = "system S { var x: 0..2; action up when x < 2 { x := x + 1; } %s }"
        for extra in [
            "",
            "terminal x == 0;",
            "invariant x < 2;",
            "action bad { assert x < 2; await false; }",
        ]:
            self.run_tense(0, "simulate", "-", "--steps", 1, text=text % extra)
            self.run_tense(1, "simulate", "-", "--steps", 2, text=text % extra)
        found = self.model(0, "simulate", "-", "--runs", 3, text=text % "invariant x < 3;")
        self.assertEqual((found["deadlocks"], len(found["warnings"])), (3, 1))

    def test_starts(self):
        rare = "system S { var x: 0..99999 = any; init { await x % 50000 == 7; } invariant x < 9; }"
        self.run_tense(1, "simulate", "-", "--runs", 99, "--seed", 1, text=rare)
        endless = "system S { var x: int = any; action a {} invariant x > -1000; }"
        self.run_tense(1, "simulate", "-", "--runs", 99, "--seed", 1, text=endless)
        faulty = "system S { var x: 0..1 = any; var y: int = 1 / x; action a {} }"
        found = self.model(1, "simulate", "-", "--runs", 99, "--seed", 1, text=faulty)
        self.assertEqual(found["error"]["kind"], "start")

    def test_enabled_actions_are_equally_likely(self):
        text = """system S { var x: 0..999; var on: bool;
          action go(i: 0..999) when x == i && on { x := (i * 7 + 1) % 1000; on := false; }
          action arm(i: 0..999) when !on && x <= i && i < x + 1 { on := true; }
          action idle(i: 0..2) {} }"""
        itf = self.folder / "run.itf.json"
        self.run_tense(0, "simulate", "-", "--steps", 8000, "--seed", 1, "--itf", itf, text=text)
        taken = [state["mbt::actionTaken"] for state in json.loads(itf.read_text())["states"][1:]]
        counts = collections.Counter(name if "idle" in name else "move" for name in taken)
        self.assertEqual(len(counts), 4)
        for count in counts.values():
            self.assertAlmostEqual(count, 2000, delta=200)

    def test_agrees_with_check_on_random_systems(self):
        rng = random.Random(6)
        codes = collections.Counter()
        for _ in range(80):
            text = random_system(rng)
            checked = subprocess.run(
                [TENSE, "check", self.file(text), "-j1", "--json"], capture_output=True, check=False
            )
            code = checked.returncode
            words = ("simulate", "-", "--runs", 500, "--steps", 40, "--seed", 1, "--json")
            with self.subTest(text):
                done = self.run_tense(code, *words, text=text)
                self.run_tense(0, "replay", self.file(text), "-", text=done.stdout)
                (whole,), (walked,) = (json.loads(d.stdout)["models"] for d in (checked, done))
                self.assertTrue(code or bool(whole["deadlocks"]) >= bool(walked["deadlocks"]))
            codes[code] += 1
        self.assertGreater(min(codes[0], codes[1]), 10)

    def test_limits(self):
        for option, value, cause in [("--timeout", 0.05, "time"), ("--memory", "8M", "memory")]:
            found = self.model(
                3, "simulate", "-", "--steps", 4 * 10**9, option, value, text=COUNTER
            )
            self.assertEqual(found["cut_short"], f"the {cause} ran out")
        doubling = "system S { var x: int = 1; action a { x := 2 * x; } }"
        self.assertIn("64 bits", self.model(3, "simulate", "-", text=doubling)["cut_short"])

    def test_a_signal_ends_a_script(self):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen([TENSE, "simulate", self.file(COUNTER)], **streams) as child:
            child.stdin.write(b"random 4000000000\nup\n")
            child.stdin.flush()
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.wait(PATIENCE), 3)


class Itf(Simulation):
    def test_values(self):
        path = self.folder / "run.itf.json"
        self.talk(0, [self.file(SHAPES)], "send(2, true)", f"save {path}")
        trace = json.loads(path.read_text())

        def big(number):
            return {"#bigint": str(number)}

        last = {
            "a": {"#map": [[big(1), big(5)], [big(2), big(9007199254740993)]]},
            "s": {"#set": [big(1), big(3)]},
            "q": [{"kind": "ack", "src": big(2)}],
            '"#meta"': False,
            "P": {"#map": [[False, {"on": False}], [True, {"on": False}]]},
            "mbt::actionTaken": "send(2, true)",
        }
        self.assertEqual(trace["vars"], list(last))
        self.assertEqual(trace["states"][1:], [{"#meta": {"index": 1}, **last}])
        self.assertNotIn("loop", trace)

    def test_the_loop_follows_the_last_state(self):
        path = self.folder / "lasso.itf.json"
        text = "net N { place p = 1; place q; transition t: p -> q; check G F p; }"
        self.run_tense(1, "check", "-", "--itf", path, text=text)
        trace = json.loads(path.read_text())
        steps = [(s["mbt::actionTaken"], s["p"]["#bigint"]) for s in trace["states"]]
        self.assertEqual(
            (steps, trace["loop"]), ([("init", "1"), ("t", "0"), ("deadlock", "0")], 2)
        )

    def test_no_trace_or_several(self):
        path = self.file("earlier", "out.itf.json")
        self.assertIn("no trace", self.run_tense(0, "check", TASK[0], "--itf", path).stderr)
        self.assertEqual(path.read_text(), "earlier")
        text = """system A { var x: 0..9; action a { x := (x + 1) % 10; } check far: EF x == 9; }
                  system B extends A { invariant near: x < 1; invariant later: x < 2; }"""
        done = self.run_tense(1, "check", "-", "--itf", path, text=text)
        self.assertIn("one of 3 traces, that of near in B", done.stderr)
        self.assertEqual(len(json.loads(path.read_text())["states"]), 2)
        self.assertEqual(list(self.folder.iterdir()), [path])
        self.assertEqual(self.run_tense(2, "check", *TASK, "--itf", path / "x").stdout, "")


if __name__ == "__main__":
    main()
