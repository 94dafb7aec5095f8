"""Gives each field its columns, all fields together, or none where no column is likely enough."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gleanery.learn.columns import CellSource, Robustness
from gleanery.learn.features.signs import EXACT
from gleanery.learn.normalise import comparable
from gleanery.learn.rank.boundaries import NEARLY_AS_LIKELY, refined
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking
from gleanery.schema import Field

MIN_CONFIDENCE = 0.3
_MIN_FOR_ALTERNATIVE, _MIN_IF_NAMED, _MIN_IF_LABELLED = 0.5, 0.25, 0.05
_MIN_IF_LOOSE, _MIN_IN_ASIDE = 0.75, 0.95
_SELF_EVIDENT, _MIN_IF_SELF_EVIDENT = ("money", "area", "year", "date", "duration"), 0.1
_NAMED = 0.6
_MOST_OF_TEXT = 0.3
_MAX_LAYOUTS = 5
_PAGES_AS_PROOF = 3


def assign(rankings: Sequence[Ranking], least_confidence: float = MIN_CONFIDENCE) -> dict[str, list[Candidate]]:
    """For each field, the columns to try in turn. The field with the best claim chooses first."""
    chosen: dict[str, list[Candidate]] = {}
    taken: list[tuple[Field, Candidate]] = []
    for ranking in sorted(rankings, key=_claim, reverse=True):
        field = ranking.field
        free = _visible_first([c for c in ranking.candidates if c.is_shown or not _is_taken(field, c, taken)])
        likely = [c for c in free if c.is_shown or c.confidence >= _bar_for_first(field, c, least_confidence)]
        if not likely and (labelled := _under_its_label(field, free)):
            likely = [replace(labelled, confidence=least_confidence)]
            free = [*likely, *(c for c in free if c is not labelled)]
        others = [c for c in free if likely and (c in likely or c.is_labelled or _gives_its_name(c, likely[0]))]
        layouts = _layouts(likely, others) if likely else []
        chosen[field.name] = [refined(field, layout, free) for layout in layouts]
        taken += [(field, candidate) for candidate in chosen[field.name]]
    return {ranking.field.name: chosen[ranking.field.name] for ranking in rankings}


def _visible_first(candidates: list[Candidate]) -> list[Candidate]:
    """Leave out the texts that are written for machines, if pages show another that is nearly as likely."""

    def is_unseen(has: Candidate) -> bool:
        return has["is_text"] == 1 and has["source"] >= CellSource.META and has["agreeing_seen"] < 0.9

    if not candidates or not is_unseen(best := candidates[0]) or best.is_shown:
        return candidates
    seen = (c for c in candidates if c["source"] <= CellSource.PART and not (c["in_head"] or c["in_hidden"]))
    bar = max(MIN_CONFIDENCE, NEARLY_AS_LIKELY * best.confidence)
    has_rival = any(c.confidence >= bar and not c.is_apart for c in seen)
    return [c for c in candidates if not is_unseen(c)] if has_rival else candidates


def _bar_for_first(field: Field, has: Candidate, usual: float) -> float:
    """A record has a name. If it varies from page to page, what is in doubt is its edges and no more."""
    is_due = (has["names_the_record"] == 1 and has["heading"] > 0) or has["usual_place"] == 1
    if is_due and has["sample_size"] > 1.5 and has["value_variety"] > 0.3 and has["yield"] > 0.9:
        return usual / 2
    return max(usual, _bar_if_often_absent(field, has))


def _bar_if_often_absent(field: Field, has: Candidate) -> float:
    """Pages often lack a count or a second amount, and have many other numbers. So a loose one must be surer."""
    is_scripts, is_unnamed = has["source"] >= CellSource.SCRIPT, has["naming"] < _NAMED
    if field.type in ("integer", "number"):
        if has["in_aside"] and has["label_strength"] < 0.9:
            return _MIN_IN_ASIDE
        return _MIN_IF_LOOSE * (is_scripts or is_unnamed)
    is_loose = (is_scripts and not has["agreeing_seen"]) or (is_unnamed and not has["label"])
    return _MIN_IF_LOOSE * (is_loose and field.type == "money" and has["earlier_of_type"] > 0)


def _under_its_label(field: Field, candidates: list[Candidate]) -> Candidate | None:
    """Return the best column that has the field's own label, if its values are as expected. The ranker may doubt it."""
    free = (c for c in candidates if not (c["label_rival"] or c["constant"] or c["is_its_label"]))
    if field.type in _SELF_EVIDENT:
        named = (c for c in free if max(c["label"], c["own_name"]) >= EXACT and c.confidence >= _MIN_IF_SELF_EVIDENT)
        return next((c for c in named if not (c.is_apart or c["label_unlike"])), None)
    if field.type != "text" or not (field.examples or field.labels) or field.many or field.choices:
        return None
    nodes = (c for c in free if c["source"] == CellSource.NODE and c["yield"] >= 0.5 and not c["in_furniture_tag"])
    labelled = (c for c in nodes if c["label"] >= _NAMED and c["label_strength"] >= 0.7)
    return next((c for c in labelled if not c.is_apart or (c["label_repeats"] == 1 and not c["in_aside"])), None)


def _claim(ranking: Ranking) -> float:
    best = next(iter(ranking.candidates), None)
    return best.confidence + 0.2 * max(best["agreeing_naming"], best["names_the_record"]) if best else 0


def _is_taken(field: Field, candidate: Candidate, taken: Iterable[tuple[Field, Candidate]]) -> bool:
    """Fields of different types may read one text, as an address and a title do. So may two that each have a label."""
    numeric = {"integer", "number"}
    if field.type in (*numeric, "year") and any(_is_labelled_for(candidate, theirs) for _, theirs in taken):
        return True
    if field.type == "text" and any(_is_typed_for(candidate, theirs) for _, theirs in taken):
        return True
    is_anothers = (
        not (candidate.is_labelled or (field.months_of and candidate["naming"] >= _NAMED)) and field.type not in numeric
    )
    return any(
        (
            field.type == other.type
            or {field.type, other.type} == numeric
            or ((field.type, other.type) == ("text", "address") and candidate["sort_clash"] > 0.5)
        )
        and _agreement(candidate, theirs) == 1
        # An amount that is counted in months often equals the rent, or another such amount.
        and (
            (is_anothers and not other.months_of) or (_same_place(candidate, theirs) and _same_text(candidate, theirs))
        )
        for other, theirs in taken
    )


def _is_labelled_for(number: Candidate, theirs: Candidate) -> bool:
    """The number is a part of another field's value, and the label is that field's: a birth date is no other year."""
    is_unnamed = max(number["naming"], number["plainness"]) < 0.8 and not number["text_word"]
    return is_unnamed and theirs.is_labelled and _share_a_place(number, theirs)


def _is_typed_for(text: Candidate, theirs: Candidate) -> bool:
    """The text is little but an amount or a date that another field reads, and nothing names it for this one."""
    is_unnamed = max(text["naming"], text["names_the_record"]) < _NAMED and text["other_type"] >= _MOST_OF_TEXT
    return is_unnamed and not theirs["is_text"] and _share_a_place(text, theirs)


def _share_a_place(one: Candidate, other: Candidate) -> bool:
    return bool(one.found.keys() & other.found.keys()) and _same_place(one, other)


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
    chosen = [_sturdiest(max(leading, key=lambda candidate: gain(candidate, leading[0].confidence / 2)), leading)]
    while len(chosen) < _MAX_LAYOUTS:
        covered |= chosen[-1].found.keys()
        fitting = [
            c for c in candidates if all(_may_back_up(c, o) for o in chosen) and not _leaves_its_label(c, chosen[0])
        ]
        best = max(fitting, key=lambda candidate: gain(candidate, _bar_for(candidate, chosen[0])), default=None)
        if best is None or gain(best, _bar_for(best, chosen[0])) <= 0:
            break
        chosen.append(_sturdiest(best, fitting))
    return chosen


def _stated_by(candidate: Candidate) -> dict[int, tuple[object, ...]]:
    """Its values by page. Embedded data must have a price, so it says 0 where the page shows none."""
    values = {at: tuple(map(comparable, found)) for at, found in candidate.found.items()}
    is_filler = candidate["is_money"] and candidate["source"] >= CellSource.META and not candidate.is_shown
    return {at: value for at, value in values.items() if not (is_filler and value == (0,))}


def _may_back_up(alternative: Candidate, chosen: Candidate) -> bool:
    """They must agree on most pages that have both. One page with the same label twice is no sign of another field."""
    mine, theirs = alternative.column.first.label, chosen.column.first.label
    is_same_label = alternative["label"] >= _NAMED and mine.text == theirs.text
    is_untried = len(alternative.found.keys() & chosen.found.keys()) == 1 < len(alternative.found)
    return _agreement(alternative, chosen, 1) >= 0.5 or (is_same_label and is_untried)


def _leaves_its_label(alternative: Candidate, first: Candidate) -> bool:
    """Where the first's label is, it reads the same; where that is absent, it reads what another label names."""
    if alternative.column.locators[0].hold < Robustness.INDEX or not first.is_labelled:
        return False
    labels = {at: cells[0].label for at, cells in alternative.column.cells.items() if at in alternative.found}
    own = {label.text for at, label in labels.items() if at in first.found}
    others = [label for at, label in labels.items() if at not in first.found]
    return bool(own) and not any(label.text in own for label in others)


def _gives_its_name(alternative: Candidate, first: Candidate) -> bool:
    """Every record has a name, so a column that has the first's names on most pages will do on the rest."""
    is_proven = len(alternative.found.keys() & first.found.keys()) >= _PAGES_AS_PROOF
    return alternative["names_the_record"] > 0.5 and is_proven and _agreement(alternative, first) >= 0.8


def _bar_for(alternative: Candidate, first: Candidate) -> float:
    """A rare layout gives the ranker little to go on, but the field's own label or name is plain enough."""
    if alternative.is_labelled or _gives_its_name(alternative, first):
        return _MIN_IF_LABELLED
    # In another layout a bare value is no stand-in for a missing one, but the first choice.
    is_bare = alternative["source"] == CellSource.NODE and alternative["label_strength"] < 0.7
    if alternative["in_other_layout"] > 0.5 and is_bare and alternative["value_share"] > 0.8:
        return _MIN_IF_NAMED
    return _MIN_IF_NAMED if alternative["own_name"] >= 0.8 and not alternative.is_apart else _MIN_FOR_ALTERNATIVE


def _sturdiest(best: Candidate, candidates: list[Candidate]) -> Candidate:
    """Of the columns that give just what the best gives, the one whose rule is the least likely to slip."""

    def frailty(candidate: Candidate) -> tuple[bool, int, bool]:
        cell, hold = candidate.column.first, candidate.column.locators[0].hold
        is_shown_text = cell.source <= CellSource.PART and cell.box is not None and cell.box.tag != "title"
        is_loose = _longest_text(candidate) > tightest + 10
        return (
            is_loose,
            0 if hold <= Robustness.SCOPED_LABEL else 1 if is_shown_text and hold <= Robustness.SCOPED_NAME else hold,
            cell.source != CellSource.NODE,
        )

    equals = [
        candidate
        for candidate in candidates
        if candidate.found.keys() == best.found.keys()
        and _agreement(candidate, best) == 1
        and (candidate.confidence >= 0.6 * best.confidence or _same_place(candidate, best))
        and (candidate is best or not (candidate["label_rival"] or candidate["label_unlike"]))  # equal by chance
    ]
    tightest = min(_longest_text(candidate) for candidate in equals if candidate is best or candidate.is_labelled)
    return replace(min(equals, key=frailty), confidence=best.confidence, grade=best.grade)


def _longest_text(candidate: Candidate) -> int:
    return max(map(len, candidate.column.texts))


def _agreement(one: Candidate, other: Candidate, if_apart: float = 0) -> float:
    shared = one.found.keys() & other.found.keys()
    same = sum([*map(comparable, one.found[at])] == [*map(comparable, other.found[at])] for at in shared)
    return same / len(shared) if shared else if_apart


def _same_place(one: Candidate, other: Candidate) -> bool:
    at = min(one.found.keys() & other.found.keys())
    mine, theirs = one.column.cells[at][0].box, other.column.cells[at][0].box
    if mine is None or theirs is None:
        return one.column is other.column
    return mine.order < theirs.end and theirs.order < mine.end
