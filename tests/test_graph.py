#!/usr/bin/env python3
"""tense graph: pictures are read back from their SVG, and .aut files from their lines."""

import json
import os
import random
import re
import signal
import subprocess
import tempfile
import time
import xml.etree.ElementTree as ET
from pathlib import Path
from xml.sax.saxutils import escape

from harness import PATIENCE, ROOT, TENSE, Case, main

SVG = "{http://www.w3.org/2000/svg}"
SERVER = (ROOT / "specs/tutorial/server.mc").read_text()
LOCKS = (ROOT / "specs/tutorial/locks.mc").read_text()
ENDLESS = """system Endless {
  var n: int = 0;
  var flag: bool = false;
  action up { n := n + 1; }
  action flip { flag := !flag; }
  invariant small: n < 40;
  invariant large: n < 1000;
}"""
GRID = """system Grid {
  const N = 60;
  var x: 0..N = 0;
  var y: 0..N = 0;
  action right when x < N { x := x + 1; }
  action up when y < N { y := y + 1; }
  check never: G !(x == 9 && y == 9);
}"""


def groups(element, kind):
    """From the id of each part of that class to its classes and its lines of text."""
    return {
        group.get("id"): (set(group.get("class").split()), lines(group))
        for group in element.iter(SVG + "g")
        if kind in group.get("class", "").split()
    }


def lines(group):
    return [(text.text or "").strip() for text in group.findall(SVG + "text")]


def caption(picture):
    return " ".join(lines(picture.find(SVG + "g")))


def marked(picture, mark):
    return {text[0].rstrip(" ✓?") for _, text in groups(picture, mark).values()}


class GraphCase(Case):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def draw(self, code, text, *words):
        out = self.folder / "out.svg"
        self.said = self.run_tense(code, "graph", "-", "-o", out, *words, text=text).stdout
        return ET.parse(out).getroot()


class Pictures(GraphCase):
    def test_kripke_structure(self):
        text = """kripke K { state a {p, q}; state b; state island; init a;
                  a -> b : x; a -> b : y; island -> a; }"""
        picture = self.draw(0, text)
        self.assertEqual(
            [text for _, text in groups(picture, "state").values()],
            [["a", "{p, q}"], ["b", "{}"], ["island", "{}"]],
        )
        self.assertEqual((marked(picture, "initial"), marked(picture, "dead")), ({"a"}, {"b"}))
        steps = {id: text for id, (_, text) in groups(picture, "step").items()}
        self.assertEqual(steps, {"e0-1": ["x", "y"], "e2-0": []})

    def test_markings_are_vectors(self):
        picture = self.draw(1, LOCKS, "-p", "deadlock_free")
        self.assertEqual(groups(picture, "initial")["s0"][1], ["s0", "(1,1,0,0,0,0)"])
        self.assertEqual([t[1] for _, t in groups(picture, "dead").values()], ["(0,0,1,0,1,0)"])
        self.assertIn("(a, b, p_has_a, p_has_both, q_has_b, q_has_both)", caption(picture))
        steps = [t for c, t in groups(picture, "step").values() if "evidence" in c]
        self.assertEqual(sorted(t[0][:2] for t in steps), ["1:", "2:"])

    def test_shading_agrees_with_check(self):
        chance = random.Random(6)
        formulas = ["AF p", "EG !p", "G F p", "E (F G p && F q)", "A (p U EX q)", "p && !q"]
        for round in range(12):
            text = "kripke K { prop p, q; init k0;"
            for i in range(5):
                labels = ", ".join(x for x in "pq" if chance.random() < 0.5)
                text += f"state k{i} {{{labels}}};" if labels else f"state k{i};"
                for action in "ab":
                    if chance.random() < 0.8 or not i:
                        text += f"k{i} -> k{chance.randrange(5)} : {action};"
            text += ["}", "fair weak a; }", "fair strong b; }"][round % 3]
            formula = formulas[round // 2]
            asked = [word for i in range(5) for word in ("-f", f"k{i} |= {formula}")]
            done = subprocess.run(
                [TENSE, "check", "-", "--json", *asked], input=text, text=True, capture_output=True
            )
            verdicts = json.loads(done.stdout)["models"][0]["properties"]
            expected = {f"k{i}" for i in range(5) if verdicts[i]["holds"]}
            self.assertEqual(marked(self.draw(0, text, "-f", formula), "holds"), expected, text)

    def test_shading_is_fair(self):
        text = "kripke K { state a; state b {p}; init a; a -> a : stay; a -> b : go; b -> b; %s }"
        for fairness, holds in [
            ("", {"b"}),
            ("fair weak go;", {"a", "b"}),
            ("fair p;", {"a", "b"}),
        ]:
            self.assertEqual(marked(self.draw(0, text % fairness, "-f", "AF p"), "holds"), holds)

    def test_a_loop_and_its_branch(self):
        picture = self.draw(0, SERVER, "-p", "in_ctl", "-f", "AG up")
        steps = groups(picture, "step")
        self.assertEqual(steps["e0-0"][1], ["1 ↻: serve"])
        self.assertEqual(steps["e0-1"][1], ["a1: patch"])
        self.assertNotIn("evidence", steps["e1-2"][0])
        self.assertIn("AG up is false", caption(picture))
        self.assertEqual(marked(picture, "holds"), {"patched"})
        self.assertIn("no single path", caption(self.draw(0, SERVER, "-p", "in_ltl")))

    def test_a_dead_state_repeats_in_evidence(self):
        text = "kripke K { prop p; state a; state b; init a; a -> b; check c: F p; }"
        self.assertIn("loop", groups(self.draw(1, text, "-p", "c"), "repeat")["e1-1"][0])

    def test_tree(self):
        picture = self.draw(0, SERVER, "--tree", 3, "-p", "in_ctl")
        names = [text[0] for _, text in groups(picture, "state").values()]
        self.assertEqual([names.count(x) for x in ("fresh", "rebooting", "patched")], [4, 3, 3])
        self.assertEqual(len(groups(picture, "loop")), 3)
        done = self.run_tense(2, "graph", "-", "--tree", 30, text=GRID)
        self.assertIn("--tree 7 fits", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_neighbourhoods_of_an_infinite_model(self):
        picture = self.draw(0, ENDLESS)
        for words in (caption(picture), self.said):
            self.assertIn("neighbourhood of the initial states", words)
        picture = self.draw(1, ENDLESS, "-p", "small", "-f", "EF n == 70")
        self.assertIn("neighbourhood of the evidence", self.said)
        self.assertIn(["40: up"], [text for _, text in groups(picture, "step").values()])
        self.assertEqual(groups(picture, "holds"), groups(picture, "state"))
        self.assertEqual(marked(picture, "initial"), {"s0"})

    def test_a_neighbourhood_names_its_states_as_explain_does(self):
        text = """system S { var x: 0..24; var y: 0..24; invariant far: x + y < 40;
                  action right when x < 24 { x := x + 1; }
                  action up when y < 24 { y := y + 1; } }"""
        listed = {s["name"]: s["state"] for s in self.model(1, "explain", "-", text=text)["graph"]}
        drawn = groups(self.draw(1, text, "-p", "far"), "state")
        self.assertTrue(40 < len(drawn) < len(listed))
        for _, (name, x, y, *_) in drawn.values():
            self.assertEqual([x, y], [f"{key} = {value}" for key, value in listed[name].items()])

    def test_long_evidence_shows_its_ends(self):
        picture = self.draw(1, ENDLESS, "-p", "large", "--states", 10)
        steps = [text for _, text in groups(picture, "step").values()]
        self.assertIn(["1: up"], steps)
        self.assertIn(["1000: up"], steps)
        self.assertIn("not drawn", caption(picture))

    def test_shading_looks_beyond_the_picture(self):
        picture = self.draw(0, GRID, "-D", "N=200", "-f", "EF (x == 1 && y == N)")
        for classes, text in groups(picture, "state").values():
            self.assertEqual("holds" in classes, text[1] in ("x = 0", "x = 1"))

    def test_what_is_undecided_is_not_shaded(self):
        picture = self.draw(3, ENDLESS, "-f", "AG n != 1", "--memory", "40M")
        self.assertEqual(groups(picture, "holds"), {})
        for classes, text in groups(picture, "state").values():
            self.assertEqual("unknown" in classes, text[1] not in ("n = 0", "n = 1"))
        self.assertIn("undecided", self.said)

    def test_model_error(self):
        text = "system S { var x: 0..2 = 0; action up { x := x + 1; } check c: G F x == 0; }"
        self.assertEqual(marked(self.draw(1, text), "failing"), {"s2"})
        self.assertIn("model error", caption(self.draw(1, text, "-p", "c")))

    def test_net(self):
        text = """net N { place a = 2, b = 7; place c capacity 3; place d = 0;
          transition t: a + a -> c when d == 0 && b >= 4 && a + b != c reset b; }"""
        picture = self.draw(0, text, "--net")
        self.assertEqual(
            [t for _, t in groups(picture, "place").values()], [["●●"], ["7"], [""], [""]]
        )
        self.assertEqual(groups(picture, "name")["name2"][1], ["c", "capacity 3"])
        for kind, weight in dict(
            input=["2"], output=[], read=["4"], inhibitor=[], reset=[]
        ).items():
            self.assertEqual([t for _, t in groups(picture, kind).values()], [weight], kind)
        self.assertEqual(groups(picture, "transition")["t0"][1], ["t", "when a + b != c"])

    def test_what_never_changes_goes_to_the_caption(self):
        text = "system S { var a: array[0..12] of 0..1; action up { a[5] := 1; } }"
        picture = self.draw(0, text)
        self.assertEqual(groups(picture, "state")["s1"][1], ["s1", "a[5] = 1"])
        self.assertIn("a[4] = 0, a[6] = 0", caption(picture))

    def test_a_long_guard_is_cut(self):
        text = "net N { place p; transition t: -> p when forall i in 1..20: p != i; }"
        lines = groups(self.draw(0, text, "--net"), "transition")["t0"][1]
        self.assertEqual(lines[8:], ["when p != 8", "and 12 more"])

    def test_guards_become_the_arcs_that_mean_the_same(self):
        for guard, read, inhibitor in [
            ("p", 1, None), ("!p", None, 1), ("p > 2", 3, None), ("p >= 2", 2, None),
            ("p < 2", None, 2), ("p <= 2", None, 3), ("p == 2", 2, 3), ("p != 2", None, None),
        ]:  # fmt: skip
            text = f"net N {{ place p; transition t: -> p when {guard}; }}"
            picture = self.draw(0, text, "--net")
            for kind, weight in (("read", read), ("inhibitor", inhibitor)):
                found = [int(t[0]) if t else 1 for _, t in groups(picture, kind).values()]
                self.assertEqual(found, [weight] if weight else [], guard)

    def test_text_stays_text(self):
        names = [
            '<b>"x"</b>',
            "\\N \\G \\l\\",
            "&amp; &#65; ]]>",
            "состояние 状態 حالة",
            "a -- b };",
        ]
        quoted = ['"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"' for name in names]
        text = "".join(f'state {q}; {q} -> {q} : {q[:-1]}!";' for q in quoted)
        text = f"kripke K {{ {text} init {quoted[0]}; }}"
        picture = self.draw(0, text, "-f", quoted[1])
        self.assertEqual(marked(picture, "state"), set(names))
        steps = [text for _, text in groups(picture, "step").values()]
        self.assertEqual(steps, [[q[:-1] + '!"'] for q in quoted])
        self.assertIn(quoted[1], caption(picture))
        places = "".join(f'<place id="{escape(name, {chr(34): "&quot;"})}"/>' for name in names[:3])
        source = self.folder / "net.pnml"
        source.write_text(f'<pnml><net id="n">{places}<place id="a&#10;b"/></net></pnml>')
        self.run_tense(0, "graph", source, "--net", "-o", self.folder / "net.svg")
        drawn = groups(ET.parse(self.folder / "net.svg").getroot(), "name")
        self.assertEqual([text[0] for _, text in drawn.values()], [*names[:3], "a␊b"])

    def test_threads_change_nothing(self):
        words = ("graph", "-", "-p", "never", "-f", "AF x == y")
        one, many = (self.run_tense(1, *words, "-j", n, text=GRID) for n in (1, 4))
        self.assertEqual(one.stdout, many.stdout)
        self.assertTrue(one.stdout.startswith("digraph"))
        self.assertIn("neighbourhood", one.stderr)

    def test_arrows_in_dot_point_the_way_of_the_step(self):
        arrows = re.findall(r"(\w+) -> (\w+)", self.run_tense(0, "graph", "-", text=LOCKS).stdout)
        self.assertEqual([tail for tail, head in arrows if head == "n0"], ["i0", "n3", "n5"])

    def test_formats(self):
        for name, start in [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.dot", b"digraph")]:
            model = self.model(0, "graph", "-", "-o", self.folder / name, text=SERVER)
            self.assertEqual(
                (model["states"], model["transitions"], model["complete"]), (3, 4, True)
            )
            self.assertTrue((self.folder / name).read_bytes().startswith(start))

    def test_usage(self):
        for words, cause in [
            (["-f", "up", "-f", "!up"], "one formula"),
            (["-p", "in_ltl", "-p", "in_ctl"], "one property"),
            (["-f", "fresh |= up"], "no subject"),
            (["-f", "up", "-o", self.folder / "a.aut"], "for a picture of states"),
            (["--net", "-o", self.folder / "a.aut"], "leave out --net"),
        ]:
            self.assertIn(cause, self.run_tense(2, "graph", "-", *words, text=SERVER).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])


class Graphviz(GraphCase):
    """With a stand-in for `dot`. An earlier picture must survive each failure."""

    def setUp(self):
        super().setUp()
        self.out = self.folder / "out.svg"
        self.out.write_text("earlier")
        self.words = ("graph", ROOT / "specs/tutorial/server.mc", "-o", self.out)
        self.env = {**os.environ, "PATH": str(self.folder)}

    def tearDown(self):
        self.assertEqual(self.out.read_text(), "earlier")
        self.assertLessEqual({p.name for p in self.folder.iterdir()}, {"out.svg", "dot", "began"})

    def stand_in(self, script):
        (self.folder / "dot").write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / "dot").chmod(0o755)

    def test_missing(self):
        self.assertIn("not installed", self.run_tense(2, *self.words, env=self.env).stderr)

    def test_failing(self):
        self.stand_in("echo half; echo 'out of ink' >&2; exit 1")
        self.assertIn("failed: out of ink", self.run_tense(2, *self.words, env=self.env).stderr)

    def test_time_budget(self):
        self.stand_in("exec /bin/sleep 1000")
        done = self.run_tense(3, *self.words, "--timeout", 0.3, env=self.env)
        self.assertIn("the time ran out", done.stdout + done.stderr)

    def test_interrupt(self):
        began = self.folder / "began"
        self.stand_in(f": > '{began}'; exec /bin/sleep 1000")
        with subprocess.Popen([TENSE, *self.words], env=self.env, stderr=subprocess.PIPE) as run:
            while not began.exists() and run.poll() is None:
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
            self.assertIn(b"interrupted", run.communicate(timeout=PATIENCE)[1])
        self.assertEqual(run.returncode, 3)


class Aldebaran(GraphCase):
    def export(self, code, text, *words):
        out = self.folder / "out.aut"
        self.done = self.run_tense(code, "graph", "-", "-o", out, *words, text=text)
        return out.read_text().splitlines() if out.exists() else None

    def test_several_initial_states(self):
        text = """kripke K { state a; state b; state c; init a, b;
                  a -> c : "x y"; b -> a; a -> a : step; }"""
        expected = ["des (0, 5, 4)", '(0, "init", 1)', '(0, "init", 2)']
        expected += ["(1, \"'x y'\", 3)", '(1, "step", 1)', '(2, "step_", 1)']
        self.assertEqual(self.export(0, text), expected)
        self.assertIn("state 0 is added", self.done.stdout)

    def test_whole_graph_for_any_threads(self):
        rows = self.export(0, GRID, "-D", "N=200", "-j", 4)
        self.assertEqual(rows[0], f"des (0, {2 * 200 * 201}, {201 * 201})")
        self.assertEqual(len(set(rows)) - 1, 2 * 200 * 201)
        self.assertEqual(rows, self.export(0, GRID, "-D", "N=200", "-j", 1))

    def test_numbers_are_those_of_the_picture(self):
        edges = {re.sub(r'\((\d+), ".*", (\d+)\)', r"e\1-\2", x) for x in self.export(0, LOCKS)[1:]}
        self.assertEqual(edges, set(groups(self.draw(0, LOCKS), "step")))

    def test_no_part_of_a_graph_is_written(self):
        self.assertIsNone(self.export(2, "net N { place p; transition t: -> p; }"))
        self.assertIn("unbounded", self.done.stderr)
        self.assertIsNone(self.export(1, "system S { var x: 0..2 = 0; action up { x := x + 1; } }"))
        self.assertIsNone(self.export(3, ENDLESS, "--memory", "20M"))


if __name__ == "__main__":
    main()
