#!/usr/bin/env python3
"""Wide levels of a search, and rounds of techniques, give one output on any number of threads.

`make sanitize` also runs these under ThreadSanitizer.
"""

from harness import Case, main

DIALS = """system Dials {
  var d: array[0..4] of 0..7;
  var pad: array[0..PAD] of int;
  action turn(i: 0..4) { d[i] := (d[i] + 1) % 8; }
  def total = sum i in 0..4: d[i];
  MORE
}"""

# Each is met in a state of its own, and many of them in one level.
CORNERS = [(a, b) for a in range(8) for b in range(8)]
CORNER_CLAIMS = "".join(f"check EF (d[0] == {a} && d[3] == {b} && d[4] == 5);" for a, b in CORNERS)


def dials(more, pad=0):
    return DIALS.replace("PAD", str(pad)).replace("MORE", more)


class Threads(Case):
    def agreed(self, code, *words, text=None):
        one, two, five = (self.model(code, *words, "-j", n, text=text) for n in (1, 2, 5))
        self.assertEqual(one, two)
        self.assertEqual(one, five)
        return one


class Search(Threads):
    def test_counts(self):
        model = self.agreed(0, "explore", "specs/firefighters.mc", "-D", "N=16")
        self.assertEqual(model["states"], 2**16)

    def test_shortest_counterexample(self):
        model = self.agreed(1, "check", "-", text=dials("invariant total < 25;"))
        self.assertEqual(len(model["properties"][0]["trace"]["steps"]), 26)

    def test_many_witnesses(self):
        model = self.agreed(0, "check", "-", "--no-reduce", text=dials(CORNER_CLAIMS))
        steps = [len(p["trace"]["steps"]) - 1 for p in model["properties"]]
        self.assertEqual(steps, [a + b + 5 for a, b in CORNERS])

    def test_model_error(self):
        model = self.agreed(1, "explore", "-", text=dials("action bad { assert total != 20; }"))
        self.assertEqual(len(model["error"]["trace"]["steps"]), 21)

    def test_labelling_and_evidence(self):
        claims = (
            "check AG EF initial; check EF total == 30; refute AF d[2] == 1; check EG d[0] < 3;"
        )
        model = self.agreed(0, "check", "-", text=dials(claims))
        self.assertEqual([p["holds"] for p in model["properties"]], [True, True, False, True])

    def test_widening_in_a_wide_level(self):
        grow = "action grow when total == 17 && pad[40] == 0 { pad[40] := 5000000000; }"
        model = self.agreed(0, "explore", "-", text=dials(grow, pad=40))
        self.assertEqual(model["states"], 2 * 8**5)


class Techniques(Threads):
    def verdicts(self, code, *words, text=None):
        refusal = self.run_tense(2, "check", "specs/mutex.mc", "--technique", "none").stderr
        names = refusal.split("they are search, ")[1].strip().split(", ")
        chosen = [word for name in names for word in ("--technique", name)]
        model = self.agreed(code, "check", *words, *chosen, text=text)
        self.assertFalse(model["complete"])
        return [p["holds"] for p in model["properties"]]

    def test_all_take_turns_on_a_system(self):
        self.assertEqual(self.verdicts(0, "tests/bench/philosophers.mc", "-D", "N=8"), [True] * 3)

    def test_all_take_turns_on_a_net(self):
        self.assertEqual(self.verdicts(0, "tests/bench/kanban.mc", "-D", "N=2"), [True] * 3)

    def test_witnesses_and_lassos(self):
        claims = (
            "check EF total == 35; refute G F d[2] == 1; refute AG (d[0] == 7 -> AF d[1] == 7);"
        )
        self.assertEqual(self.verdicts(0, "-", text=dials(claims)), [True, False, False])

    def test_they_join_a_search_that_is_too_large(self):
        text = """system Vast {
          var d: array[0..299] of 0..7;
          action turn(i: 0..299) { d[i] := (d[i] + 1) % 8; }
          check EF (d[0] == 7 && d[1] == 7);
        }"""
        model = self.agreed(0, "check", "-", text=text)
        self.assertFalse(model["complete"])
        self.assertTrue(model["properties"][0]["holds"])


if __name__ == "__main__":
    main()
