#!/usr/bin/env python3
"""prove and paths on long flat input: linear where they can be, and stopped by --timeout."""

from harness import Case, main
from test_limits import SIZE, confine, series


def program(body, claims=""):
    return f"program P(a: 0..1) {{ x := a; {body} return x; {claims} }}"


class LongCase(Case):
    def run_on(self, code, text, *words):
        return self.run_tense(code, *words, "-", text=text, preexec_fn=confine(CPU=20)).stdout


class Linear(LongCase):
    def test_an_ensure_is_tested_only_at_the_exit(self):
        text = program(series("x := x + 1;"), series("ensure result != a - {i};"))
        self.assertEqual(self.run_on(0, text, "paths").count("✓"), SIZE)

    def test_an_invariant_beside_it_is_tested_on_the_way(self):
        text = program("x := x + 5; x := 0;", "ensure result == 0; invariant pc == 3 -> x != 6;")
        claims = self.model(1, "paths", "-", text=text)["properties"]
        self.assertEqual([claim["holds"] for claim in claims], [True, False])

    def test_terminal_among_many_assumptions(self):
        body = series("assume x != {next} + 1;")
        claim = f"terminal pc > {SIZE + 2};"
        self.run_on(0, program(body, claim), "paths")
        self.run_on(1, program(body + "assume x == 0;", claim), "paths")

    def test_many_failures(self):
        text = program("", series("ensure result > {i};"))
        self.assertEqual(self.run_on(1, text, "paths").count("✗"), SIZE)


class Timeouts(LongCase):
    def test_prove(self):
        for body in (
            f"invariant {series('x != {next} + 2', between=' && ')} && x * x * x != y * y + 33;",
            series("action b{i} when x == {i} {{ y := y + {next}; }}")
            + "invariant y != 123456789;",
        ):
            with self.subTest(body[:30]):
                text = f"system S {{ var x, y: int = 0; action a {{ x := x + 3 * y; }} {body} }}"
                self.assertIn("the time ran out", self.run_on(3, text, "prove", "--timeout=0.5"))

    def test_paths(self):
        claims = series("invariant pc + x != {next} + 5;")
        text = program(series("x := x - 1;"), claims)
        self.assertIn("the time ran out", self.run_on(3, text, "paths", "--timeout=0.5"))


if __name__ == "__main__":
    main()
