"""Keeps a site's URL patterns true during the crawl, and never overrules what a person wrote."""

import re

from gleanery.explore.guide.page_check import Expectation
from gleanery.explore.state import SurveyState
from gleanery.explore.urls.classifier import Role, UrlClassifier, learn_patterns, roles_in, with_roles
from gleanery.explore.urls.patterns import ParsedUrl, PatternSet, parse_url
from gleanery.explore.urls.shapes import form_of
from gleanery.explore.urls.traps import is_variant
from gleanery.recipe.pages import PagePatterns

_TELLING = re.compile(r"(?<![.\w])\w")  # a word or a number, which `/*` and `/*.html` lack
_FIRST_LESSON = 3.0  # surprises; each later lesson takes twice as many
_MAX_EXAMPLES = 2000


class UrlLearner:
    def __init__(self, patterns: PagePatterns, memory: SurveyState) -> None:
        self.patterns, self.classifier = patterns, UrlClassifier(patterns)
        self._memory = memory
        now, learned = roles_in(patterns), roles_in(memory.learned)
        self._written = {pattern: role for pattern, role in now.items() if learned.get(pattern) != role}
        self._deleted: dict[str, Role] = {
            pattern: role for pattern, role in learned.items() if role == "target" and pattern not in now
        }
        self._written_set, self._deleted_set = PatternSet(self._written), PatternSet(self._deleted)
        self._sampled = {parse_url(url): role for url, role in memory.roles.items()}
        self._target_forms = {form_of(address) for address, role in self._sampled.items() if role == "target"}
        self._surprises, self._next_lesson = 0.0, _FIRST_LESSON

    def ruling(self, address: ParsedUrl) -> Role | None:
        """The role that a person gave the address, by writing or deleting a pattern, or by the start URL."""
        if (found := self.classifier.match(address)) and found[0] in self._written:
            return found[1]
        if (pattern := self._written_set.match(address)) and not (found and found[1] == "target"):
            return self._written[pattern]
        if not self._memory.covers(address):
            return found[1] if found and found[1] != "target" else "other"
        return "other" if not (found and found[1] == "target") and self._deleted_set.match(address) else None

    def expectation(self, url: str) -> Expectation:
        address = parse_url(url)
        found = self.classifier.match(address)
        if role := self.ruling(address) or self._sampled.get(address):
            return Expectation.TARGET if role == "target" else Expectation.NO_TARGET
        if found and found[1] != "target":
            return Expectation.NO_TARGET
        if found and _TELLING.search(found[0]):
            return Expectation.TARGET
        return Expectation.PERHAPS if self.classifier.is_target(address) else Expectation.NOTHING

    def is_in_doubt(self, address: ParsedUrl) -> bool:
        """Targets have had addresses of this form, and no pattern tells whether this is one."""
        return form_of(address) in self._target_forms and self.classifier.match(address) is None

    def observe(self, url: str, role: Role) -> bool:
        """Note what a fetched page turned out to be. True if the patterns have changed."""
        address, examples = parse_url(url), self._memory.roles
        found = self.classifier.match(address)
        if self.classifier.is_target(address) != (role == "target"):
            surprise = 1.0
        elif not is_variant(address) and (found is None or (found[1], role) == ("other", "lead")):
            surprise = 0.2
        else:
            return False
        is_known = url in examples and (examples[url] == "target") == (role == "target")
        if is_known or (url not in examples and len(examples) >= _MAX_EXAMPLES * (0.5 + surprise / 2)):
            return False
        examples[url] = role
        self._surprises += surprise
        if self._surprises < self._next_lesson:
            return False
        self._surprises, self._next_lesson = 0.0, 2 * self._next_lesson
        return self._learn()

    def _learn(self) -> bool:
        learned = learn_patterns(
            {url: role for url, role in self._memory.roles.items() if not self.ruling(parse_url(url))}
        )
        ours = {
            pattern: role for pattern, role in roles_in(learned).items() if pattern not in self._written | self._deleted
        }
        kept = self.patterns.model_dump(include={"skip", "main_content", "own_pages"})
        patterns = with_roles(learned, ours | self._written).model_copy(update=kept)
        self._memory.learned = with_roles(PagePatterns(), ours | self._deleted)
        changed = patterns != self.patterns
        self.patterns, self.classifier = patterns, UrlClassifier(patterns)
        return changed
