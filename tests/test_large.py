#!/usr/bin/env python3
"""Inputs large enough to take the paths that small ones never do."""

import random
import resource
import tempfile
import unittest
from pathlib import Path

from harness import SANITIZED, Case, main

WIDE = """system Wide {
  var k: 1..5000 = 1;
  var steps: int = 0;
  var last: 1..5000 = 1;
  var a: array[1..5000] of bool;
  action mark(i: 1..4000) when k == i && steps < 40 {
    a[k] := true; last := k; k := i + 100; steps := steps + 1;
  }
  invariant steps == 0 || (a[last] && !a[k] && k == last + 100);
  invariant (count i in 1..5000: a[i]) == steps;
  terminal steps == 40;
}"""


def distances(edges):
    """From state 0, by breadth-first search."""
    found = {0: 0}
    queue = [0]
    for state in queue:
        for target in edges[state]:
            if target not in found:
                found[target] = found[state] + 1
                queue.append(target)
    return found


def kripke(edges, more):
    states = "".join(f"state s{state};" for state in range(len(edges)))
    lines = (f"s{a} -> s{b} : to{b % 7};\n" for a, targets in enumerate(edges) for b in targets)
    return f"kripke K {{ {states} init s0; {''.join(lines)} {more} }}"


class Large(Case):
    def test_kripke_structure(self):
        dice = random.Random(1)
        size = 30000
        edges = [sorted({a, *dice.sample(range(size), dice.randint(1, 4))}) for a in range(size)]
        found = distances(edges)
        far = max(found, key=found.get)
        for threads in (1, 2):
            model = self.model(0, "explore", "-", "-j", threads, text=kripke(edges, ""))
            self.assertEqual(model["states"], len(found))
            self.assertEqual(model["transitions"], sum(len(edges[state]) for state in found))
            text = kripke(edges, f"invariant !s{far};")
            model = self.model(1, "check", "-", "-j", threads, text=text)
            self.assertEqual(len(model["properties"][0]["trace"]["steps"]), found[far] + 1)

    def test_kripke_deadlock_and_labels(self):
        chain = [[state + 1] for state in range(100)] + [[]]
        claims = "terminal s100; check AF deadlock; check AG (deadlock <-> s100);"
        self.model(0, "check", "-", text=kripke(chain, claims + "check G (s2 -> fires(to3));"))

    def test_many_actions_that_index_one_array(self):
        self.assertEqual(self.model(0, "check", "-", "--no-reduce", text=WIDE)["states"], 41)

    def test_early_verdict_on_a_formula_that_could_fail(self):
        text = """system Plane {
          var x, y: int = 0;
          action east { x := x + 1; }
          action north { y := y + 1; }
          refute early: AG EX 7 / (x * y - 1000003) == 1;
        }"""
        model = self.model(3, "check", "-", "--no-reduce", "--memory", "20M", text=text)
        self.assertEqual([p["holds"] for p in model["properties"]], [False])

    def test_many_atoms(self):
        formula = " && ".join(f"AG x != {value}" for value in range(10, 3000))
        text = "system S {{ var x: 0..5000 = 0; action flip {{ x := {} - x; }} check {}; }}"
        self.model(0, "check", "-", text=text.format(9, formula))
        self.model(1, "check", "-", text=text.format(2999, formula))

    @unittest.skipIf(SANITIZED, "the sanitizers need all the address space")
    def test_result_too_large_to_replay(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (100 << 20, 100 << 20))

        with tempfile.TemporaryDirectory() as folder:
            result = Path(folder, "result.json")
            result.write_text('{"models": [], "more": [' + "{}," * 1000000 + "{}]}")
            self.run_tense(0, "replay", "specs/mutex.mc", result)
            self.run_tense(3, "replay", "specs/mutex.mc", result, preexec_fn=limit)


if __name__ == "__main__":
    main()
