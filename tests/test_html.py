#!/usr/bin/env python3
"""What can be told of the --html page without a browser; tests/browser has the rest."""

import base64
import hashlib
import json
import os
import re
import tempfile
from html.parser import HTMLParser
from pathlib import Path

from harness import ROOT, Case, main

HOSTILE = "</script><b>"
HOSTILE_KRIPKE = """kripke "@" { state a; state "@<!--" {"@{{data}}"}; init a;
  a -> "@<!--" : "@&amp;";
  "@<!--" -> a; check "@<img src=x>": AG !"@{{data}}"; }""".replace("@", HOSTILE)
HOSTILE_NET = """net "@" { place "@" = 1, "__proto__"; transition "@t": "@" -> "__proto__";
  check "@p": AG "__proto__" == 0; }""".replace("@", HOSTILE)
LONG_COUNT = """system Count { var x: 0..100000;
  action up when x < 100000 { x := x + 1; }
  invariant x < 100000; }"""


class Document(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.text, self.tags = text, []
        self.feed(text)
        (self.style,) = self.contents("style")
        data, self.script = self.contents("script")
        self.data = json.loads(data)

    def handle_starttag(self, tag, attrs):
        self.tags.append({"tag": tag, "text": "", **dict(attrs)})

    def handle_data(self, data):
        if self.cdata_elem:
            self.tags[-1]["text"] += data

    def contents(self, tag):
        return [found["text"] for found in self.tags if found["tag"] == tag]


def within(part, whole):
    """Whether `whole` is `part` with more keys."""
    if isinstance(part, dict):
        return all(key in whole and within(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return len(part) == len(whole) and all(map(within, part, whole))
    return part == whole


class Html(Case):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "report.html"

    def page(self, code, *words, **options):
        self.done = self.run_tense(code, *words, "--html", self.path, **options)
        return Document(self.path.read_text(encoding="utf-8"))

    def test_the_output_is_unchanged_and_the_page_holds_the_json(self):
        for command in ("check", "explain"):
            for code, spec in ((0, "specs/mutex.mc"), (1, "specs/philosophers.mc")):
                for words in ([command, spec], [command, spec, "--json"]):
                    page = self.page(code, *words)
                    self.assertEqual(self.done.stdout, self.run_tense(code, *words).stdout)
                results = [model["result"] for model in page.data["models"]]
                self.assertTrue(within(json.loads(self.done.stdout)["models"], results), words)

    def test_the_policy_allows_only_the_pages_own_script_and_style(self):
        page = self.page(0, "check", "specs/spring.mc")
        (policy,) = [tag["content"] for tag in page.tags if "http-equiv" in tag]
        self.assertIn("default-src 'none'", policy)
        for kind, text in (("script", page.script), ("style", page.style)):
            digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
            self.assertIn(f"{kind}-src 'sha256-{digest}';", policy)
        hosts = set(re.findall(r"https?://([\w.]+)", page.text))
        self.assertEqual(hosts, {"www.w3.org"}, "only the names of XML namespaces")

    def test_shapes_name_the_parts_of_a_state(self):
        text = """system S { type C = enum { red, green }; var a: array[C] of bool;
          var b: array[2..3] of bool; var q: queue[1] of C; invariant len(q) == 0; }"""
        self.assertEqual(
            dict(self.page(0, "check", "-", text=text).data["models"][0]["shape"]["fields"]),
            {
                "a": {"element": {}, "indices": ["red", "green"]},
                "b": {"element": {}, "first": 2},
                "q": {"element": {}, "set": False},
            },
        )

    def test_names_add_no_markup(self):
        plain = [tag["tag"] for tag in self.page(0, "check", "specs/spring.mc").tags]
        for text in (HOSTILE_KRIPKE, HOSTILE_NET):
            source = self.folder / "<b>{{script}}&.mc"
            source.write_text(text)
            page = self.page(1, "check", source)
            self.assertEqual([tag["tag"] for tag in page.tags], plain)
            self.assertEqual(page.data["models"][0]["result"]["name"], HOSTILE)

    def test_nothing_of_the_machine_or_the_run_shows(self):
        first = self.page(0, "check", "specs/stdlib/mutex.mc", "-j", "1").text
        self.assertEqual(first, self.page(0, "check", "specs/stdlib/mutex.mc", "-j", "3").text)
        for private in (str(ROOT), str(self.folder), "graphviz version"):
            self.assertNotIn(private, first)

    def test_a_long_trace_keeps_its_ends(self):
        for command in ("check", "explain"):
            page = self.page(1, command, "-", text=LONG_COUNT)
            (model,) = page.data["models"]
            steps = model["result"]["properties"][0]["trace"]["steps"]
            numbers = [*range(251), *range(99_750, 100_001)]
            self.assertEqual(
                [(s["step"], s["state"]["x"]) for s in steps], [(n, n) for n in numbers]
            )
            self.assertFalse(model["graph"]["whole"])
            self.assertIn("neighbourhood of the evidence", model["graph"]["caption"])
            self.assertLess(len(page.text), 1 << 20)

    def test_a_huge_source_keeps_what_runs(self):
        page = self.page(1, "check", "-", text="// filler\r\n" * 200_000 + LONG_COUNT)
        (source,) = page.data["sources"]
        self.assertFalse(source["whole"])
        self.assertEqual(dict(source["lines"])[200_002], LONG_COUNT.split("\n")[1])
        self.assertLess(len(source["lines"]), 3100)

    def test_without_graphviz_it_says_why(self):
        bare = {**os.environ, "PATH": str(self.folder)}
        (model,) = self.page(1, "check", "specs/philosophers.mc", env=bare).data["models"]
        self.assertIn("Graphviz", model["graph"]["problem"])
        self.assertIn("Graphviz", model["net"]["problem"])
        self.assertEqual(self.done.stderr, "")

    def test_an_unfinished_run_has_a_page(self):
        endless = "system S { var x: 0..1000000000000; action a { x := x + 1; } invariant x >= 0; }"
        for budget in (["--timeout", "0.2"], ["--memory", "4M"], ["--memory", "1K"]):
            (model,) = self.page(3, "check", "-", *budget, text=endless).data["models"]
            self.assertTrue(model["result"]["cut_short"])
            self.path.unlink()

    def test_a_failure_leaves_files_alone(self):
        self.path.write_text("earlier")
        self.run_tense(2, "check", "-", "--html", self.path, text="system {")
        for target in (self.folder / "missing/report.html", self.folder, self.folder / "a.mc"):
            done = self.run_tense(2, "check", "specs/spring.mc", "--html", target)
            self.assertEqual(done.stdout, "")
            self.assertIn(str(target), done.stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["earlier"])

    def test_no_output_replaces_a_model_or_another_output(self):
        model = self.folder / "other.mc"
        model.write_text("earlier")
        check = ("check", "specs/mutex.mc", "-m", "Mutex")
        self.assertIn("a model's name", self.run_tense(2, *check, "--itf", model).stderr)
        self.run_tense(2, "simulate", *check[1:], text=f"save {model}\n")
        for option in ("--html", "--itf"):
            self.assertIn("a file's name", self.run_tense(2, *check, option, "-").stderr)
        alias = f"{self.folder}/./{self.path.name}"
        done = self.run_tense(2, *check, "--html", self.path, "--itf", alias)
        self.assertIn("both name", done.stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["earlier"])
        with self.path.open("w") as output:
            done = self.run_tense(2, *check, "--json", "--html", self.path, stdout=output)
        self.assertIn("standard output goes there", done.stderr)


if __name__ == "__main__":
    main()
