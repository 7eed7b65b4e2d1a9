#!/usr/bin/env python3
"""The command line from outside: usage, exit codes, budgets, signals and terminals."""

import json
import os
import pty
import resource
import select
import signal
import subprocess
import unittest

from harness import PATIENCE, ROOT, SANITIZED, TENSE, Case, main

TASK = "specs/task-cancel.mc"
BROKEN = ("-D", "late_result_completes=true")
# No search of it ends, and no shortcut shows that `far` holds.
ENDLESS = """system Endless {
  var x, y: int;
  action right { x := x + 1; }
  action up    { y := y + 1; }
  refute near: AG x != 3;
  invariant far: x * x != 2 * y * y || x == 0;
}"""


def start(*words, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen([TENSE, *words], stdin=subprocess.PIPE, cwd=ROOT, **options)


def read_terminal(terminal, until=None):
    """What a terminal has shown by the time that it shows `until`, or is closed."""
    shown = b""
    while not (until and until in shown) and select.select([terminal], [], [], PATIENCE)[0]:
        try:
            shown += os.read(terminal, 4096)
        except OSError:
            break
    return shown


class Usage(Case):
    def refused(self, words, *wanted):
        done = self.run_tense(2, *words)
        self.assertEqual(done.stdout, "")
        for text in wanted:
            self.assertIn(text, done.stderr)

    def test_version(self):
        self.assertRegex(self.run_tense(0, "--version").stdout, r"^tense \d+\.\d+\.\d+\n$")

    def test_help(self):
        self.assertIn("explore", self.run_tense(0, "--help").stdout)
        self.assertIn("--formula", self.run_tense(0, "check", "-h").stdout)
        self.assertNotIn("--formula", self.run_tense(0, "help", "explore").stdout)

    def test_the_manual_has_every_option(self):
        manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
        for word in self.run_tense(0, "check", "--help").stdout.split():
            if word.startswith("--"):
                self.assertIn(word, manual)

    def test_bad_commands(self):
        self.refused([], "no command")
        self.refused(["chekc", TASK], "did you mean 'check'?")
        self.refused([TASK], f"tense check {TASK}")

    def test_bad_operands(self):
        self.refused(["check"], "needs a file")
        self.refused(["check", TASK, TASK], "one file")
        self.refused(["check", "missing.mc"], "missing.mc")
        self.refused(["check", "specs"], "specs")
        self.refused(["conform", TASK, "--"], "needs a command")
        self.refused(["conform", TASK, "python3", "task.py"], "put '--' before")
        self.refused(["conform", TASK, "--max-states=0", "--", "true"], "at least 1")

    def test_bad_options(self):
        self.refused(["check", TASK, "--timout=1"], "did you mean '--timeout'?")
        self.refused(["check", TASK, "-json"], "did you mean '--json'?")
        self.refused(["check", TASK, "–f", "G true"], "starts with a dash")
        self.refused(["check", TASK, "-x"], "'-x'")
        self.refused(["check", TASK, "-p"], "needs a value")
        self.refused(["check", TASK, "--json=yes"], "takes no value")
        self.refused(["check", TASK, "-m", "a", "-m", "b"], "only one")
        self.refused(["explore", TASK, "-f", "true"], "does not take --formula")

    def test_bad_values(self):
        for option, values in {
            "--memory": ["", "0", "-1G", "2X", "1,5G", "nan", "0x10"],
            "--timeout": ["", "0", "-1", "1,5", "inf", "soon"],
            "--threads": ["", "0", "-1", "1.5", "100000"],
        }.items():
            for value in values:
                self.refused(["check", TASK, f"{option}={value}"], option)

    def test_a_bad_replacement_is_reported_where_it_is_made(self):
        for model in "S { instance m = Mutex(Id: int); }", "S extends Mutex(Id: int) { }":
            done = self.run_tense(2, "check", "-", text=f"import std.sync;\nsystem {model}")
            self.assertRegex(done.stderr, r"(?s)\A[^\n]*:2:\d+: error: .*'Mutex'.*cannot hold int")
        text = "import std.sync; system S extends Mutex(Id: 0..2) { check typo; }"
        self.assertNotIn("replacements", self.run_tense(2, "check", "-", text=text).stderr)

    def test_unknown_names(self):
        for option, name in ("-m", "Tsak"), ("-p", "finishd"), ("-D", "M=1"):
            self.refused(["check", TASK, option, name], name.split("=")[0])

    def test_spellings_of_options(self):
        wanted = self.run_tense(1, "check", TASK, *BROKEN).stdout
        for words in (
            ["check", "".join(BROKEN), "-j2", "--memory=1.5GiB", "--timeout", "10m", TASK],
            [*BROKEN, "check", "--memory", "500 mb", "--timeout=99.5", "--no-reduce", "--", TASK],
        ):
            self.assertEqual(self.run_tense(1, *words).stdout, wanted)

    def test_a_formula_is_utf8_in_any_locale(self):
        env = {**os.environ, "LC_ALL": "C"}
        done = self.run_tense(0, "check", "specs/spring.mc", "-f", "E◇m", env=env)
        self.assertIn("✓ E◇m", done.stdout)

    def test_bad_input_has_a_position_and_no_json(self):
        done = self.run_tense(2, "check", "-", "--json", text="system S {\n  invariant y;\n}")
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"^<stdin>:2:13: error: .*\n    2 \|   invariant y;\n.* \^")


class Budgets(Case):
    def assert_cut_short(self, model, cause):
        self.assertEqual([p["holds"] for p in model["properties"]], [False, None])
        self.assertFalse(model["complete"])
        self.assertIn(cause, model["cut_short"])

    def test_timeout(self):
        self.assert_cut_short(self.model(3, "check", "-", "--timeout", 0.5, text=ENDLESS), "time")

    def test_edges_are_freed_once_the_formulas_are_decided(self):
        text = """system S { var v: array[0..17] of bool;
          action flip(i: 0..17) { v[i] := !v[i]; }
          refute G F v[0];
          invariant (count i in 0..17: v[i]) != 18 || v[3]; }"""
        model = self.model(0, "check", "-", "-j1", "--memory=20M", text=text)
        self.assertEqual((model["states"], model["transitions"]), (2**18, 18 * 2**18))

    def test_memory(self):
        self.assert_cut_short(
            self.model(3, "check", "-", "--memory", "24M", text=ENDLESS), "memory"
        )

    def test_a_contradiction_outranks_the_budget(self):
        self.model(1, "check", "-", "--memory", "24M", text=ENDLESS.replace("refute", "check"))

    def test_partial_counts_say_so(self):
        done = self.run_tense(3, "explore", "-", "--memory", "24M", text=ENDLESS)
        self.assertIn("stopped after", done.stdout)

    def test_no_budget_gives_a_wrong_answer_or_a_broken_document(self):
        codes = set()
        for size in (1, *(int(1.5**n) for n in range(18, 46))):
            with start("check", TASK, *BROKEN, "--json", f"--memory={size}") as child:
                (model,) = json.loads(child.communicate(timeout=PATIENCE)[0])["models"]
            self.assertTrue(child.returncode == 1 or model["cut_short"], size)
            codes.add(child.returncode)
        self.assertEqual(codes, {1, 3})

    @unittest.skipIf(SANITIZED, "sanitizers reserve terabytes of address space")
    def test_address_space_limit(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (120 << 20, 120 << 20))

        for threads in 1, 64:
            model = self.model(3, "check", "-", "-j", threads, text=ENDLESS, preexec_fn=limit)
            self.assert_cut_short(model, "memory")


class Streams(Case):
    def on_terminal(self, **variables):
        env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        ours, theirs = pty.openpty()
        with start("check", TASK, stdout=theirs, env=env):
            os.close(theirs)
            shown = read_terminal(ours)
        os.close(ours)
        self.assertIn(b"stays_cancelled", shown)
        return shown

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn(b"\033[32m", self.on_terminal())
        self.assertNotIn(b"\033", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\033", self.on_terminal(TERM="dumb"))
        self.assertNotIn("\033", self.run_tense(0, "check", TASK).stdout)

    def interrupted_search(self, number):
        ours, theirs = pty.openpty()
        env = {**os.environ, "TERM": "xterm"}
        with start("check", "-", "--json", "--timeout=60", stderr=theirs, env=env) as child:
            os.close(theirs)
            child.stdin.write(ENDLESS.encode())
            child.stdin.close()
            shown = read_terminal(ours, until=b"MiB")
            child.send_signal(number)
            (model,) = json.load(child.stdout)["models"]
            shown += read_terminal(ours)
        os.close(ours)
        self.assertRegex(shown, rb"[\d,]+ states, [\d,]+ states/s, depth \d+, \d+ of \d+ MiB")
        self.assertRegex(shown.decode(), r"✓ near +refuted")
        self.assertTrue(shown.endswith(b"\r\033[K"))
        self.assertEqual(child.returncode, 3)
        self.assertEqual([p["holds"] for p in model["properties"]], [False, None])
        self.assertIn("interrupt", model["cut_short"])

    def test_progress_and_ctrl_c(self):
        self.interrupted_search(signal.SIGINT)

    def test_termination(self):
        self.interrupted_search(signal.SIGTERM)

    def test_ctrl_c_while_waiting_for_input(self):
        with start("check", "-", "--json") as child:
            # More than a pipe holds, so the write ends only once tense is reading.
            child.stdin.write(b" " * 200000)
            child.stdin.flush()
            while not select.select([child.stdout], [], [], 0.1)[0]:
                child.send_signal(signal.SIGINT)
            (model,) = json.load(child.stdout)["models"]
        self.assertEqual((child.returncode, model["name"], model["complete"]), (3, None, False))

    def test_full_disk(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space", self.run_tense(2, "check", TASK, stdout=full).stderr)

    def test_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = self.run_tense(2, "check", TASK, "--json", stdout=writer)
        os.close(writer)
        self.assertIn("cannot write", done.stderr)


if __name__ == "__main__":
    main()
