#!/usr/bin/env python3
"""The source against the rules of docs/architecture.md."""

import re
from collections import defaultdict

from harness import ROOT, Case, main

SOURCE = ROOT / "src"
FILES = {path.relative_to(SOURCE): path.read_text() for path in SOURCE.rglob("*.[ch]")}


def folders_in_order():
    table = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`[^|]*)\|", table, re.MULTILINE)
    return [name for cell in cells for name in re.findall(r"`(\w+)`", cell)]


class Layout(Case):
    def test_the_table_has_every_folder(self):
        self.assertCountEqual(folders_in_order(), {path.parts[0] for path in FILES})

    def test_includes_point_one_way(self):
        rank = {name: i for i, name in enumerate(folders_in_order())}
        backwards = [
            f"{path} includes {folder}/"
            for path, text in FILES.items()
            for folder in re.findall(r'^#include "(\w+)/', text, re.MULTILINE)
            if rank.get(folder, -1) > rank[path.parts[0]]
        ]
        self.assertEqual(backwards, [])

    def test_a_type_in_a_header_has_a_name_of_its_own(self):
        homes = defaultdict(list)
        for path, text in FILES.items():
            if path.suffix == ".h":
                for name in re.findall(r"^(?:typedef .*)?\} (\w+);", text, re.MULTILINE):
                    homes[name].append(str(path))
        self.assertEqual({name: paths for name, paths in homes.items() if len(paths) > 1}, {})

    def test_a_header_opens_with_its_job(self):
        silent = [p for p, text in FILES.items() if p.suffix == ".h" and text[:3] != "// "]
        self.assertEqual(silent, [])


if __name__ == "__main__":
    main()
