"""What each language calls kinds of record, empty pages, and the parts of an address."""

import tomllib
from collections import defaultdict
from functools import cache
from importlib import resources


@cache
def word_table(table: str) -> dict[str, list[str]]:
    """One table of the language files, with the words of all languages together."""
    merged: dict[str, list[str]] = defaultdict(list)
    for file in sorted(resources.files("gleanery.explore").joinpath("languages").iterdir(), key=str):
        for group, words in tomllib.loads(file.read_text(encoding="utf-8")).get(table, {}).items():
            merged[group] += words
    return dict(merged)
