"""Reads the word tables in a package's `languages` folder."""

import tomllib
from collections import defaultdict
from functools import cache
from importlib import resources


@cache
def language_words(table: str, package: str = "gleanery.learn") -> dict[str, list[str]]:
    """One table of a package's language files, with the words of all languages together."""
    merged: dict[str, list[str]] = defaultdict(list)
    for file in sorted(resources.files(package).joinpath("languages").iterdir(), key=str):
        for group, words in tomllib.loads(file.read_text(encoding="utf-8")).get(table, {}).items():
            merged[group] += words
    return dict(merged)
