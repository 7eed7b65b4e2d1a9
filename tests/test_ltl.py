#!/usr/bin/env python3
"""tense ltl, from outside."""

import json

from harness import Case, main

RESPONSE = """\
✗ not equivalent
  first    G F p
  second   F G p
  On this path the first is true and the second is false:
    ┌ 1  {p}
    └ 2  {}   then back to 1, and so on for ever
  The second implies the first.
"""


class Ltl(Case):
    def answer(self, code, *words):
        return json.loads(self.run_tense(code, "ltl", *words, "--json").stdout)

    def test_automaton(self):
        lines = self.run_tense(0, "ltl", "□◇ p").stdout.splitlines()
        self.assertEqual((lines[0], lines[-1]), ("HOA: v1", "--END--"))
        for line in ["States: 1", 'AP: 1 "p"', "Acceptance: 1 Inf(0)", "[0] 0 {0}", "[!0] 0"]:
            self.assertIn(line, lines)

    def test_constants(self):
        self.assertIn("State: 0\n--END--", self.run_tense(0, "ltl", "p && !p").stdout)
        self.assertIn("State: 0\n[t] 0\n--END--", self.run_tense(0, "ltl", "true").stdout)
        self.assertTrue(self.answer(0, "true", "--sat")["satisfiable"])

    def test_names(self):
        formula = r'"a\"b\\" U (等待 && G && "Fp" && Go)'
        expected = r'AP: 5 "a\"b\\" "等待" "G" "Fp" "Go"'
        self.assertIn(expected, self.run_tense(0, "ltl", formula).stdout)
        self.assertIn('a"b\\', self.answer(0, formula, "--sat")["trace"]["steps"][0]["state"])

    def test_standard_input(self):
        self.run_tense(0, "ltl", "-", "--equiv", "F p", text="\ufeff// mine\r\ntrue U p\r\n")

    def test_satisfiable(self):
        trace = self.answer(0, "!p && X G p", "--sat")["trace"]
        self.assertEqual([step["state"]["p"] for step in trace["steps"]], [False, True, True])
        self.assertEqual(trace["loop"], 1)
        answer = self.answer(1, "p && G (p -> X p) && F !p", "--sat")
        self.assertEqual((answer["satisfiable"], answer["trace"]), (False, None))

    def test_laws(self):
        for left, right in [
            ("p U q", "q || p && X (p U q)"),
            ("p W q", "q R (p || q)"),
            ("!(p U q)", "!q W (!p && !q)"),
            ("G (p -> X p)", "G (p -> G p)"),
            ("p U q U r", "p U (q U r)"),
            ("p -> q -> r", "p && q -> r"),
        ]:
            self.assertTrue(self.answer(0, left, "--equiv", right)["equivalent"])

    def test_differences(self):
        self.assertIn(RESPONSE, self.run_tense(1, "ltl", "GF p", "--equiv", "FG p").stdout)
        answer = self.answer(1, "p U q", "--equiv", "p W q")
        self.assertIsNone(answer["only_formula"])
        self.assertEqual(answer["only_other"]["steps"][0]["state"], {"p": True, "q": False})

    def test_refusals(self):
        for words, message in [
            (["AG p"], "1:1: error: A and E are not LTL"),
            (["p", "--equiv", "p U E X q"], "<--equiv>:1:5"),
            (["G x > 0"], "only in a model"),
            (["specs/mutex.mc"], "takes a formula, and not a model"),
            (["GFp"], "write GF p for the formula"),
            (["pUq"], "write p U q for the formula"),
            (["F FALSE"], "write false for the constant"),
            (["p", "--equiv", "True"], "write true for the constant"),
            (["s |= p"], "no model"),
            (["p U"], "error"),
            (["G", "p"], "quotes"),
            ([], "needs a formula"),
            (["p", "--json"], "--sat or --equiv"),
            (["p", "--sat", "--equiv", "q"], "one at a time"),
            ([" U ".join(["p", "q"] * 600)], "nested"),
        ]:
            done = self.run_tense(2, "ltl", *words)
            self.assertIn(message, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_budgets(self):
        vast = " && ".join(f"F p{i}" for i in range(40))
        self.assertIn("too large", self.answer(3, vast, "--sat")["cut_short"])
        self.assertIn("memory", self.answer(3, vast, "--sat", "--memory", "1M")["cut_short"])
        self.assertIsNone(self.answer(3, "p", "--equiv", "q", "--memory", "1")["equivalent"])
        self.assertIn("time", self.run_tense(3, "ltl", vast, "--timeout", "0.001").stderr)


if __name__ == "__main__":
    main()
