"""Notices that a rule has stopped reading its field, also where it now reads something else.

A value that has changed is no sign by itself. The signs are that the old value is still on the page, that the new one
stands beside another label, or that a layout's values as a whole are unlike those that the recipe used to read.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from statistics import fmean, median

from gleanery.learn.normalise import plain_once
from gleanery.repair.compare import FieldValue, PageText, PageValues, Visit, values_in

_MANY = 5  # pages; fewer say nothing about a familiar layout as a whole
_WIDESPREAD = 0.25  # with a sign on this share of a layout's pages, the others are in doubt too
_NEW_NAMES = 0.2  # a page with this share of unknown tags and classes has a new layout
_USUAL = 0.8
TIMES_AS_LARGE = 5
_NO_NUMBER = re.compile(r"[^\d.,]+")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")

REFORMATTED = "day and month, or point and comma, have changed places"

Known = Sequence[tuple[PageText, PageValues]]
"""Pages that the recipe read well, with what it read."""


@dataclass(frozen=True)
class Drift:
    path: str
    reason: str
    visits: list[Visit]
    """Those on which the field's value is in doubt."""


class FieldProfile:
    """What a field has been like so far."""

    def __init__(self, path: str, known: Known) -> None:
        self._filled = [(page, said[path][0]) for page, said in known if path in said]
        self.values = [said for _, said in self._filled]
        self.fill_rate = len(self.values) / len(known)

    @cached_property
    def label(self) -> str | None:
        labels = Counter(label for page, said in self._filled for label in sorted(page.labels_of(said.text)))
        label, count = labels.most_common(1)[0] if labels else (None, 0)
        return label if count >= max(2, _USUAL * len(self._filled)) else None


class Baseline:
    def __init__(self, known: Known, steady: Known = ()) -> None:
        """`steady` are those of the known pages that have not changed."""
        self.still_stated = Counter(path for _, said in steady for path in said)
        self.profiles = {
            path: FieldProfile(path, known) for path in sorted({path for _, said in known for path in said})
        }
        self.known = known
        self._names = frozenset[bytes]().union(*(text.page.layout for text, _ in known))

    @cached_property
    def fixed_lines(self) -> set[str]:
        counts = Counter(line for page, _ in self.known for line in set(page.lines))
        return {line for line, count in counts.items() if count >= max(2, len(self.known) / 2)}

    def is_new_layout(self, visit: Visit) -> bool:
        names = visit.now.page.layout
        limit, new = _NEW_NAMES * len(names), names - self._names
        return len(new) > limit and (not visit.former or len(new - visit.former.page.layout) > limit)

    def is_another_page(self, visit: Visit, now: PageValues) -> bool:
        """Tell whether it gives few of its fields and shows none of its own values, as an error page does."""
        if 2 * len(now) > len(visit.before):
            return False
        varied = [
            path for path in visit.before if path not in self.profiles or _variety(self.profiles[path].values) > 0.5
        ]
        return bool(varied) and not any(map(visit.still_shows, varied))


def find_drift(read: Mapping[Visit, PageValues], baseline: Baseline, paths: Sequence[str] = ()) -> list[Drift]:
    """Return the fields whose values have drifted from the baseline.

    `read` is what the recipe makes of each page now. By default every field is looked at.
    """
    layouts: dict[bool, dict[Visit, PageValues]] = {False: {}, True: {}}
    for visit, now in read.items():
        layouts[baseline.is_new_layout(visit)][visit] = now
    return [
        drift
        for is_new, layout in layouts.items()
        for path in paths or baseline.profiles
        if layout and (drift := _Field(path, layout, baseline, is_new).drift())
    ]


class _Field:
    """One field on the pages of one layout."""

    def __init__(self, path: str, read: Mapping[Visit, PageValues], baseline: Baseline, is_new_layout: bool) -> None:
        self._path, self._read, self._baseline, self._is_new_layout = path, read, baseline, is_new_layout
        self._profile = baseline.profiles[path]
        self._enough = 1 if is_new_layout else _MANY
        self._differing = [
            visit
            for visit, now in read.items()
            if not visit.before or values_in(now, path) != values_in(visit.before, path) or path in visit.sales
        ]

    def drift(self) -> Drift | None:
        if not self._differing:
            return None
        signs = {visit: sign for visit in self._differing if (sign := self._sign_on(visit))}
        reason = Counter(signs.values()).most_common(1)[0][0] if signs else None
        if sum(sign == REFORMATTED for sign in signs.values()) > 1:  # most values look right in either format
            return Drift(self._path, REFORMATTED, self._differing)
        unread = [v for v in self._differing if self._path not in self._read[v] and not self._has_lapsed(v)]
        if reason and len(signs.keys() - unread) >= _WIDESPREAD * len(self._read):
            return Drift(self._path, reason, self._differing)
        if misreading := next(self._signs_of_misreading(), None):
            return Drift(self._path, reason or misreading, self._differing)
        if self._is_mostly_unread() or len(signs) >= _WIDESPREAD * len(self._read):
            reason = reason or "the rule finds no value of the field's type"
            return Drift(self._path, reason, list(dict.fromkeys([*signs, *unread])))
        return Drift(self._path, reason, list(signs)) if reason else None

    def _sign_on(self, visit: Visit) -> str | None:
        now, before = self._read[visit].get(self._path, []), visit.before.get(self._path, [])
        sales = visit.sales.get(self._path, {})
        reduced = [price for price in sales.values() if price]
        if _without(reduced, now) or (sales and len(before) == 1 and not reduced and now == before):
            return "the rule misses a sale, and the stored price is now a former one"
        before = [said for said in before if said not in sales]
        lost, gained = _without(before, now), _without(now, [*before, *reduced])
        if lost and 2 * len(_reformatted(lost) & {said.value for said in gained}) > len(gained):
            return REFORMATTED
        if (sales and not (lost or gained)) or (now and self._has_its_label(visit)):
            return None
        has_stayed = 2 * len(lost) >= len(before) and _as_often(lost, visit)
        if not now:
            has_stayed = has_stayed if visit.former else visit.still_shows(self._path)
            return "the rule finds nothing, though the value is still on the page" if has_stayed else None
        if has_stayed and not gained:
            return "the rule finds only some of the values"
        if has_stayed and _as_often(gained, visit):
            return "the value has changed places with another"
        if has_stayed and self._is_new_layout:
            return "the rule reads something else, though the value is still on the page"
        label = self._profile.label
        if label and label in visit.now.lines and visit.now.labels_of(now[0].text) & self._baseline.fixed_lines:
            return "the value stands beside another label"
        return None

    def _has_its_label(self, visit: Visit) -> bool:
        """Tell whether the usual label is within two lines of the value: a badge or old price may stand between."""
        label = self._profile.label
        return label is not None and label in visit.now.labels_of(self._read[visit][self._path][0].text, reach=2)

    def _should_state(self, visit: Visit) -> bool:
        return bool(visit.expected(self._path)) and not self._has_lapsed(visit)

    def _has_lapsed(self, visit: Visit) -> bool:
        """Tell whether this page alone has lost its number, as one does its price when the thing is sold out.

        Unchanged pages still state theirs, and no new line of this one has a number with the same sign or unit.
        """
        before, former = visit.before.get(self._path), visit.former
        if not (before and former) or self._path in self._read[visit] or self._is_new_layout:
            return False
        if self._baseline.still_stated[self._path] < _MANY or isinstance(before[0].value, str):
            return False
        signs = set(_NO_NUMBER.findall(plain_once(before[0].text)))
        numbered = [line for line in {*visit.now.lines} - {*former.lines} if any(map(str.isdigit, line))]
        return bool(signs) and not any(sign in line for line in numbered for sign in signs)

    def _is_mostly_unread(self) -> bool:
        old = [self._path in now for visit, now in self._read.items() if self._should_state(visit)]
        new = [self._path in now for visit, now in self._read.items() if not visit.before]
        is_expected = self._profile.fill_rate >= (0.5 if self._is_new_layout else 0.9)
        return (len(old) >= self._enough and fmean(old) < 0.5) or (
            is_expected and len(new) >= self._enough and fmean(new) < self._profile.fill_rate / 4
        )

    def _signs_of_misreading(self) -> Iterator[str]:
        path, read, profile = self._path, self._read, self._profile
        lacked = [visit for visit in read if visit.before and path not in visit.before]
        if self._is_new_layout and 2 * sum(path in read[visit] for visit in lacked) > max(2, len(lacked)):
            yield "the rule finds a value on pages that had none"
        values = [
            read[visit][path][0] for visit in self._differing if path in read[visit] and not self._has_its_label(visit)
        ]
        if min(len(values), len(profile.values)) >= _MANY:
            yield from _unlike(profile.values, values, is_one_kind=not any(visit.before for visit in read))


def _unlike(usual: list[FieldValue], values: list[FieldValue], is_one_kind: bool) -> Iterator[str]:
    """Yield each way in which the values are unlike the usual ones.

    `is_one_kind`: the pages are all new, and may well be of one dear or cheap range.
    """
    if _variety(usual) >= _USUAL and _variety(values) <= 1 / _MANY and isinstance(values[0].value, str):
        yield "every page now gives the same value"
    if isinstance(values[0].value, str) and abs(_share_of_numbers(usual) - _share_of_numbers(values)) >= _USUAL:
        yield "words and numbers have changed places"
    sizes = [[abs(float(v)) for v, _ in each if isinstance(v, int | Decimal) and v] for each in (usual, values)]
    if not is_one_kind and min(map(len, sizes)) >= _MANY:
        smaller, larger = sorted(sizes, key=median)
        if median(larger) > max(TIMES_AS_LARGE * median(smaller), *smaller):
            yield "the values are of another size altogether"


def _reformatted(values: list[FieldValue]) -> set[object]:
    """Give what these would be read as if their day and month, or their point and comma, changed places."""
    numbers = [Decimal(said.value) for said in values if said.is_number]
    dates = [said.value for said in values if isinstance(said.value, str) and _ISO_DAY.match(said.value)]
    scaled = {number * factor for number in numbers for factor in (1000, Decimal("0.001"))}
    return {*scaled, *(_ISO_DAY.sub(r"\1-\3-\2", date) for date in dates)}


def _variety(values: list[FieldValue]) -> float:
    return len({said.value for said in values}) / len(values)


def _share_of_numbers(values: list[FieldValue]) -> float:
    return fmean(2 * sum(map(str.isdigit, said.text)) >= len(said.text) for said in values)


def _without(values: list[FieldValue], others: list[FieldValue]) -> list[FieldValue]:
    known = {said.value for said in others}
    return [said for said in values if said.value not in known]


def _as_often(values: list[FieldValue], visit: Visit) -> bool:
    """Most of these stand on the page as they did before: the page has not changed them, at most moved them."""
    if (former := visit.former) is None:
        return False

    def has_stayed(text: str) -> bool:
        if not visit.now.has(text):
            return False  # as is usual, and then the former page need not be parsed
        if times := former.count(text):
            return visit.now.count(text) == times or (times == 1 and not visit.now.count(text))
        return former.has(text)

    return 2 * sum(has_stayed(said.text) for said in values) > len(values)
