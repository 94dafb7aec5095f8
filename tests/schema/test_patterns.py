import pytest

from gleanery.errors import InputError
from gleanery.schema import patterns, schema_from_data
from gleanery.schema.patterns import first_match


def test_the_first_group_or_else_the_match():
    found = [first_match(pattern, "SKU 12-b") for pattern in (r"(\d+)-(\w)", r"\d+", "x", "(x)?SKU")]
    assert found == ["12", "12", "", ""]


@pytest.mark.parametrize("pattern", [r"(a|aa)+$", r"^(\w+)*\1$", r"(a+a+)+y"])
def test_a_pattern_that_backtracks_is_stopped_and_named(pattern, monkeypatch):
    monkeypatch.setattr(patterns, "_MAX_SECONDS", 0.02)
    with pytest.raises(InputError, match="takes too long") as raised:
        first_match(pattern, "a" * 5000 + "!")
    assert pattern in str(raised.value)


@pytest.mark.parametrize("pattern", ["a{100000000}", "((a{99}){99}){99}", "(" * 5000 + ")" * 5000, "("], ids=range(4))
def test_a_pattern_that_cannot_be_compiled_is_refused_with_its_schema(pattern):
    with pytest.raises(InputError, match='field "a" has a pattern'):
        schema_from_data({"name": "x", "fields": {"a": {"pattern": pattern}}})
