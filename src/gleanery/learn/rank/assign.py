"""Gives each field its columns, all fields together, or none where no column is likely enough."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from gleanery.learn.align.outline import RUN
from gleanery.learn.columns import CellSource, Robustness
from gleanery.learn.meaning.types import likely_type
from gleanery.learn.normalise import comparable
from gleanery.learn.rank.boundaries import refined
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.overlaps import without_others_values
from gleanery.learn.rank.rank import Ranking
from gleanery.learn.rank.stand_ins import without_stand_ins
from gleanery.schema import Field
from gleanery.values.absence import is_withheld

MIN_CONFIDENCE = 0.24  # on sites that it has not seen, the ranker understates its low confidences
_MIN_FOR_FURTHER, _MIN_IF_PROVEN = 0.35, 0.05  # a page that lacks the first column often lacks the value
_SHARE_OF_BEST = 0.7  # a column that is on more pages may be this much less likely, and still come first
_DOUBT_FOR_FEW = 0.3
_NAMED = 0.6
_FOR_NO_SECOND = 0.3
_NUMERIC = {"integer", "number"}
_MEASURES = {"money", "area"}
_MAX_LAYOUTS = 5
_PAGES_AS_PROOF = 3


def assign(rankings: Sequence[Ranking], least_confidence: float = MIN_CONFIDENCE) -> dict[str, list[Candidate]]:
    """For each field, the columns to try in turn. The field with the best claim chooses first."""
    chosen: dict[str, list[Candidate]] = {}
    taken: list[tuple[Field, Candidate]] = []
    # A date holds a year, so it must have chosen before a year is sought.
    late = "year" if any(ranking.field.type == "date" for ranking in rankings) else None
    for ranking in sorted(rankings, key=lambda each: (each.field.type != late, _claim(each)), reverse=True):
        field = ranking.field
        free = without_stand_ins(
            [c for c in ranking.candidates if c.is_shown or not _is_taken(field, c, taken)], MIN_CONFIDENCE
        )
        # A long text of each page's own needs half as much: on a bare page, little else speaks for it.
        likely = [c for c in free if c.is_shown or c.confidence >= least_confidence / (1 + c["prose_is_due"])]
        layouts = _layouts(likely, [c for c in free if c in likely or _is_proven(c, likely[0])]) if likely else []
        layouts = _without_borrowed(layouts, [other for other in rankings if other is not ranking])
        chosen[field.name] = [way for layout in layouts for way in refined(field, layout, free)]
        taken += [(field, candidate) for candidate in _where_used(chosen[field.name])]
    return {ranking.field.name: without_others_values(ranking, chosen) for ranking in rankings}


def _where_used(layouts: list[Candidate]) -> Iterator[Candidate]:
    """Yield each with only the pages that those before it leave empty. Elsewhere its place is free for other fields."""
    covered: set[int] = set()
    for layout in layouts:
        yield replace(layout, found={at: values for at, values in layout.found.items() if at not in covered})
        covered |= layout.found.keys()


def _without_borrowed(layouts: list[Candidate], others: Sequence[Ranking]) -> list[Candidate]:
    """Leave out a further column that fills the gaps with another field's value, by its label or by likelihood."""
    firsts = [candidate for other in others for candidate in other.candidates[:1] if candidate.confidence >= _NAMED]

    def is_borrowed(used: Candidate) -> bool:
        better = (theirs for theirs in firsts if theirs.is_labelled or theirs.confidence > used.confidence)
        return not (used.is_labelled or used.is_shown) and any(
            used.agreement(theirs) == 1 and _same_place(used, theirs) for theirs in better
        )

    pairs = zip(layouts, _where_used(layouts), strict=True)
    return [layout for layout, used in pairs if layout is layouts[0] or not is_borrowed(used)]


def _claim(ranking: Ranking) -> float:
    """Of two fields that want one column, the one that has no good second choice needs it more."""
    best = next(iter(ranking.candidates), None)
    if not best:
        return 0
    second = next((other.confidence for other in ranking.candidates if _is_apart(other, best)), 0)
    naming = max(best["agreeing_naming"], best["names_the_record"])
    return best.confidence + 0.2 * naming + _FOR_NO_SECOND * (best.confidence - second)


def _is_apart(one: Candidate, other: Candidate) -> bool:
    """Whether neither's text is a part of the other's."""
    if not (shared := one.found.keys() & other.found.keys()):
        return False
    short, long = sorted((each.column.cells[min(shared)][0].text for each in (one, other)), key=len)
    return short not in long


def _is_taken(field: Field, candidate: Candidate, taken: Iterable[tuple[Field, Candidate]]) -> bool:
    """Fields of different types may read one text, as an address and a title do. So may two that each have a label."""
    if not candidate.is_labelled and any(_reads_their_cell(field, candidate, *pair) for pair in taken):
        return True
    is_anothers = (
        not (candidate.is_labelled or (field.months_of and candidate["naming"] >= _NAMED))
        and field.type not in _NUMERIC
    )
    return any(
        (
            field.type == other.type
            or {field.type, other.type} == _NUMERIC
            or ((field.type, other.type) == ("text", "address") and candidate["sort_clash"] > 0.5)
        )
        and candidate.agreement(theirs) == 1
        # An amount that is counted in months often equals the rent, or another such amount.
        and (
            (is_anothers and not other.months_of) or (_same_place(candidate, theirs) and _same_text(candidate, theirs))
        )
        for other, theirs in taken
    )


def _reads_their_cell(field: Field, candidate: Candidate, other: Field, theirs: Candidate) -> bool:
    """Whether it reads another field's very cell: on any page for an old price or a year, on most for the rest."""
    is_any_page = (field.type, other.type) in (("money", "money"), ("year", "date"))
    is_their_value = likely_type(field) == "text" and other.type in _MEASURES and candidate["other_type"] > _NAMED
    is_count = {field.type, other.type} <= {*_NUMERIC, "year"}
    if not (is_any_page or is_their_value or is_count) or not _same_text(candidate, theirs):
        return False
    shared = candidate.found.keys() & theirs.found.keys()
    same = sum(candidate.column.cells[at][0] is theirs.column.cells[at][0] for at in shared)
    return same > 0 if is_any_page else 2 * same > len(candidate.found)


def _same_text(one: Candidate, other: Candidate) -> bool:
    """Two parts of one cell may be equal by chance."""
    mine, theirs = one.column.locators[0], other.column.locators[0]
    return mine.position == theirs.position and (not (mine.side and theirs.side) or mine.label == theirs.label)


def _layouts(likely: list[Candidate], candidates: list[Candidate]) -> list[Candidate]:
    """The column that is expected to be right on the most pages, then others for the pages that it leaves empty."""
    given = {c: _stated_by(c) for c in candidates}
    belief: dict[int, dict[object, float]] = defaultdict(dict)
    for candidate in reversed(candidates):
        for at, value in given[candidate].items():
            belief[at][value] = candidate.confidence

    def gain(candidate: Candidate, bar: float) -> float:
        """Less what is lost where a likelier column gives something else."""
        return sum(
            (belief[at][value] + candidate.confidence) / 2 - bar - (max(belief[at].values()) - belief[at][value])
            for at, value in given[candidate].items()
            if at not in covered
        )

    covered: set[int] = set()
    leading = [candidate for candidate in likely if candidate.is_shown] or likely
    bar = _SHARE_OF_BEST * max(map(_doubted_for_few_pages, leading))
    chosen = [_sturdiest(max(leading, key=lambda candidate: gain(candidate, bar)), leading)]
    bars = {c: _MIN_IF_PROVEN if _is_proven(c, chosen[0]) else _MIN_FOR_FURTHER for c in candidates}
    rivals = [c for c in candidates if c.agreement(chosen[0], if_apart=1) < 0.5 and len(c.found) > _PAGES_AS_PROOF]
    unrelated = {c for c in candidates if c["naming"] < _NAMED and any(_is_part_of(c, rival) for rival in rivals)}
    while len(chosen) < _MAX_LAYOUTS:
        covered.update(chosen[-1].found, _stated_by(chosen[-1]))
        fitting = [c for c in candidates if all(_may_back_up(c, other) for other in chosen) and c not in unrelated]
        best = max(fitting, key=lambda candidate: gain(candidate, bars[candidate]), default=None)
        if best is None or gain(best, bars[best]) <= 0:
            break
        chosen.append(_sturdiest(best, fitting))
    return chosen


def _doubted_for_few_pages(candidate: Candidate) -> float:
    """Without the field's own label, to be sure on one page is a small reason to pass over columns that serve many."""
    rarity = (1 - candidate["yield"]) / len(candidate.found) * (1 - candidate["exact_label"])
    return candidate.confidence * (1 - _DOUBT_FOR_FEW * rarity)


def _stated_by(candidate: Candidate) -> dict[int, tuple[object, ...]]:
    """Its values by page. Embedded data must have a price, so it says 0 where the page shows none."""
    values = {at: tuple(map(comparable, found)) for at, found in candidate.found.items()}
    is_filler = candidate["is_money"] and candidate.is_embedded and not candidate.is_shown
    stated = {at: value for at, value in values.items() if not (is_filler and value == (0,))}
    withheld = (at for at, cells in candidate.column.cells.items() if is_withheld(cells[0].text))
    return dict.fromkeys(withheld, ()) | stated


def _is_part_of(narrow: Candidate, wide: Candidate) -> bool:
    """Whether it only reaches, on a few pages, the place that the other reads on many."""
    is_within = narrow.found.keys() < wide.found.keys() and not (wide["in_struck"] or wide["in_former"])
    return is_within and narrow.agreement(wide) == 1 and _same_place(narrow, wide)


def _may_back_up(alternative: Candidate, chosen: Candidate) -> bool:
    """They must agree on most pages that have both. One page with the same label twice is no sign of another field."""
    mine, theirs = alternative.column.first.label, chosen.column.first.label
    is_same_label = alternative["label"] >= _NAMED and mine.text == theirs.text
    is_untried = len(alternative.found.keys() & chosen.found.keys()) == 1 < len(alternative.found)
    return alternative.agreement(chosen, if_apart=1) >= 0.5 or (is_same_label and is_untried)


def _is_proven(further: Candidate, first: Candidate) -> bool:
    """A rare layout gives the ranker little to go on. Its label will do, the first column's place, or its names."""
    if further.is_labelled or _is_unlinked_twin(further, first):
        return True
    is_compared = len(further.found.keys() & first.found.keys()) >= _PAGES_AS_PROOF
    return further["names_the_record"] > 0.5 and is_compared and further.agreement(first) >= 0.8


def _is_unlinked_twin(plain: Candidate, linked: Candidate) -> bool:
    """Whether it is a bare text just where the other pages have a link, as for a value with no page of its own."""
    run, link = plain.column.first.box, linked.column.first.box and linked.column.first.box.wrapper
    if not (run and run.parent and link and link.parent and link.text) or (run.tag, link.tag) != (RUN, "a"):
        return False
    places = {(parent.shape, parent.kids.index(box)) for box, parent in ((run, run.parent), (link, link.parent))}
    is_whole = plain.column.first.source == linked.column.first.source == CellSource.NODE
    return is_whole and len(places) == 1 and plain.found.keys().isdisjoint(linked.found)


def _sturdiest(best: Candidate, candidates: list[Candidate]) -> Candidate:
    """Of the columns that give just what the best gives, the one whose rule is the least likely to slip."""

    def frailty(candidate: Candidate) -> tuple[bool, int, bool]:
        cell, hold = candidate.column.first, candidate.column.locators[0].hold
        is_shown_text = cell.source <= CellSource.PART and cell.box is not None and cell.box.tag != "title"
        is_loose = _longest_text(candidate) > tightest + 10
        is_anothers = candidate["label_is_term"] and not candidate["label"] and hold <= Robustness.SCOPED_LABEL
        return (
            bool(is_loose or is_anothers),
            0 if hold <= Robustness.SCOPED_LABEL else 1 if is_shown_text and hold <= Robustness.SCOPED_NAME else hold,
            cell.source != CellSource.NODE,
        )

    equals = [
        candidate
        for candidate in candidates
        if candidate.found.keys() == best.found.keys()
        and candidate.agreement(best) == 1
        and (candidate.confidence >= 0.6 * best.confidence or _same_place(candidate, best))
        and (candidate is best or not _is_equal_by_chance(candidate, best))
    ]
    tightest = min(_longest_text(candidate) for candidate in equals if candidate is best or candidate.is_labelled)
    return replace(min(equals, key=frailty), confidence=best.confidence, grade=best.grade)


def _is_equal_by_chance(candidate: Candidate, best: Candidate) -> bool:
    """It is another field's, or another record's: a related product is "In stock" too."""
    is_anothers = best.is_seen and candidate["cards"] + candidate["in_aside"] > 0
    return is_anothers or candidate["label_rival"] + candidate["label_unlike"] > 0


def _longest_text(candidate: Candidate) -> int:
    return max(map(len, candidate.column.texts))


def _same_place(one: Candidate, other: Candidate) -> bool:
    at = min(one.found.keys() & other.found.keys())
    mine, theirs = one.column.cells[at][0].box, other.column.cells[at][0].box
    if mine is None or theirs is None:
        return one.column is other.column
    return mine.order < theirs.end and theirs.order < mine.end
