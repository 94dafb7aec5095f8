"""What an XPath step can hold on to: the ids, classes and attributes that a sample shows to be steady."""

import re
from collections import Counter
from collections.abc import Sequence

from gleanery.heap import learning_cache

NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy")

_PLAIN = re.compile(r"[^\W\d][\w:/.-]*")
_BUILD_SUFFIX = re.compile(r"([A-Za-z][A-Za-z_-]{2,}?(?:_+|-(?=sc-)))(?:sc-[\w-]+|(?=[\w-]*[A-Z\d])[\w-]{5,6})")
_CAMEL_WORDS = re.compile(r"(?:[A-Z]?[a-z]*[aeiouy][a-z]+|[A-Z][a-z]*[aeiouy][a-z]*)+")
_GENERATED_PREFIX = re.compile(r"(?:sc|css|jsx|svelte|emotion)-")
# The state of one element on one page says nothing of its place.
_STATES = re.compile(r"(?:is|has)-.*|active|selected|current|odd|even|first|last|open|clearfix|ng-.*")


def _looks_generated(name: str) -> bool:
    if any(map(str.isdigit, name)) or _GENERATED_PREFIX.match(name):
        return True
    return name.isascii() and name.isalpha() and 4 <= len(name) <= 8 and not name.islower() and not _is_words(name)


def _is_words(name: str) -> bool:
    return _CAMEL_WORDS.fullmatch(name) is not None and all(len(word) > 2 for word in re.findall("[A-Z]?[a-z]+", name))


@learning_cache(50_000)
def steps_for(tag: str, classes: str | None, *attributes: str | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The steps that select such an element, best first: those by steady names, and those by generated ones.

    `attributes` are the values of `id` and of the NAMING_ATTRIBUTES.
    """
    steady: list[str] = []
    generated: list[str] = []
    for name, value in zip(("id", *NAMING_ATTRIBUTES), attributes, strict=True):
        if value and _PLAIN.fullmatch(value):
            (generated if _looks_generated(value) else steady).append(f"{tag}[@{name}='{value}']")
    for name in dict.fromkeys((classes or "").split()):
        if not _PLAIN.fullmatch(name) or _STATES.fullmatch(name):
            continue
        built = _BUILD_SUFFIX.fullmatch(name)
        if built and not _is_words(name[built.end(1) :]):
            steady.append(f"{tag}[has-class('{built[1]}*')]")
        else:
            (generated if _looks_generated(name) else steady).append(f"{tag}[has-class('{name}')]")
    return tuple(dict.fromkeys(steady)), tuple(generated)


class Anchors:
    """How each step is spread over the sample."""

    def __init__(self, counts: Sequence[Counter[str]]) -> None:
        self._size = len(counts)
        self._pages: Counter[str] = Counter()
        self._most: Counter[str] = Counter()
        for on_page in counts:
            self._pages.update(on_page.keys())
            self._most |= on_page
        self._chosen: dict[tuple[tuple[str, ...], tuple[str, ...]], str | None] = {}

    def is_unique(self, step: str) -> bool:
        """No page has two such elements."""
        return self._most[step] == 1

    def choose(self, steps: tuple[tuple[str, ...], tuple[str, ...]]) -> str | None:
        """Of the steps that the most pages share, the one that selects the least."""
        if steps not in self._chosen:
            steady, generated = steps
            usable = [step for step in steady if "[@id=" not in step or self._pages[step] >= min(2, self._size)]
            usable = usable or [step for step in generated if self._pages[step] >= max(2, self._size / 2)]
            widest = max((self._pages[step] for step in usable), default=0)
            shared = [step for step in usable if self._pages[step] >= 0.8 * widest]
            self._chosen[steps] = min(shared, key=self._most.__getitem__, default=None)
        return self._chosen[steps]
