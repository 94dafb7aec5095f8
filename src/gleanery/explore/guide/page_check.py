"""The check on each crawled page: is it really a target, and does it hold anything?"""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from gleanery.explore.pages.segments import Segments, segments_of
from gleanery.explore.pages.soft_errors import SoftError, emptiness_of, may_be_empty
from gleanery.explore.pages.templates import SAME_TEMPLATE, Skeleton, Template, likenesses, skeleton_of
from gleanery.explore.state import SurveyState, text_hash
from gleanery.explore.survey.hypotheses import MIN_SHARE, SAME_RECORDS
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.scope import is_front_page
from gleanery.learn.learner import learn_recipe
from gleanery.learn.trials import found_in, run_trial, share_of
from gleanery.page import Page
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor

_SURELY_SAME = 0.8
_ADDRESS_BONUS = 0.1
_TOO_CLOSE = 0.05
_MAX_NEW_TEMPLATES = 200
_MAX_TRIALS = 20  # in one run; each costs as much as a hundred pages
_SHELL = 8  # kinds of element
_NOTICE = 120  # characters
_PLAINLY_A_LIST = 0.65
_FIRST_LOOKS = 50
_LOOK_EVERY = 50
_USUAL_SHARE = 0.75


class Expectation(Enum):
    """What a page's URL says."""

    TARGET = auto()
    PERHAPS = auto()
    """It looks like a target's, but so may others on this site."""
    NO_TARGET = auto()
    NOTHING = auto()


_EXPECTS_TARGET = {Expectation.TARGET: True, Expectation.PERHAPS: True, Expectation.NO_TARGET: False}


@dataclass
class _NewTemplate:
    skeleton: Skeleton
    holds_records: bool


class PageCheck:
    """A page of a template that the survey met has that template's verdict. Any other goes by what can be read."""

    def __init__(self, recipe: Recipe, memory: SurveyState, model: Path | None) -> None:
        self._recipe, self._extractor, self._memory, self._model = recipe, Extractor(recipe), memory, model
        known = [pair for pair in zip(memory.groups, memory.templates, strict=True) if pair[0].verdict != "empty"]
        self._templates = [Template(features) for _, features in known]
        self._groups = [group for group, _ in known]
        self._boilerplate = set(memory.chrome)
        rules = recipe.fields.items()
        self._usual = memory.found or {name: rule.confidence or 1.0 for name, rule in rules if not rule.is_blank}
        examples = [url for group in self._groups if group.is_target for url in group.examples]
        self._targets_are_in_folders = bool(examples) and not recipe.is_list and all(map(_is_in_folder, examples))
        self._new: list[_NewTemplate] = []
        self._trials = 0

    def check(self, page: Page, expectation: Expectation) -> tuple[bool, SoftError | None]:
        """Return whether it is a target, and why it is empty."""
        if self._targets_are_in_folders and is_front_page(page.url or ""):
            return False, emptiness_of(page, segments_of(page)) if may_be_empty(page) else None
        skeleton = skeleton_of(page)
        # After a redesign little is left of the known features, and what is left may resemble anything.
        known = [feature in self._memory.weights for feature in skeleton if feature >= 0]
        if not self._groups or sum(known) <= len(known) / 2:
            return self._by_content(page, skeleton, expectation, is_familiar=False)
        found = zip(likenesses(skeleton, self._templates, self._memory.weights), self._groups, strict=True)
        expected = _EXPECTS_TARGET.get(expectation)
        ranked = sorted(found, key=lambda pair: -pair[0] - _ADDRESS_BONUS * (pair[1].is_target == expected))
        likeness, group = ranked[0]
        if likeness < (SAME_TEMPLATE if group.is_target == expected else _SURELY_SAME):
            return self._by_content(page, skeleton, expectation, is_familiar=True)
        is_shared = any(its > likeness - _TOO_CLOSE and other.is_target != group.is_target for its, other in ranked)
        if is_shared and expectation is not Expectation.TARGET:
            # One template serves targets and other pages.
            needed = SAME_RECORDS + 0.15 if expected is False else 0.75 * SAME_RECORDS
            empty = self._soft_error(page, segments_of(page))
            return not empty and self._share(page) >= needed and self._may_be_new(expectation, group.is_target), empty
        if group.verdict == "other" and expected is not False and not self._recipe.is_list:
            # A section that the survey missed may borrow another's template.
            return self._by_content(page, skeleton, Expectation.NOTHING, is_familiar=True)
        is_doubtful = len(skeleton) <= _SHELL or (group.is_target and likeness < _SURELY_SAME) or may_be_empty(page)
        empty = self._soft_error(page, segments_of(page)) if is_doubtful else None
        return group.is_target and not empty, empty

    def _may_be_new(self, expectation: Expectation, is_like_targets: bool) -> bool:
        return expectation is not Expectation.NO_TARGET or (is_like_targets and self._memory.admits_layouts)

    def _by_content(
        self, page: Page, skeleton: Skeleton, expectation: Expectation, *, is_familiar: bool
    ) -> tuple[bool, SoftError | None]:
        """`is_familiar`: the page is built from the site's known parts, so there was no redesign."""
        segments = segments_of(page)
        if empty := self._soft_error(page, segments) or self._notice_on(page, segments, expectation, is_familiar):
            return False, empty
        if expectation is Expectation.TARGET:
            is_like_ours = (self._listing_share(segments) > _PLAINLY_A_LIST) == self._recipe.is_list
            return not is_familiar or is_like_ours or self._share(page) >= MIN_SHARE, None
        if expectation is not Expectation.NOTHING and not is_familiar:
            return expectation is Expectation.PERHAPS, None
        if not self._memory.admits_layouts:
            return False, None
        if not self._recipe.is_list and self._listing_share(segments) > _PLAINLY_A_LIST:
            return False, None
        needed = SAME_RECORDS if expectation is Expectation.PERHAPS else SAME_RECORDS + 0.15
        # Alone, "About us" has something like most fields. A further layout of records in folders is in one too.
        may_be_layout = not self._targets_are_in_folders or _is_in_folder(page.url or "")
        return self._share(page) >= needed or (may_be_layout and self._is_new_layout(page, skeleton, needed)), None

    def _share(self, page: Page) -> float:
        """Return how much of a usual target's values the recipe reads on the page."""
        records = self._extractor.records(page)
        return share_of(self._recipe.schema, found_in(self._recipe, records, len(records)), self._usual)

    def _is_new_layout(self, page: Page, skeleton: Skeleton, needed: float) -> bool:
        """Ask the learner, once for each template, whether other rules would read the records here."""
        for new in self._new:
            if len(new.skeleton & skeleton) >= 0.8 * len(new.skeleton | skeleton):
                return new.holds_records
        if self._trials >= _MAX_TRIALS:
            return False
        self._trials += 1
        schema = self._recipe.schema
        trial = run_trial(learn_recipe([page], schema, model=self._model, is_list=self._recipe.is_list), [page])
        holds_records = share_of(schema, trial.found, self._usual) >= needed
        self._new = [*self._new[-_MAX_NEW_TEMPLATES:], _NewTemplate(skeleton, holds_records)]
        return holds_records

    def _soft_error(self, page: Page, segments: Segments) -> SoftError | None:
        """A record may be called "Sign in", or stand only in the page's scripts."""
        reason = emptiness_of(page, segments)
        needed = MIN_SHARE if reason == "blank" else SAME_RECORDS
        return reason if reason and not (len(self._usual) > 1 and self._share(page) >= needed) else None

    def _notice_on(
        self, page: Page, segments: Segments, expectation: Expectation, is_familiar: bool
    ) -> SoftError | None:
        """Where a record should be, a few words and no field are a notice, in whatever language."""
        if expectation not in (Expectation.TARGET, Expectation.PERHAPS):
            return None
        if (reason := emptiness_of(page, segments)) and reason != "blank" and is_familiar:
            return reason
        is_bare = sum(map(len, segments.lines())) < _NOTICE and not segments.card_counts
        return (
            "blank"
            if is_bare and (is_familiar or len(segments.pieces) <= 3) and self._share(page) < MIN_SHARE
            else None
        )

    def _listing_share(self, segments: Segments) -> float:
        """Return how much of the text outside the boilerplate is cards and links."""
        pieces = [p for p in segments.pieces if p.zone != "boilerplate" and text_hash(p.text) not in self._boilerplate]
        listed = sum(len(piece.text) for piece in pieces if piece.zone == "card" or piece.href)
        return listed / (1 + sum(len(piece.text) for piece in pieces))


def _is_in_folder(url: str) -> bool:
    address = parse_url(url)
    return len(address.segments) > 1 or bool(address.parameters)


class SpotCheck:
    """For pages at targets' addresses. It learns from those that were looked at how many fields a target fills."""

    def __init__(self) -> None:
        self._targets = self._their_fields = self._passed = 0
        self._most_of_another_page = 1  # any page has a title

    def passes(self, fields: int) -> bool:
        if self._targets < _FIRST_LOOKS or fields <= self._most_of_another_page:
            return False
        self._passed += 1
        return fields >= _USUAL_SHARE * self._their_fields / self._targets and self._passed % _LOOK_EVERY > 0

    def note(self, fields: int, *, is_target: bool) -> None:
        """What a look has shown."""
        if is_target:
            self._targets += 1
            self._their_fields += fields
        else:
            self._most_of_another_page = max(self._most_of_another_page, fields)
