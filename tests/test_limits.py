#!/usr/bin/env python3
"""What docs/limits.md says. FLAT_SIZE sets the length of the long inputs."""

import os
import resource
import tempfile
from pathlib import Path

from harness import SANITIZED, Case, main

SIZE = int(os.environ.get("FLAT_SIZE", "10000"))
SYSTEM = "system S {{ var x: 0..3; action a {{ x := (x + 1) % 3; }} {} }}"


def series(template, count=SIZE, between="\n"):
    return between.join(template.format(i=i, next=i + 1) for i in range(count))


def confine(**limits):
    """With little memory and processor time, so that a run that never gives up fails."""
    limits = {"CPU": 60, **limits}
    if SANITIZED:  # frames are several times as large, and terabytes of addresses are reserved
        limits["STACK"] = 64 << 20
    else:
        limits["AS"] = 1 << 30

    def apply():
        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    return apply


class Confined(Case):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def refused(self, limit, file="-", text=None):
        done = self.run_tense(2, "check", file, text=text, preexec_fn=confine())
        self.assertIn(limit, done.stderr.replace(",", ""))


class Refusals(Confined):
    def test_file_size(self):
        for name in "vast.mc", "vast.pnml":
            with open(self.folder / name, "wb") as sparse:
                sparse.truncate((1 << 30) + 1)
            self.refused("1 GiB", self.folder / name)

    def test_nesting(self):
        for body in (
            f"invariant {'(' * SIZE}true{')' * SIZE};",
            f"invariant {'!' * SIZE}true;",
            f"check {'X ' * SIZE}x == 0;",
            f"check {'x == 1 U ' * SIZE}x == 0;",
            f"check {'F x == 1 <-> ' * SIZE}x == 0;",
            f"action b {{ {'if x == 0 { ' * SIZE}{'}' * SIZE} }}",
            f"var v: {'array[0..0] of ' * SIZE}bool;",
        ):
            with self.subTest(body[:30]):
                self.refused("more than 1000", text=SYSTEM.format(body))

    def test_nested_elements(self):
        file = self.folder / "deep.pnml"
        file.write_text(f"<pnml><net id='n'>{'<page>' * SIZE}{'</page>' * SIZE}</net></pnml>")
        self.refused("more than 1000", file)

    def test_nested_definitions(self):
        for body in (
            series("def d{i} = !d{next};", 3000) + "def d3000 = x == 0; invariant d0;",
            series("proc p{i}() {{ p{next}(); }}", 3000) + "proc p3000() {} action b { p0(); }",
            series("formula f{i} = X f{next};", 3000) + "formula f3000 = x == 0; check f0;",
        ):
            with self.subTest(body[:30]):
                self.refused("more than 2500", text=SYSTEM.format(body))

    def test_nested_types(self):
        for body in (
            "type T0 = bool; var v: T2000;" + series("type T{next} = queue[1] of T{i};", 2000),
            "const c0 = 1;" + series("const c{next} = [c{i}];", 2000),
        ):
            with self.subTest(body[:30]):
                self.refused("type is nested more than 1000", text=SYSTEM.format(body))

    def test_parameters(self):
        body = f"def d({series('p{i}: bool', 1001, ', ')}) = true;"
        self.refused("more than 1000 parameters", text=SYSTEM.format(body))

    def test_imports(self):
        for i in range(202):
            (self.folder / f"{i}.mc").write_text(f'import "{i + 1}.mc";')
        self.refused("200", self.folder / "0.mc")

    def test_unfolding(self):
        for limit, body in (
            ("16777216 values", "invariant forall i in 0..16777216: x != i;"),
            ("200000000 steps", "invariant forall i in 0..9999999, j in 0..99: i + j >= 0;"),
            ("1048576 parts", "var v: array[0..1048576] of bool;"),
            ("200000000 steps", "invariant forall i, j in 0..999999: x != i + j;"),
            ("1048576 parts", f"var v: {'array[0..999999] of ' * 2}array[1..0] of bool;"),
            ("1048576 parts", "var v: set of 0..1048576;"),
            ("1048576 processes", "process P(i: 0..1999) { process Q(j: 0..1999) {} }"),
            ("1048576 members", "process P(i: 0..1048576) { var v: bool; }"),
        ):
            with self.subTest(body):
                self.refused(limit, text=SYSTEM.format(body))
        self.refused("1048576", text="net N { place p[i: 0..1048576]; }")

    def test_long_first_rounds_are_not_taken_for_all(self):
        for inner in (
            "forall j in 0..(i < 10 ? 150000 : 1): i + j >= 0",
            "i >= 10 || (forall j in 0..150000: i + j >= 0)",
        ):
            with self.subTest(inner):
                text = SYSTEM.format(f"invariant forall i in 0..9999: {inner};")
                self.run_tense(0, "check", "-", text=text, preexec_fn=confine())

    def test_action_instances(self):
        for text in (
            SYSTEM.format("action b(i, j, k: 0..255) { x := (i + j + k) % 4; }"),
            SYSTEM.format("action b(i: 0..9999, j in 0..i) when i != j && x == 0 { x := 1; }"),
            SYSTEM.format("process P(i: 0..9999) { action b(j: 0..9999) { x := 1; } }"),
            "net N { place p; transition t(i, j: 0..4999): p -> p when i != j; }",
        ):
            with self.subTest(text):
                self.refused("more than 16777215 action instances", text=text)

    def test_instances_that_a_guard_rules_out_do_not_count(self):
        # The path's mistake is found only once all the choices have been tried.
        text = "system S { action b(i, j: 0..4199) when i < 10 {} path p = b; }"
        self.refused("names 42000 action instances", text=text)

    def test_repeated_text(self):
        name = "n" * 10000
        body = series("formula f{next}(p) = f{i}(p + p);", 20)
        body += f"const {name} = 1; formula f0(p) = G p > 0; check f20({name});"
        words = "check", "-", "--memory", "20M"
        done = self.run_tense(3, *words, text=SYSTEM.format(body), preexec_fn=confine())
        self.assertIn("the memory ran out", done.stdout)

    def test_automaton(self):
        done = self.run_tense(3, "check", "specs/errors/large-automaton.mc", preexec_fn=confine())
        self.assertIn("automaton of this formula is too large", done.stdout)


class Length(Confined):
    """On a stack too small for a frame to each item."""

    def accept(self, code, text, *words):
        stack = confine(STACK=1 << 18)
        return self.run_tense(code, *words, "-", text=text, preexec_fn=stack).stdout

    def test_flat_input(self):
        for body in (
            f"invariant {series('x != {next} + 2', between=' && ')};",
            f"check {series('AG x != {next} + 2', between=' && ')};",
            series("var v{i}: 0..1;") + f"invariant {series('v{i}', between=' + ')} == 0;",
            f"action b {{ {series('if x == {i} {{ x := {next} % 3; }}', between=' else ')} }}",
        ):
            with self.subTest(body[:30]):
                self.assertIn("3 states", self.accept(0, SYSTEM.format(body), "check", "-j1"))

    def test_many_models(self):
        text = series("kripke K{i} {{ state s; init s; s -> s; }}") + "kripke L extends K7 {}"
        self.assertIn("L: 1 state", self.accept(0, text, "check", "-m", "L"))

    def test_views_of_a_wide_state(self):
        text = SYSTEM.format(series("var v{i}: bool; action b{i} {{ v{i} := true; }}"))
        self.assertIn(f"{SIZE - 28} more steps", self.accept(0, text, "graph"))
        self.assertIn("1 run, 100 steps", self.accept(0, text, "simulate", "--seed", "1"))

    def test_views_of_a_long_formula(self):
        text = SYSTEM.format(
            f"var y: 0..99999; action b {{ y := (y + 1) % 200; }}"
            f"invariant y < 199 || {series('y == {next} + 200', SIZE // 2, ' || ')};"
        )
        self.assertIn("too large to tabulate", self.accept(1, text, "explain", "-j1"))
        self.accept(1, text, "check", "--html", self.folder / "a.html")
        self.assertIn("have too many", (self.folder / "a.html").read_text())

    def test_explanation_of_a_long_kripke_structure(self):
        chain = series("state s{next}; s{i} -> s{next};")
        text = f"kripke K {{ state s0 {{p}}; init s1; {chain} check !EF p; }}"
        said = self.accept(0, text, "explain", "-j1", "--state", "s0")
        self.assertIn("Why s0 does not satisfy it", said)

    def test_many_recurrences(self):
        text = series("G F p{i}", between=" && ")
        self.assertIn("too large", self.accept(3, text, "ltl", "--sat"))

    def test_long_program(self):
        text = f"program P(a: 0..1) {{ x := a; {series('x := x + 1;')} return x; }}"
        self.assertIn(f"returns a + {SIZE}", self.accept(0, text, "paths"))
        self.assertGreaterEqual(self.accept(0, text, "slice").count("x := x + 1;"), SIZE)

    def test_deep_graph(self):
        text = f"""system Ring {{
          var x: 0..{SIZE};
          action step {{ x := (x + 1) % {SIZE + 1}; }}
          fair strong step;
          check AG AF x == {SIZE};
          check A (G F x == 0 && F EX x == {SIZE});
          refute F G x > 0;
        }}"""
        self.assertIn("for ever", self.accept(0, text, "check", "-j1", "--no-reduce"))


class Timeouts(Confined):
    def stops(self, text, *words):
        words = (*words, "--timeout", "50ms")
        done = self.run_tense(3, *words, text=text, preexec_fn=confine(CPU=10))
        self.assertIn("the time ran out", done.stdout + done.stderr)
        return done.stdout

    def test_reading(self):
        os.mkfifo(self.folder / "silent.mc")
        self.stops("", "check", self.folder / "silent.mc")
        self.stops("", "replay", "specs/mutex.mc", self.folder / "silent.mc")

    def test_lowering(self):
        text = SYSTEM.format("invariant forall i in 0..9999999: x * i != 7;")
        self.assertIn("being loaded", self.stops(text, "check", "-"))

    def test_translation(self):
        self.stops("", "ltl", f"G (p <-> {'X ' * 16}q)")

    def test_picture(self):
        text = "system S { var x: int; action a(i: 0..9999) { x := (x + i % 30) % 1000; } }"
        self.stops(text, "graph", "-", "--states", "1000")

    def test_solver(self):
        cubes = "x * x * x + y * y * y + z * z * z != 33"
        text = f"program P(x, y, z: int) {{ assert {cubes}; return 0; }}"
        for command in "prove", "paths":
            self.stops(text, command, "-")


class FullDisk(Confined):
    def test_an_existing_file_stays(self):
        model = ("specs/mutex.mc", "-m", "Mutex")
        for name, words in (
            ("a.html", ("check", *model, "--html")),
            ("a.json", ("check", *model, "--itf")),
            ("a.dot", ("graph", *model, "-o")),
            ("a.aut", ("graph", *model, "-o")),
            ("a.mc", ("slice", "specs/programs/gcd.mc", "-o")),
        ):
            with self.subTest(name):
                file = self.folder / name
                file.write_text("old")
                done = self.run_tense(2, *words, file, preexec_fn=confine(FSIZE=50))
                self.assertIn(name, done.stderr)
                with open("/dev/full", "w") as full:
                    self.run_tense(2, *words, file, stdout=full)
                self.assertEqual(file.read_text(), "old")
                file.unlink()
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_every_command_notices(self):
        program = ("specs/programs/gcd.mc", "-D", "N=2")
        for words in (
            *((command, *program) for command in ("explore", "explain", "graph", "slice", "paths")),
            ("prove", "specs/proofs/chain.mc"),
            ("simulate", *program, "--steps", "3"),
            ("ltl", "G p"),
        ):
            with self.subTest(words[0]), open("/dev/full", "w") as full:
                self.assertIn("No space", self.run_tense(2, *words, stdout=full).stderr)


if __name__ == "__main__":
    main()
