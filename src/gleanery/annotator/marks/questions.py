"""Where the sample leaves open what a click or a change means, the user is asked."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from gleanery.annotator.marks.click import Click, click, toggled, with_guessed_type
from gleanery.annotator.marks.draft import Draft
from gleanery.annotator.marks.matches import found_on
from gleanery.annotator.marks.model import Cut, Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import is_within
from gleanery.annotator.marks.rules.induce import close_locators
from gleanery.annotator.marks.rules.value_format import cuts_to_part, is_in_months
from gleanery.annotator.marks.schema import month_bases
from gleanery.errors import InputError
from gleanery.page.text import squeeze
from gleanery.recipe import Rule
from gleanery.recipe.cutting import split

_MAX_RIVALS, _MAX_ITEMS, _EXAMPLES = 3, 12, 3
_LONGEST_EXAMPLE = 60
_NOT = "^(?!"  # the start of a pattern that leaves items out

_Meanings = Sequence[tuple[str, Marks]]


class Choice(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    label: str
    examples: list[str] = []
    """What it reads on a few pages of the sample on which the choices differ. A blank is an empty text."""
    marks: Marks
    """The marks if it is chosen."""


class Question(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    text: str
    choices: list[Choice]
    """With one, that is the only answer. With none, the text says what is lacking."""


def question_on_click(draft: Draft, id: int, spot: Spot) -> Question | None:
    """`draft` is of the marks before the click."""
    one = Click.of(draft, id, spot)
    if one.is_on_several_values:
        return _which_part(one, one.mark, is_outlined=True) if one.cuts else _which_item(one)
    after = Click.of(draft.redrawn(click(draft, id, spot)), id, spot)
    if set(after.mark.clicked) <= set(one.mark.clicked):
        return None
    if one.mark.kind == "node":
        return _which_record(one) if len(after.mark.on_kind(spot.link).clicked) == 1 else None
    if after.cuts and not after.mark.cut and not after.mark.part:
        return _which_part(after, one.mark, is_outlined=False)
    return _which_place(after, one.mark) or question_on_mark(after.draft, id, spot.link)


def question_on_mark(draft: Draft, id: int, link: int | None) -> Question | None:
    """Ask what a mark's typed part or its type leaves open."""
    mark, (rule, scopes) = draft.mark(id), draft.applied(id, link)
    if mark.part and not mark.cut and (local := mark.on_kind(link)).clicked:
        found = (cuts_to_part(way, local, scopes) for way in (rule, *rule.alternatives))
        if not (cuts := next(filter(None, found), None)):
            return Question(
                text=f"“{mark.part}” can't be cut out of the clicked text. Type it as it stands.", choices=[]
            )
        if len(cuts) > 1:
            marks = [draft.marks.having(mark.but(cut=cut.model_copy(update={"link": link}))) for cut in cuts]
            meanings = list(zip(_part_labels(cuts, rule), marks, strict=True))
            return _asked(
                f"The text has “{mark.part}” more than once. Which is “{mark.name}”?", meanings, draft, id, link
            )
    bases = month_bases(draft.marks, mark)
    if mark.type == "money" and not mark.many and all(base.id != mark.months_of for base in bases):
        bases = [base for base in bases if not is_in_months(*draft.applied(base.id, link))]
        return _months_of_what(draft.marks, mark, bases) if is_in_months(rule, scopes) else None
    return None


def _months_of_what(marks: Marks, mark: Mark, bases: list[Mark]) -> Question:
    choices = [Choice(label=base.name, marks=marks.having(mark.but(months_of=base.id))) for base in bases]
    if not bases:
        ending = ". Mark the monthly amount as Money, and choose it here under “In months of”."
    else:
        ending = f" of “{bases[0].name}”." if len(bases) == 1 else ". Of which amount?"
    return Question(text=f"“{mark.name}” is given in months{ending}", choices=choices)


def _which_record(one: Click) -> Question | None:
    meanings = []
    for record in one.records[:_MAX_RIVALS] if len(one.records) > 1 else ():
        try:
            meanings.append((f"Like “{_short(record.text)}”", toggled(one, record)))
        except InputError:  # no rule finds it
            continue
    text = f"That lies in more than one list. Which is one “{one.mark.name}”?"
    return _asked(text, meanings, one.draft, one.mark.id, one.spot.link)


def _which_place(one: Click, before: Mark) -> Question | None:
    draft, mark, link = one.draft, one.mark, one.spot.link
    meanings = []
    rivals = close_locators(mark.on_kind(link), draft.applied(mark.id, link)[1])[:_MAX_RIVALS]
    for locator in (mark.locator, *rivals) if len(rivals) > 1 else ():
        marks = _retyped(draft, mark.but(locator=locator), before, link)
        label = draft.redrawn(marks).applied(mark.id, link)[0].label
        meanings.append((f"Beside “{_short(label)}”" if label else "By its place", marks))
    return _asked(
        f"On other pages that click can mean two things. Which is “{mark.name}”?", meanings, draft, mark.id, link
    )


def _which_part(one: Click, before: Mark, *, is_outlined: bool) -> Question | None:
    assert one.outlined
    draft, mark, link = one.draft, one.mark, one.spot.link
    labels = [*_part_labels(one.cuts, one.outlined.layout), "All of it"]
    meanings = [
        (label, _retyped(draft, mark.but(cut=cut.model_copy(update={"link": link}), part=None), before, link))
        for label, cut in zip(labels, (*one.cuts, Cut()), strict=True)
    ]
    question = _asked(f"That text holds several values. Which is “{mark.name}”?", meanings, draft, mark.id, link)
    if question and is_outlined:
        question.choices.append(_none_of_it(one))
    return question


def _which_item(one: Click) -> Question:
    assert one.outlined
    layout, choices = one.outlined.layout, []
    for item in one.outlined.texts[:_MAX_ITEMS] if (layout.pattern or _NOT).startswith(_NOT) else ():
        pattern = f"{_NOT}{re.escape(item)}$){layout.pattern or '(?s:.+)'}"
        cut = Cut(delimiter=layout.delimiter, pattern=pattern, link=one.spot.link)
        choices.append(Choice(label=_short(item), marks=one.draft.marks.having(one.mark.but(cut=cut))))
    text = f"Which item is to be left out of “{one.mark.name}”, on every page?"
    return Question(text=text if choices else "That text is taken no more.", choices=[*choices, _none_of_it(one)])


def _none_of_it(one: Click) -> Choice:
    is_clicked = any(spot.page == one.spot.page and is_within(one.spot.path, spot.path) for spot in one.mark.clicked)
    node = one.page.node_at(one.outlined.paths[0]) if one.outlined else None
    return Choice(
        label="Take my click back" if is_clicked else "Exclude this text", marks=toggled(one, node or one.node)
    )


def _part_labels(cuts: list[Cut], layout: Rule) -> list[str]:
    """A label such as `敷金/礼金` names the parts."""
    names = split(layout.label or "", ("/", "／", "・", "|"))
    return [f"Part {at + 1}: {names[at]}" if len(names) == len(cuts) else f"Part {at + 1}" for at in range(len(cuts))]


def _retyped(draft: Draft, mark: Mark, before: Mark, link: int | None) -> Marks:
    """A type that was guessed at this click is guessed again from what the mark now reads."""
    marks = draft.marks.having(mark)
    is_guessed = before.type is None and mark.type != "image"
    return with_guessed_type(draft.redrawn(marks), mark.id, link) if is_guessed else marks


def _asked(text: str, meanings: _Meanings, draft: Draft, id: int, link: int | None) -> Question | None:
    """Meanings that read the same on the whole sample count as one, and with only one there is nothing to ask."""
    distinct: dict[tuple[str, ...], tuple[str, Marks]] = {}
    for label, marks in meanings:
        distinct.setdefault(_read_on_sample(draft.redrawn(marks), id, link), (label, marks))
    if len(distinct) < 2:
        return None
    by_page = sorted(dict.fromkeys(zip(*distinct, strict=False)), key=lambda texts: -len(set(texts)))[:_EXAMPLES]
    choices = [
        Choice(label=label, examples=[_short(texts[at]) for texts in by_page], marks=marks)
        for at, (label, marks) in enumerate(distinct.values())
    ]
    return Question(text=text, choices=choices)


def _read_on_sample(draft: Draft, id: int, link: int | None) -> tuple[str, ...]:
    kind = draft.kind(link)
    found = [found_on(draft, kind, page).get(id, []) for page in kind.pages]
    if draft.marks[id].kind == "node":
        return (f"{sum(map(len, found))} on the sample",)
    return tuple(", ".join(text for one in some for text in one.texts) for some in found)


def _short(text: str) -> str:
    text = squeeze(text)
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[: _LONGEST_EXAMPLE - 1]}…"
