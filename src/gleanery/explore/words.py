"""What each language calls kinds of record, empty pages, and the parts of an address."""

from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.vocabulary import words_of


def word_table(table: str) -> dict[str, list[str]]:
    return language_words(table, "gleanery.explore")


def kinds_named(name: str, table: str = "records") -> list[str]:
    """The kinds of record that a schema's name stands for: `used_cars` are of the kind `car`."""
    named = {words_of(name), words_of(name)[-1:]}
    return [kind for kind, words in word_table(table).items() if not named.isdisjoint(map(words_of, words))]
