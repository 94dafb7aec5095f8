"""The check on each crawled page: is it really a target, and does it hold anything?"""

from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import fmean

import numpy as np

from gleanery.explore.pages.score import MIN_FIT, PageEvidence, PageScore, PageScorer
from gleanery.explore.pages.segments import Zone
from gleanery.explore.pages.soft_errors import SoftError, emptiness_of, may_be_empty
from gleanery.explore.pages.templates import SAME_TEMPLATE, Skeleton, Template, likenesses, skeleton_of
from gleanery.explore.state import PageGroup, SurveyState, text_hash
from gleanery.explore.survey.verdict import GOOD_FIT, is_as_good
from gleanery.page import Page

_SURELY_SAME = 0.8
_ADDRESS_BONUS = 0.1
_TOO_CLOSE = 0.05
_PAGES_TO_JUDGE = 5
_MAX_NEW_TEMPLATES = 200
_SHELL = 8  # kinds of element
_NOTICE = 120  # characters
_PLAINLY_A_LIST = -0.3
_FIRST_LOOKS = 50
_LOOK_EVERY = 50
_USUAL_SHARE = 0.75


class Expectation(Enum):
    """What a page's address says."""

    TARGET = auto()
    PERHAPS = auto()
    """It looks like a target's, but so may others on this site."""
    NO_TARGET = auto()
    NOTHING = auto()


_EXPECTS_TARGET = {Expectation.TARGET: True, Expectation.PERHAPS: True, Expectation.NO_TARGET: False}


@dataclass
class _NewTemplate:
    skeleton: Skeleton
    expectation: Expectation
    merits: list[PageScore] = field(default_factory=list)


class PageCheck:
    """A page of a template that the survey met has that template's verdict. Only other pages are read closely."""

    def __init__(self, judge: PageScorer, memory: SurveyState) -> None:
        self._judge, self._memory = judge, memory
        known = [pair for pair in zip(memory.groups, memory.templates, strict=True) if pair[0].verdict != "empty"]
        self._templates = [Template(features) for _, features in known]
        self._groups = [group for group, _ in known]
        self._chrome = set(memory.chrome)
        self._new: list[_NewTemplate] = []

    def check(self, page: Page, expectation: Expectation) -> tuple[bool, SoftError | None]:
        """Whether it is a target, and why it is empty."""
        skeleton = skeleton_of(page)
        # After a redesign little is left of the known features, and what is left may resemble anything.
        known = [feature in self._memory.weights for feature in skeleton if feature >= 0]
        if not self._groups or sum(known) <= len(known) / 2:
            return self._check_new(page, skeleton, expectation, is_familiar=False)
        found = zip(likenesses(skeleton, self._templates, self._memory.weights), self._groups, strict=True)
        expected = _EXPECTS_TARGET.get(expectation)
        ranked = sorted(found, key=lambda pair: -pair[0] - _ADDRESS_BONUS * (pair[1].is_target == expected))
        likeness, group = ranked[0]
        if likeness < (SAME_TEMPLATE if group.is_target == expected else _SURELY_SAME):
            return self._check_new(page, skeleton, expectation, is_familiar=True)
        rivals = [other for its, other in ranked if its > likeness - _TOO_CLOSE and other.is_target != group.is_target]
        if rivals and expectation is not Expectation.TARGET:
            return self._settle(page, group, rivals[0])
        if group.verdict == "other" and expected is not False and not self._judge.wants_lists:
            # A section that the survey missed may borrow another's template.
            return self._check_new(page, skeleton, Expectation.NOTHING, is_familiar=True)
        is_doubtful = len(skeleton) <= _SHELL or (group.is_target and likeness < _SURELY_SAME) or may_be_empty(page)
        empty = self._judge.opinion(page).empty if is_doubtful else None
        return group.is_target and not empty, empty

    def _settle(self, page: Page, likelier: PageGroup, rival: PageGroup) -> tuple[bool, SoftError | None]:
        """One template serves targets and other pages, so the page goes with the group whose fit is nearer its own."""
        opinion = self._judge.opinion(page)
        fit = self._merit(opinion).fit if self._judge.can_tell(opinion) else 1.0
        is_rivals = abs(fit - rival.fit) < abs(fit - likelier.fit) and abs(likelier.fit - rival.fit) > MIN_FIT
        return (rival if is_rivals else likelier).is_target and not opinion.empty, opinion.empty

    def _check_new(
        self, page: Page, skeleton: Skeleton, expectation: Expectation, *, is_familiar: bool
    ) -> tuple[bool, SoftError | None]:
        """`is_familiar`: the page is built from the site's known parts, so there was no redesign."""
        template = self._new_template(skeleton, expectation)
        if len(template.merits) < _PAGES_TO_JUDGE or may_be_empty(page):
            opinion = self._judge.opinion(page)
            merit = self._merit(opinion)
            if empty := opinion.empty or self._notice_on(page, opinion, merit, expectation, is_familiar):
                return False, empty
            template.merits.append(merit)
        score = fmean(merit.score for merit in template.merits)
        if expectation is Expectation.TARGET:
            return not is_familiar or score > _PLAINLY_A_LIST, None
        if expectation is not Expectation.NOTHING and not is_familiar:
            return expectation is Expectation.PERHAPS, None
        if len(self._memory.held) != len(self._judge.probe.fields) or not self._memory.admits_layouts:
            return False, None
        if expectation is not Expectation.PERHAPS and fmean(merit.fit for merit in template.merits) < GOOD_FIT:
            return False, None
        held, best = (
            np.mean([merit.held for merit in template.merits], axis=0),
            np.array(self._memory.held, dtype=np.float32),
        )
        return is_as_good(held, score, best, self._memory.score, self._judge), None

    def _notice_on(
        self, page: Page, opinion: PageEvidence, merit: PageScore, expectation: Expectation, is_familiar: bool
    ) -> SoftError | None:
        """Where a record should be, a few words and no field are a notice, in whatever language."""
        if expectation not in (Expectation.TARGET, Expectation.PERHAPS):
            return None
        sketch = opinion.sketch
        if (reason := emptiness_of(page, sketch)) and reason != "blank" and is_familiar:
            return reason
        is_bare = sum(map(len, sketch.lines())) < _NOTICE and not sketch.card_counts and merit.fit < MIN_FIT
        return "blank" if is_bare and (is_familiar or len(sketch.pieces) <= 3) else None

    def _merit(self, opinion: PageEvidence) -> PageScore:
        pieces = opinion.sketch.pieces
        zones: list[Zone] = ["chrome" if text_hash(piece.text) in self._chrome else piece.zone for piece in pieces]
        return self._judge.merit(opinion, zones)

    def _new_template(self, skeleton: Skeleton, expectation: Expectation) -> _NewTemplate:
        for new in self._new:
            if new.expectation is expectation and len(new.skeleton & skeleton) >= 0.8 * len(new.skeleton | skeleton):
                return new
        self._new = [*self._new[-_MAX_NEW_TEMPLATES:], _NewTemplate(skeleton, expectation)]
        return self._new[-1]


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
