#!/usr/bin/env python3
"""tense paths, end to end: conditions, counts, failing inputs, and what stays undecided."""

from harness import Case, main

CLASSIFY = """program Classify(x: -2..2, y: -2..2) {
  a := x + 1;
  r := 0;
  if x > 0 { if y == a { r := 1; } else { r := 2; } }
  return r;
  ensure never_one: result != 1;
}"""

COUNT_UP = "i := 0; while i < n { i := i + 1; } return i; ensure result >= 0;"


def program(inputs, body):
    return f"program P({inputs}) {{ {body} }}"


def column(rows, *keys):
    return [tuple(row[key] for key in keys) if keys[1:] else row[keys[0]] for row in rows]


class PathsCase(Case):
    def paths(self, code, inputs, body, *words):
        return self.model(code, "paths", "-", *words, text=program(inputs, body))


class Listing(PathsCase):
    def test_an_assumption_that_fails_is_no_deadlock(self):
        claims = "terminal pc == 3; invariant deadlock -> pc == 3; invariant x != 0;"
        for inputs, holds in ("x: 0..1", True), ("x: -1..1", False):
            model = self.paths(1, inputs, f"assume 10 / x > 0; return x; {claims}")
            self.assertEqual(column(model["properties"], "holds"), [holds, holds, False])

    def test_each_example_along_a_chain_of_tests_is_least(self):
        tests = " ".join(f"if x > {i} {{ r := r + 1; }}" for i in range(40))
        model = self.paths(0, "x: int", f"r := 0; {tests} return r; ensure result >= 0;")
        self.assertEqual(sorted(p["example"]["x"] for p in model["paths"]), list(range(41)))

    def test_a_small_domain_is_decided_whatever_the_claim(self):
        body = """x := a; y := b;
          while x != y { if x > y { x := x - y; } else { y := y - x; } }
          return x;
          ensure forall d in 1..30: a % d == 0 && b % d == 0 -> d <= result;"""
        model = self.paths(0, "a: 1..30, b: 1..30", body)
        self.assertEqual(sum(column(model["paths"], "inputs")), 900)

    def test_examples_between_bounds_are_least_in_magnitude(self):
        body = "assume x > -9 && x < -2 && x % 2 == 0; return x;"
        model = self.paths(0, "x: int", body)
        self.assertIn(({"x": -4}, "return"), column(model["paths"], "example", "end"))

    def test_paths_counts_and_the_failing_input(self):
        model = self.model(1, "paths", "-", text=CLASSIFY)
        self.assertEqual(
            column(model["paths"], "condition", "returns", "inputs", "example"),
            [
                ("x >= 1 && x == y - 1", "1", 1, {"x": 1, "y": 2}),
                ("x >= 1 && x != y - 1", "2", 9, {"x": 1, "y": -2}),
                ("x <= 0", "0", 15, {"x": -2, "y": -2}),
            ],
        )
        self.assertEqual(
            (model["domain"], model["inputs"], model["complete"]), ("finite", 25, True)
        )
        self.assertEqual(
            column(model["properties"], "holds", "input", "result"), [(False, {"x": 1, "y": 2}, 1)]
        )

    def test_text_names_the_domain(self):
        text = self.run_tense(1, "paths", "-", text=CLASSIFY).stdout
        self.assertIn("covering the declared finite domain of 25 inputs", text)
        self.assertIn("run with x = 1, y = 2, the program returns 1", text)
        text = self.run_tense(1, "paths", "-", text=CLASSIFY.replace("-2..2", "int")).stdout
        self.assertIn("covering all integers for x, y", text)

    def test_conditions_are_simplified(self):
        for tests, condition in [
            ("x > 0 && x > 5 && 2 * x > 3", "x >= 6"),
            ("x >= 0 && x != 0 && x != 1 && x < 3", "x == 2"),
            ("x > 0 && y > 0 && x + y > 0", "x >= 1 && y >= 1"),
            ("!(x < y || y < x)", "x == y"),
            ("y != 0 && x / y == 2", "y != 0 && x / y == 2"),
        ]:
            body = f"r := 0; if {tests} {{ r := 1; }} return r;"
            self.assertEqual(
                self.paths(0, "x: int, y: int", body)["paths"][0]["condition"], condition
            )

    def test_infeasible_paths_are_left_out(self):
        body = "r := x + x; if x > 3 { if x < 2 { r := 1 / 0; } } return r - 1;"
        model = self.paths(0, "x: int", body)
        self.assertEqual(
            column(model["paths"], "condition", "returns", "inputs"),
            [("x >= 4", "2 * x - 1", None), ("x <= 3", "2 * x - 1", None)],
        )

    def test_booleans_and_no_inputs(self):
        model = self.paths(0, "b: bool, x: 0..1", "r := false; if b { r := x > 0; } return r;")
        self.assertEqual(
            column(model["paths"], "condition", "returns", "result"),
            [("b", "x == 1", False), ("!b", "false", False)],
        )
        model = self.paths(0, "", "return 7;")
        self.assertEqual(
            column(model["paths"], "condition", "returns", "inputs"), [("true", "7", 1)]
        )

    def test_wide_domains_are_counted(self):
        body = "r := 0; if x < 10 { r := 1; } return r;"
        model = self.paths(0, "x: 0..4294967295, y: 1..1000", body)
        self.assertEqual(column(model["paths"], "inputs"), [10000, (2**32 - 10) * 1000])

    def test_a_long_program(self):
        model = self.paths(0, "x: int", "s := x;" + "s := s + x;" * 5000 + "return s;")
        self.assertEqual(column(model["paths"], "returns"), ["5001 * x"])


class Failures(PathsCase):
    def test_each_error_has_its_least_input(self):
        body = "assume x != 1; r := 12 / (x + 2); assert r != 4; assert r != 3; return r % x;"
        model = self.paths(1, "x: -3..3", body)
        self.assertEqual(
            column(model["checks"], "kind", "holds", "input"),
            [
                ("error", False, {"x": -2}),
                ("assert", True, None),
                ("assert", False, {"x": 2}),
                ("error", False, {"x": 0}),
            ],
        )
        self.assertEqual(sum(column(model["paths"], "inputs")), 7)
        self.assertIn("blocked", column(model["paths"], "end"))

    def test_the_least_over_all_paths(self):
        body = "r := 0; if x < 0 { r := x + 3; } else { r := x - 5; } return r; ensure result != 0;"
        for domain, least in ("int", -3), ("-9..9", -3), ("-2..9", 5):
            model = self.paths(1, f"x: {domain}", body)
            self.assertEqual(model["properties"][0]["input"], {"x": least})

    def test_an_overflow_among_32_bit_inputs(self):
        inputs = "lo: 0..2147483647, hi: 0..2147483647, unused: 0..9"
        model = self.paths(1, inputs, "assert lo + hi < 2147483648; return 0;")
        self.assertEqual(model["error"]["input"], {"lo": 1, "hi": 2147483647, "unused": 0})

    def test_an_error_in_a_property(self):
        model = self.paths(1, "x: 0..3", "return x; ensure 6 / result > 0;")
        self.assertEqual(model["error"]["input"], {"x": 0})
        self.assertIsNone(model["properties"][0]["holds"])

    def test_invariants_are_checked_on_the_way(self):
        body = "r := x; r := 0; return r; invariant r < 7; terminal pc == 4; check live: F pc == 4;"
        model = self.paths(1, "x: int", body)
        self.assertEqual(
            column(model["properties"], "holds", "input"), [(False, {"x": 7}), (True, None)]
        )
        self.assertEqual(model["left_out"], ["live"])
        self.run_tense(2, "paths", "-", "-p", "live", text=program("x: int", body))

    def test_nothing_holds_for_want_of_runs(self):
        model = self.paths(1, "x: 0..3", "assume x > 3; return x; ensure result == 7;")
        self.assertIn("no run reaches the exit", model["error"]["message"])
        self.assertIsNone(model["properties"][0]["holds"])


class Limits(PathsCase):
    def undecided(self, cause, *question):
        model = self.paths(3, *question)
        self.assertIn(cause, model["cut_short"])
        self.assertEqual(column(model["properties"], "holds"), [None])
        return model

    def test_depth_is_exact(self):
        self.assertTrue(self.paths(0, "n: 0..3", COUNT_UP, "--depth=3")["properties"][0]["holds"])
        model = self.undecided("--depth 2", "n: 0..3", COUNT_UP, "--depth=2")
        self.assertEqual(
            column(model["paths"], "end", "inputs"), [("return", 1)] * 3 + [("depth", 1)]
        )

    def test_depth_is_for_each_entry(self):
        body = "i := 0; while i < 3 { j := 0; while j < 3 { j := j + 1; } i := i + 1; } return i;"
        self.assertTrue(self.paths(0, "", body, "--depth=3")["complete"])

    def test_a_failure_stands_though_the_rest_is_cut(self):
        model = self.paths(1, "n: int", COUNT_UP + "ensure result != 2;", "--depth=3")
        self.assertEqual(column(model["properties"], "holds"), [None, False])

    def test_the_cap_on_paths_is_exact(self):
        self.assertTrue(self.paths(0, "n: 0..3", COUNT_UP, "--max-paths=4")["complete"])
        model = self.undecided("--max-paths 3", "n: 0..3", COUNT_UP, "--max-paths=3")
        self.assertEqual((len(model["paths"]), model["unexplored"]), (3, 1))

    def test_what_the_solver_cannot_decide(self):
        inputs, cubes = "x: int, y: int, z: int", "x * x * x + y * y * y + z * z * z"
        self.undecided("solver", inputs, f"return {cubes}; ensure result != 33;")

    def test_values_beyond_64_bits(self):
        body = "r := x; while r > 1 { r := r * r; } return r; ensure result < 2;"
        self.undecided("64 bits", "x: 1..2", body)

    def test_an_int_does_not_end_at_64_bits(self):
        for test in f"x > {2**63 - 1}", f"x + 1 < -{2**63 - 1}":
            body = f"r := 0; if {test} {{ r := 1; }} return r; ensure result == 0;"
            self.undecided("solver", "x: int", body)

    def test_other_models_are_refused(self):
        done = self.run_tense(2, "paths", "-", text="system S { var x: bool; }")
        self.assertIn("'paths' needs a program", done.stderr)


if __name__ == "__main__":
    main()
