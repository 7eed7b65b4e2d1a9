#!/usr/bin/env python3
"""Files as people save them: the clean file's result, or a message that names the cause."""

import gzip
import json
import tempfile
import unicodedata
from pathlib import Path

from harness import Case, main, tense

MODEL = """// A café.
system Café {
  var x: -1..3 = 0;
  var "été chaud": bool;
  var x': bool;
  action up when x < 3 { x := x + 1; }
  action zurück when x > -1 { x := x - 1; "été chaud" := true; x' := true; }
  invariant low: x < 3;
  check été: G (x == 0 -> F x == 3);
  check EF "été chaud";
}
"""

PROGRAM = """program Abs(x: -3..3, flip: bool) {
  if x < 0 { né := 0 - x; } else { né := x; }
  assert né < 3;
  assume x != 1;
  return 4 / (né - 2);
  ensure small: result > -2;
  invariant calm: !flip;
  terminal x != 1;
}
"""

NET = """<?xml version="1.0" encoding="UTF-8"?>
<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">
  <place id="café"><initialMarking><text>2</text></initialMarking></place>
  <transition id="thé"/>
  <arc id="a" source="café" target="thé"/>
</page></net></pnml>
"""

PROPERTIES = """<?xml version="1.0" encoding="UTF-8"?>
<property-set><property><id>été</id><formula><all-paths><globally><integer-le>
  <integer-constant>1</integer-constant><tokens-count><place>café</place></tokens-count>
</integer-le></globally></all-paths></formula></property></property-set>
"""


def resaved(text):
    return {
        "CR LF": text.replace("\n", "\r\n"),
        "CR": text.replace("\n", "\r"),
        "byte-order mark": "\ufeff" + text,
        "no final newline": text.rstrip(),
        "tabs": text.replace("  ", "\t"),
        "decomposed": unicodedata.normalize("NFD", text),
    }


def declared(xml, encoding):
    return xml.replace("UTF-8", encoding).encode(encoding)


class Inputs(Case):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def check(self, name, content, *words):
        return self.model(1, "check", self.file(name, content), "-j", 1, *words)

    def refused(self, cause, *words):
        message = self.run_tense(2, *words).stderr
        self.assertIn(cause, message)
        self.assertEqual(message.count("error:"), 1, message)

    def saved(self, command, text):
        return tense(command, "-", "--json", text=text).stdout

    def replay(self, code, text, result):
        return self.model(code, "replay", "-", self.file("r.json", result), text=text)["replayed"]

    def test_models(self):
        for text in MODEL, PROGRAM:
            clean = self.check("m.mc", text)
            forms = resaved(text) | {"no-break spaces": text.replace("  ", "\xa0\xa0")}
            for form, changed in forms.items():
                with self.subTest(form):
                    found = self.check("m.mc", changed)
                    for model in clean, found:
                        (model["error"] or {}).pop("column", None)
                    self.assertEqual(found, clean)

    def test_formulas_from_slides(self):
        for formula, holds in ("□◇ x ≥ −1", True), ("◯ x’", False), ("EF “été chaud”", True):
            model = self.model(int(not holds), "check", "-", "-f", formula, text=MODEL)
            self.assertEqual([p["holds"] for p in model["properties"]], [holds])

    def test_lookalikes_get_their_cure(self):
        for formula, cure in (
            ("G（x > 0)", "'（' is a full-width character"),
            ("G x ⩽ 3", "write '<='"),
            ("x' ⟹ x'", "write '->'"),
            ("G 𝑥 > 0", "did you mean 'x'?"),
            ("G ｘ > 0", "did you mean 'x'?"),
        ):
            self.refused(cure, "check", self.file("m.mc", MODEL), "-f", formula)

    def test_other_notations_get_their_cure(self):
        for formula, cure in (
            ("x' ~> x > 0", "'G (p -> F q)'"),
            ("x' --> x > 0", "'G (p -> F q)'"),
            ("G x /= 1", "'!='"),
            ("G x =< 1", "'<='"),
            (r"\Box x'", "LaTeX"),
            ("always x'", "written 'G'"),
            ("x' until x > 0", "written 'U'"),
            ("G x mod 2 == 0", "written '%'"),
            ("G TRUE", "write 'true'"),
            ("safe: G x'", "just the formula"),
            ("LTLSPEC G x'", "just the formula"),
        ):
            self.refused(cure, "check", self.file("m.mc", MODEL), "-f", formula)
        self.file("n.pnml", NET)
        for text, cure in (
            ("-- A bit.\nsystem S {}", "a comment starts with '//'"),
            ('import "n.pnml";', "net N from"),
            ("system S { bool b; }", "'var x: bool;'"),
            ("system S { var b[2]: bool; }", "an array is written"),
            ("system S { var x: 0..1; init x == 1; }", "a variable starts as in"),
            ("kripke K { state a {p}, b {q}; }", "one 'state' for each"),
            ("kripke K { state a {!p}; }", "that are true there"),
        ):
            self.refused(cure, "check", self.file("m.mc", text))

    def test_what_is_not_a_model(self):
        for content, cause in (
            (MODEL.encode("utf-16"), "looks like UTF-16"),
            (MODEL.encode("utf-16-be"), "looks like UTF-16"),
            (MODEL.encode("utf-32"), "looks like UTF-32"),
            (MODEL.encode("latin-1"), "Latin-1"),
            (gzip.compress(MODEL.encode()), "not a text file"),
            ("", "the file is empty"),
            ("#define N 2\nbyte n;\nactive [N] proctype user() { n++ }\n", "looks like Promela"),
            ('init {\n  printf("hello")\n}\n', "looks like Promela"),
            ("-- A bit.\r\nMODULE main\r\nVAR x : boolean;\r\n", "looks like SMV"),
            ("---- MODULE Clock ----\nEXTENDS Naturals\n====\n", "looks like TLA+"),
            ('\ufeff{"format": 1}', "looks like JSON"),
            (r"{\rtf1\ansi system S {}}", "looks like rich text"),
            ("/*\nMODULE main\n*/\nsystem S { var x: bool }", "missing ';'"),
        ):
            with self.subTest(cause):
                self.refused(cause, "check", self.file("m.mc", content))
        self.refused("it is a folder", "check", self.folder)

    def test_carets_line_up(self):
        message = self.run_tense(2, "check", "-", text="system 等待e\u0301 {\t等 $ }").stderr
        self.assertEqual(
            message.splitlines()[1],
            "    1 | system 等待e\u0301 {  等 $ }",
            "a tab ends at column 16",
        )
        self.assertEqual(message.splitlines()[2].index("^"), len("    1 | ") + 19)

    def test_xml(self):
        def run(net, properties):
            files = self.file("n.pnml", net), "--properties", self.file("p.xml", properties)
            return self.model(0, "check", *files, "-j", 1)

        def forms(xml):
            encodings = "UTF-16", "UTF-32", "ISO-8859-1", "windows-1252"
            return resaved(xml) | {name: declared(xml, name) for name in encodings}

        clean = run(NET, PROPERTIES)
        self.assertEqual([(p["name"], p["holds"]) for p in clean["properties"]], [("été", False)])
        for form, net in forms(NET).items():
            self.assertEqual(run(net, PROPERTIES), clean, form)
        for form, properties in forms(PROPERTIES).items():
            self.assertEqual(run(NET, properties), clean, form)

    def test_what_is_not_xml(self):
        for content, cause in (
            (NET.encode("latin-1"), "not text in UTF-8"),
            (gzip.compress(NET.encode()), "unpack it first"),
            (MODEL, "this is not XML"),
            ("", "the file is empty"),
        ):
            self.refused(cause, "check", self.file("n.pnml", content))

    def test_saved_results(self):
        result = self.saved("check", MODEL)
        clean = self.replay(0, MODEL, result)
        self.assertEqual([piece["outcome"] for piece in clean], ["stands"] * 3)
        wide = {name: result.encode(name) for name in ("utf-16", "utf-16-be", "utf-32")}
        for form, changed in (resaved(result) | wide).items():
            self.assertEqual(self.replay(0, MODEL, changed), clean, form)
        self.assertEqual(self.replay(0, resaved(MODEL)["decomposed"], result), clean)
        for content, cause in (result.encode("latin-1"), "not UTF-8"), ("\n", "the file is empty"):
            self.refused(cause, "replay", self.file("m.mc", MODEL), self.file("r.json", content))

    def test_the_failing_inputs_of_paths(self):
        result = self.saved("paths", PROGRAM)
        self.assertEqual([p["outcome"] for p in self.replay(0, PROGRAM, result)], ["stands"] * 5)
        for old, new, problem in (
            ("né < 3", "né < 4", "no longer fails"),
            ("(né - 2)", "(né - 7)", "no longer fails"),
            ("!flip", "true", "now ends in an error"),
            ("x: -3..3", "x: -2..3", "x = -3 is no longer an input"),
            ("flip: bool", "flip: bool, y: bool", "other inputs"),
            ("small", "tiny", "gone from the model"),
        ):
            with self.subTest(new):
                pieces = self.replay(1, PROGRAM.replace(old, new), result)
                self.assertIn(problem, " ".join(p.get("problem", "") for p in pieces))
        document = json.loads(result)
        document["models"][0]["checks"][0]["input"] = [1]
        self.refused(
            "models[0].checks[0].input should be an object",
            *("replay", self.file("p.mc", PROGRAM), self.file("r.json", json.dumps(document))),
        )


if __name__ == "__main__":
    main()
