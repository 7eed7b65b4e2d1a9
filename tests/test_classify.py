#!/usr/bin/env python3
"""tense explore --classify, as its users see it."""

import tempfile

from harness import Case, main

CLASSES = ["deadlock_free", "safe", "quasi_live", "live", "reversible", "has_stable_place"]
CLASSIFY = ("explore", "--classify", "-")

# Switches that make a net large and change none of its classes.
SWITCHES = """
  place off[i: 1..{0}] = 1;
  place on[i: 1..{0}];
  transition up(i: 1..{0}): off[i] -> on[i];
  transition down(i: 1..{0}): on[i] -> off[i];
"""

# One token is left in b for good, and the other goes round.
LIVE_WITHOUT_RETURN = """
  place a = 2; place b;
  transition t: a -> b;
  transition u: 2 * b -> a + b;
"""

STARTER = """
  place start = 1; place a; place b; place fixed = 3;
  transition begin: start -> a;
  transition go: a -> b;
  transition back: b -> a;
"""


def net(*parts):
    return "net N {" + "".join(parts) + "}"


def classes(model):
    return [model[key] for key in CLASSES]


def actions(model, key):
    return [step["action"] for step in model["why_not"][key]["trace"]["steps"][1:]]


class Classify(Case):
    def test_evidence(self):
        model = self.model(0, *CLASSIFY, text=net(STARTER))
        self.assertEqual(classes(model), [True, False, True, False, False, True])
        self.assertEqual(model["bounds"], {"start": 1, "a": 1, "b": 1, "fixed": 3})
        self.assertEqual(model["stable_places"], ["fixed"])
        self.assertEqual(model["why_not"]["safe"]["place"], "fixed")
        self.assertEqual(model["why_not"]["live"]["transition"], "begin")
        self.assertEqual(actions(model, "live"), ["begin"])
        self.assertEqual(actions(model, "reversible"), ["begin"])

    def test_text_summarises_long_lists(self):
        text = net(STARTER, "place never; transition t(i: 1..50): never -> a;")
        shown = self.run_tense(0, *CLASSIFY, text=text).stdout
        self.assertIn("50 dead transitions", shown)
        self.assertIn("t(30) and 20 more", shown)
        self.assertIn("3: fixed\n", shown)
        self.assertEqual(len(self.model(0, *CLASSIFY, text=text)["dead_transitions"]), 50)

    def test_any_number_of_threads(self):
        for part, live in (LIVE_WITHOUT_RETURN, True), (STARTER, False):
            text = net(part, SWITCHES.format(14))
            one, four = (self.model(0, *CLASSIFY, "-j", n, text=text) for n in (1, 4))
            self.assertEqual(one, four)
            self.assertEqual((one["live"], one["reversible"]), (live, False))

    def test_figures_survive_dropping_the_edges(self):
        text = net(STARTER, SWITCHES.format(16))
        plain = self.model(0, "explore", "-", text=text)
        model = self.model(0, *CLASSIFY, text=text)
        self.assertEqual({key: model[key] for key in plain}, plain)

    def test_vast_net_with_a_trap_near_the_start(self):
        text = net(
            """
            place start = 1; place a; place b; place off[i: 1..40] = 1; place on[i: 1..40];
            transition fall: start -> a;
            transition go: a -> b;
            transition back: b -> a;
            transition rise: a + on[1] -> start + on[1];
            transition up(i: 1..40): start + off[i] -> start + on[i];
            transition down(i: 1..40): start + on[i] -> start + off[i];
            """
        )
        model = self.model(3, *CLASSIFY, "--memory", "30M", text=text)
        self.assertEqual(classes(model), [None, None, True, False, False, False])
        self.assertEqual(actions(model, "reversible"), ["fall"])
        self.assertIsNone(model["bounds"]["a"])

    def test_vast_net_with_a_place_that_is_never_refilled(self):
        model = self.model(3, *CLASSIFY, "--memory", "30M", text=net(STARTER, SWITCHES.format(40)))
        self.assertEqual(classes(model), [None, False, True, False, False, True])
        self.assertEqual(model["why_not"]["live"]["transition"], "begin")
        self.assertEqual(actions(model, "reversible"), ["begin"])

    def test_markings_fit_but_edges_do_not(self):
        model = self.model(3, *CLASSIFY, "--memory", "30M", text=net(SWITCHES.format(19)))
        self.assertEqual(classes(model), [True, True, True, None, None, False])
        self.assertEqual((model["states"], model["cut_short"]), (2**19, "the memory ran out"))

    def test_unbounded_net(self):
        text = net(
            "place s = 1; place made; place x;",
            "transition t: s -> s + made; transition never: x -> s;",
        )
        model = self.model(0, *CLASSIFY, text=text)
        self.assertEqual(classes(model), [True, False, False, False, False, True])
        self.assertEqual(model["bounds"], {"s": 1, "made": "+inf", "x": 0})
        self.assertEqual(model["dead_transitions"], ["never"])
        self.assertEqual(actions(model, "safe"), ["t", "t"])

    def test_second_token_beyond_the_search(self):
        ring = """
          place at[i: 0..39] = i == 0 ? 1 : 0; place made;
          transition step(i: 0..38): at[i] -> at[i + 1];
          transition round: at[39] -> at[0] + made;
        """
        model = self.model(3, *CLASSIFY, "--memory", "24M", text=net(ring, SWITCHES.format(15)))
        self.assertEqual((model["safe"], model["why_not"]["safe"]["place"]), (False, "made"))
        self.assertEqual(actions(model, "safe").count("round"), 2)

    def test_bounds_of_sums_in_an_unbounded_net(self):
        text = net(
            "place a = 2; place b; place made;",
            "transition go: a -> 3 * b + made; transition back: 3 * b -> a;",
        )
        sums = {"a": 2, "b": 6, "a b": 6, "a made": "+inf"}
        bounds = "".join(
            f"<property><id>{places}</id><formula><place-bound>"
            + "".join(f"<place>{place}</place>" for place in places.split())
            + "</place-bound></formula></property>"
            for places in sums
        )
        with tempfile.NamedTemporaryFile("w", suffix=".xml") as file:
            file.write(f"<property-set>{bounds}</property-set>")
            file.flush()
            model = self.model(0, "check", "-", "--properties", file.name, text=text)
        self.assertEqual({p["name"]: p["value"] for p in model["properties"]}, sums)
        self.assertEqual({p["basis"]["kind"] for p in model["properties"]}, {"coverability"})

    def test_model_error_leaves_the_classes_open(self):
        text = net("place p = 2; place q; transition t: p -> q when 1 / (1 - q) == 1;")
        model = self.model(1, *CLASSIFY, text=text)
        self.assertEqual((model["deadlock_free"], model["live"]), (None, None))

    def test_only_nets(self):
        done = self.run_tense(2, "explore", "--classify", "specs/mutex.mc")
        self.assertIn("--classify is for Petri nets", done.stderr)


if __name__ == "__main__":
    main()
