#!/usr/bin/env python3
"""tense-mpi on 1 to 4 ranks of this machine, against `tense --no-reduce`.

`make test-mpi` runs it. MPI_SEEDS is the number of random models; MPI_EVERY=1 takes all specs.
"""

import atexit
import json
import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import BUILD, PATIENCE, ROOT, Case, main, tense
from test_specs import directives
from test_threads import CORNER_CLAIMS, dials

PROGRAM = str(BUILD / "tense-mpi")
SEEDS = int(os.environ.get("MPI_SEEDS", "10"))
EVERY = int(os.environ.get("MPI_EVERY", "10"))
NO_GRAPH = "tense-mpi keeps no state graph"
TRY_ALONE = "try `tense check`"
# Launchers that share a directory can fail to start (open-mpi/ompi#8510).
SCRATCH = tempfile.TemporaryDirectory()
atexit.register(SCRATCH.cleanup)
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_orte_tmpdir_base": SCRATCH.name,
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMP_WAIT_POLICY": "passive",
}
MPIRUN = ["mpirun", "--quiet", "--oversubscribe", "--bind-to", "none"]
ENDLESS = """system Endless {
  var d: array[0..7] of 0..99;
  action turn(i: 0..7) { d[i] := (d[i] + 1) % 100; }
  invariant late: (sum i in 0..7: d[i]) != 700;
}"""
TINY = "system Tiny { var x: 0..1; action flip { x := 1 - x; } invariant x < 2; }\n"
STARTS = """system Starts {
  var x: 0..4 = any;
  init { await x < 3; }
  action up when x < 3 { x := x + 1; }
  action stay { x := x; }
  check %s;
}"""


def job(ranks, *words):
    return ["-n", str(ranks), PROGRAM, *map(str, words)]


def launch(words, text="", **variables):
    return subprocess.run(
        [*MPIRUN, *words],
        input=text,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env={**ENVIRONMENT, **variables},
        timeout=PATIENCE,
        check=False,
    )


def outcome(done):
    return done.returncode, done.stdout, done.stderr


class Mpi(Case):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def same(self, ranks, *words, text=""):
        """Returns the exit code."""
        done = launch(job(ranks, *words), text)
        self.assertEqual(outcome(done), outcome(tense(*words, "--no-reduce", text=text)), words)
        return done.returncode

    def spread(self, code, ranks, *words, text=""):
        done = launch(job(ranks, *words, "--json"), text)
        self.assertEqual((done.returncode, done.stderr), (code, ""), done.stdout[:4000])
        return json.loads(done.stdout)["models"]

    def consistent(self, ranks, *words):
        """The same, but for what needs the graph. Returns the number of verdicts compared."""
        alone = tense(*words, "--json", "--no-reduce")
        done = launch(job(ranks, *words, "--json"))
        if NO_GRAPH not in done.stdout and TRY_ALONE not in done.stdout:
            self.assertEqual(outcome(done), outcome(alone))
            return done.stdout.count('"holds"')
        self.assertIn(done.returncode, {3, alone.returncode}, done.stderr)
        self.assertNotEqual(done.returncode, 0)
        compared = 0
        models = (json.loads(run.stdout)["models"] for run in (done, alone))
        for ours, theirs in zip(*models, strict=True):
            if ours.get("error"):
                self.assertEqual(ours["error"], theirs["error"])
            for one, other in zip(ours["properties"], theirs["properties"], strict=True):
                if one["holds"] is None and not ours.get("error"):
                    self.assertIn(TRY_ALONE, one["note"])
                elif one["holds"] is not None and other["holds"] is not None:
                    self.assertEqual(one["holds"], other["holds"])
                    self.assertEqual(one.get("trace"), other.get("trace"))
                    compared += 1
        return compared


class Agreement(Mpi):
    def test_specs(self):
        paths = sorted((ROOT / "specs").rglob("*.mc"))
        examples = [path for path in paths if path.parent.name == "specs"]
        others = [path for path in paths if path not in examples]
        compared = 0
        for number, path in enumerate(examples + others[::EVERY]):
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            options = shlex.split(" ".join(directives(text, "options")))
            if directives(text, "command") or directives(text, "exit") == ["3"]:
                continue
            if not {"--technique", "--timeout", "--memory"} & set(options):
                with self.subTest(path):
                    compared += self.consistent(number % 4 + 1, "check", path, *options)
        self.assertGreater(compared, len(examples))

    def test_random_models(self):
        subprocess.run([BUILD / "tests/naive/naive", "write", self.folder, str(SEEDS)], check=True)
        compared = 0
        for seed in range(SEEDS):
            path = self.folder / str(seed) / "sample.mc"
            small = ["-D", "VAST=0"] if "const VAST = 1;" in path.read_text() else []
            with self.subTest(seed=seed):
                self.same(seed % 3 + 2, "explore", path, *small)
                compared += self.consistent(seed % 4 + 1, "check", path, *small)
        self.assertGreater(compared, SEEDS // 2)

    def test_shortest_traces_on_any_number_of_ranks(self):
        claims = (
            "invariant total < 25; check EF total == 30; check AG d[1] < 8; invariant !deadlock;"
        )
        for ranks in (1, 2, 3, 4):
            self.assertEqual(self.same(ranks, "check", "-", text=dials(claims)), 1)

    def test_many_traces_of_wide_states(self):
        self.assertEqual(self.same(3, "check", "-", text=dials(CORNER_CLAIMS, pad=140)), 0)

    def test_reachability_from_several_starts(self):
        for ranks, claim, code in (1, "EF x < 3", 0), (2, "EF x < 3", 0), (3, "EF x == 4", 1):
            self.assertEqual(self.same(ranks, "check", "-", text=STARTS % claim), code)

    def test_reachability_from_the_only_start_allowed(self):
        text = STARTS.replace("x < 3;", "x * x == 1;", 1) % "EF x == 3"
        self.assertEqual(self.same(2, "check", "-", text=text), 0)

    def test_model_error_with_threads(self):
        text = dials("action bad { assert total != 20; }")
        self.assertEqual(self.same(2, "explore", "-", "-j", 2, text=text), 1)

    def test_widening_of_wide_states(self):
        grow = "action grow when total == 17 && pad[40] == 0 { pad[40] := 5000000000; }"
        self.assertEqual(self.same(3, "explore", "-", text=dials(grow, pad=40)), 0)

    def test_deadlock_and_advice(self):
        text = """system Stops {
          var x: 0..3;
          action up when x < 2 { x := x + 1; }
          action never when x == 3 { x := 0; }
          invariant x == 3 -> x > 5;
        }
        system Ends { var x: 0..3; action up when x < 3 { x := x + 1; } terminal x == 2; }"""
        self.assertIn("never fires", tense("check", "-", text=text).stdout)
        self.assertEqual(self.same(3, "check", "-", text=text), 1)

    def test_unbounded_net(self):
        text = "net Pump { place p = 1, q, r; transition a: p -> p + q; transition b: q -> r; }"
        self.assertIn("unbounded", tense("explore", "-", text=text).stdout)
        self.same(2, "explore", "-", text=text)

    def test_reports_in_files(self):
        def files(run):
            paths = self.folder / "report.html", self.folder / "trace.json"
            words = "check", "-", "--no-reduce", "--html", paths[0], "--itf", paths[1]
            self.assertEqual(run(words, TINY.replace("x < 2", "x < 1")).returncode, 1)
            texts = [path.read_text() for path in paths]
            for path in paths:
                path.unlink()
            return texts

        self.assertEqual(
            files(lambda words, text: launch(job(2, *words), text)),
            files(lambda words, text: tense(*words, text=text)),
        )

    def test_only_rank_0_has_the_files(self):
        home, away = self.folder / "home", self.folder / "away"
        home.mkdir()
        away.mkdir()
        (home / "size.mc").write_text("const TOP = 9;")
        (home / "a.mc").write_text(
            'import "size.mc"; system A { var x: 0..TOP; action up when x < TOP { x := x + 1; } }'
        )
        words = "explore", "a.mc"
        done = launch(["-wdir", home, *job(1, *words), ":", "-wdir", away, *job(2, *words)])
        self.assertEqual(outcome(done), outcome(tense("explore", home / "a.mc")))
        self.assertIn("10 states", done.stdout)

    def test_states_are_spread_evenly(self):
        words = job(4, "explore", "specs/firefighters.mc", "-D", "N=16")
        done = launch(words, TENSE_MPI_FIGURES="1")
        sent, most = map(int, re.search(r"(\d+) bytes sent; at most (\d+)", done.stderr).groups())
        self.assertGreater(sent, 0)
        self.assertTrue(0.25 <= most / 2**16 <= 0.3, most)


class Limits(Mpi):
    def test_what_needs_the_graph_is_undecided(self):
        text = """system Live { var x: 0..1; action flip { x := 1 - x; }
                    invariant x < 2; check AG EF x == 0; check G F x == 1; }
                  system Fair { var x: 0..1; action flip { x := 1 - x; } fair x == 1;
                    invariant x < 2; check EF x == 1; check AG x < 2; }"""
        live, fair = self.spread(3, 2, "check", "-", text=text)
        for model, reason in (live, "needs the state graph"), (fair, "`fair e`"):
            self.assertEqual([p["holds"] for p in model["properties"]], [True, None, None])
            self.assertIn(reason, model["properties"][1]["note"])

    def test_a_witness_from_one_start_is_no_verdict(self):
        text = STARTS % "EF x == 1; check EF x == 3; check EF x > 0"
        (model,) = self.spread(3, 2, "check", "-", text=text)
        self.assertEqual([p["holds"] for p in model["properties"]], [None] * 3)
        self.assertIn("some initial state", model["properties"][0]["note"])
        self.assertIn(NO_GRAPH, json.dumps(model))

    def test_an_unfair_start_is_never_passed(self):
        text = "system Stuck { var x: 0..1; action stay { x := x; } fair x == 1; invariant x < 2; }"
        self.run_tense(1, "check", "-", text=text)
        (model,) = self.spread(3, 2, "check", "-", text=text)
        self.assertIn(NO_GRAPH, json.dumps(model))

    def test_budgets(self):
        for option, amount, cause in ("--memory", "24M", "memory"), ("--timeout", "0.3", "time"):
            (model,) = self.spread(3, 3, "check", "-", "-p", "late", option, amount, text=ENDLESS)
            self.assertIsNone(model["properties"][0]["holds"])
            self.assertIn(f"the {cause} ran out", json.dumps(model))

    def test_one_rank_with_little_memory_ends_all(self):
        (self.folder / "endless.mc").write_text(ENDLESS)
        words = "explore", self.folder / "endless.mc", "--timeout", "60"
        tight = ["-n", "1", "prlimit", f"--data={150 << 20}", PROGRAM]
        done = launch([*job(1, *words), ":", *tight])
        self.assertEqual(done.returncode, 3, done.stderr)
        self.assertIn("the memory ran out", done.stdout)

    def test_bad_input_is_reported_once(self):
        self.assertEqual(self.same(3, "check", "-", text="system {"), 2)
        self.assertEqual(self.same(2, "check", "missing.mc"), 2)

    def test_other_commands_are_refused(self):
        for words in ["prove"], ["explore", "--classify"]:
            done = launch(job(2, *words, "specs/mutex.mc"))
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertEqual(done.stderr.count("does not run on ranks"), 1)

    def test_help_is_printed_once(self):
        done = launch(job(3, "--help"))
        self.assertEqual((done.returncode, done.stdout.count("Usage:")), (0, 1))


class Signals(Mpi):
    def signalled(self, rank, number):
        """Signals one of 3 ranks, once it has met the large model. A small one is decided first."""
        model = self.folder / "two.mc"
        model.write_text(TINY + ENDLESS)
        script = 'echo $$ > "$0/$OMPI_COMM_WORLD_RANK"; exec "$@"'
        words = "check", model, "--timeout", "60", "--memory", "1G", "-j", "1"
        with subprocess.Popen(
            [*MPIRUN, "-n", "3", "sh", "-c", script, self.folder, PROGRAM, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            env=ENVIRONMENT,
        ) as running:
            note = self.folder / str(rank)
            while running.poll() is None and not is_searching(note):
                time.sleep(0.02)
            self.assertIsNone(running.poll())
            os.kill(int(note.read_text()), number)
            output, _ = running.communicate(timeout=PATIENCE)
        return running.returncode, output

    def test_a_server_is_killed(self):
        self.assertEqual(self.signalled(2, signal.SIGKILL), (128 + signal.SIGKILL, ""))

    def test_rank_0_is_killed(self):
        self.assertEqual(self.signalled(0, signal.SIGKILL), (128 + signal.SIGKILL, ""))

    def test_rank_0_is_interrupted(self):
        code, output = self.signalled(0, signal.SIGINT)
        self.assertEqual(code, 3)
        self.assertIn("the run was interrupted", output)


def is_searching(note):
    """Whether the process whose id is in the file holds more memory than it takes to start."""
    if not note.exists() or not note.read_text().endswith("\n"):
        return False
    status = Path(f"/proc/{int(note.read_text())}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+) kB", status)[1]) > 40_000


if __name__ == "__main__":
    main()
