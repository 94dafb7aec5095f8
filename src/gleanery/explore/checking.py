"""The check on each crawled page: is it really a target, and does it hold anything?"""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from gleanery.explore.emptiness import Emptiness, may_be_empty
from gleanery.explore.judging import Judge, Merit
from gleanery.explore.memory import Memory
from gleanery.explore.templates import SAME_TEMPLATE, Skeleton, Template, likenesses, skeleton_of
from gleanery.explore.verdict import is_as_good
from gleanery.page import Page

_SURELY_SAME = 0.8
_ADDRESS_BONUS = 0.1
_PAGES_TO_JUDGE = 5
_MOST_NEW_TEMPLATES = 200


@dataclass
class _NewTemplate:
    skeleton: Skeleton
    at_target_address: bool
    merits: list[Merit]


class PageCheck:
    """A page of a template that the survey met has that template's verdict. Only other pages are read closely."""

    def __init__(self, judge: Judge, memory: Memory) -> None:
        self._judge, self._memory = judge, memory
        known = [pair for pair in zip(memory.groups, memory.templates, strict=True) if pair[0].verdict != "empty"]
        self._templates = [Template(features) for _, features in known]
        self._are_targets = [group.verdict == "target" for group, _ in known]
        self._new: list[_NewTemplate] = []

    def check(self, page: Page, at_target_address: bool | None) -> tuple[bool, Emptiness | None]:
        """Whether it is a target, and why it is empty. `at_target_address` is None where no pattern tells."""
        skeleton = skeleton_of(page)
        found = likenesses(skeleton, self._templates, self._memory.weights)
        likeness, is_target = max(
            zip(found, self._are_targets, strict=True),
            key=lambda pair: pair[0] + _ADDRESS_BONUS * (pair[1] == at_target_address),
            default=(0.0, False),
        )
        # After a redesign little is left of the known features, and what is left may resemble anything.
        familiar = sum(feature in self._memory.weights for feature in skeleton) > len(skeleton) / 2
        is_known = familiar and likeness >= (SAME_TEMPLATE if at_target_address in (is_target, None) else _SURELY_SAME)
        if is_known and likeness >= _SURELY_SAME and not may_be_empty(page):
            return is_target, None
        if not is_known and not at_target_address and (new := self._new_template(skeleton, False)):
            if len(new.merits) >= _PAGES_TO_JUDGE and not may_be_empty(page):
                return self._holds_records(new), None
        opinion = self._judge.opinion(page)
        if opinion.empty or is_known:
            return is_target and not opinion.empty, opinion.empty
        if at_target_address:
            return True, None
        new = self._new_template(skeleton, False) or _NewTemplate(skeleton, False, [])
        if not new.merits and len(self._new) < _MOST_NEW_TEMPLATES:
            self._new.append(new)
        new.merits.append(self._judge.merit(opinion))
        return at_target_address is None and self._holds_records(new), None

    def _new_template(self, skeleton: Skeleton, at_target_address: bool) -> _NewTemplate | None:
        return next(
            (new for new in self._new if len(new.skeleton & skeleton) >= 0.8 * len(new.skeleton | skeleton)), None
        )

    def _holds_records(self, template: _NewTemplate) -> bool:
        if len(self._memory.held) != len(self._judge.probe.fields):
            return False
        held = np.mean([merit.held for merit in template.merits], axis=0)
        score = fmean(merit.score for merit in template.merits)
        return is_as_good(held, score, np.array(self._memory.held, dtype=np.float32), self._memory.score, self._judge)
