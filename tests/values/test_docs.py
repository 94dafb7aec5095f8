import re
from pathlib import Path

from gleanery.values import json, parse
from gleanery.values.glossary import tables

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "values.md").read_text(encoding="utf-8")


def test_the_manuals_examples_are_true():
    examples = re.findall(r"^\| `(\w+)` \| `([^`]+)` \| `([^`]+)` \|$", MANUAL, re.M)
    assert len(examples) > 10
    assert [json.dumps(parse(type, text)) for type, text, _ in examples] == [value for *_, value in examples]


def test_the_manual_names_every_key_of_the_language_tables():
    keys = (DOCS / "languages.md").read_text(encoding="utf-8")
    assert [key for table in tables().values() for key in table if not re.search(f"`{key}[`.]", keys)] == []
