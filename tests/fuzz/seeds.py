"""What the seed scripts share. Each is run in the project's root, and given a folder to fill."""

import ast
import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(sys.argv[1])
LONGEST = 6000
LITERAL = r'"(?:[^"\\\n]|\\.)*"'


def keep(seed):
    if 0 < len(seed) <= LONGEST:
        (FOLDER / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def tense(*words):
    """What the command prints, whatever its verdict."""
    command = [os.environ["TENSE"], *map(str, words)]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout


def strings(*paths):
    """The strings in these C files, with their macros expanded and adjacent literals joined."""
    text = re.sub(r"(?m)^#(include|pragma).*", "", "".join(Path(p).read_text() for p in paths))
    text = subprocess.check_output(["cc", "-E", "-P", "-"], input=text, text=True)
    for run in re.findall(rf"'\\?.'|((?:{LITERAL}\s*)+)", text):
        parts = [re.sub(r"[^ -~]", "?", part) for part in re.findall(LITERAL, run)]
        yield b"".join(ast.literal_eval("b" + part) for part in parts)


def write_dictionary(paths, *shapes):
    """Each word that the reader in these C files knows, in each of the shapes."""
    lists = [text.decode() for text in strings(*paths) if re.fullmatch(rb"[\w|-]+", text)]
    words = {word for text in lists for word in text.split("|") if word}
    entries = {shape.replace("@", word) for word in words for shape in shapes}
    lines = ['"' + entry.replace('"', '\\"') + '"\n' for entry in entries if len(entry) <= 64]
    Path(f"{FOLDER}.dict").write_text("".join(sorted(lines)))
