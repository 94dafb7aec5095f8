"""The manual's pages and the examples in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


class Block(NamedTuple):
    """`lead_in` is the paragraph above it."""

    language: str
    text: str
    lead_in: str

    def commands(self):
        """Each command of a console block, with the lines shown under it."""
        steps = re.split(r"^\$ ", self.text.replace("\\\n", ""), flags=re.M)[1:]
        return [(command, shown) for command, *shown in map(str.splitlines, steps)]


def blocks_in(text):
    return [
        Block(found[1], found[2], text[: found.start()].rstrip().rpartition("\n\n")[2])
        for found in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.M | re.S)
    ]


def assert_shows(output, shown):
    """The lines stand in the output in this order. `…` is any text."""
    lines = (" ".join(line.split()) for line in output.splitlines())
    for wanted in shown:
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in wanted.split("…"))
        assert any(re.fullmatch(pattern, line) for line in lines), f"{wanted!r} is not in:\n{output}"
