"""What the blocks of a list say of a column, beyond the features that it shares with a column of pages."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from statistics import fmean, median, pstdev
from urllib.parse import unquote, urlsplit

import numpy as np

from gleanery.learn.align.outline import HEADING_TAGS, Box, Outline
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.matrix import FEATURES, Found, Measured
from gleanery.learn.features.of_column import probes_of
from gleanery.learn.features.sample import Sample
from gleanery.learn.features.usual_places import is_own_link
from gleanery.learn.meaning.types import likely_type
from gleanery.learn.normalise import SHORTENED, comparable, plain
from gleanery.learn.records.blocks import boxes_in
from gleanery.learn.records.misfits import misfits_of
from gleanery.learn.records.pieces import parts_of_line
from gleanery.learn.records.related_fields import lead_of
from gleanery.learn.vocabulary import words_of
from gleanery.schema import Field

_PROBES = 4
_ALONE = 0.5
_HEADINGS = HEADING_TAGS | {"h1"}  # each card may have its own
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|zip|csv)\b", re.IGNORECASE)
_HINTS = ("title", "alt", "aria-label", "data-title", "data-tip", "data-original-title", "data-stat", "href", "src")
_TYPES = ("url", "image", "date", "money", "area", "address", "integer", "number", "year")
_MEANINGS = ("rank", "rating", "count", "time", "location", "author", "company", "category", "code")
"""Fields that mean one of these have values of a telling shape."""

_OF_COLUMN = (
    "inherited", "inherited_heading", "is_piece", "under_heading", "cut_short_share", "spells_out", "mean_length",
    "length_spread", "digit_share", "with_digits", "like_shapes", "is_clock", "commonest", "steady_words", "same_step",
    "block_size", "varying_before", "varying_place", "most_stressed", "longest_text", "in_own_link", "in_slug",
    "in_caption", "own_link", "link_repeats", "link_heading", "link_text", "link_image", "first_link", "link_outside",
    "link_to_file", "link_query", "inner_texts",
)  # fmt: skip
_OF_PAIR = (
    "abbreviated", "hinted", "hinted_rival", "counts_up", "in_order", "fractions", "magnitude", "magnitude_spread",
    "like_years", "field_gap", "field_distance", "type_gap", "type_distance", "link_is_own", "lead_is_stressed",
    "rank_counts_up", "time_is_clock", "lacks_day", "paired", "spare_texts", "holds_name", "link_is_shared",
    "pair_in_order", "number_in_passing", "category_heading", "misfit_form", "misfit_digits",
)  # fmt: skip
_OF_FIELD = (
    "wants_own_link", "is_lead", "field_place", "fields_of_type", *(f"type_{type}" for type in _TYPES),
    *(f"means_{meaning}" for meaning in _MEANINGS),
)  # fmt: skip
BLOCK_FEATURES = (*FEATURES, *_OF_COLUMN, *_OF_PAIR, *_OF_FIELD)


class _Look:
    """What stands out in one block: its varying texts, and the link that most of it leads to."""

    def __init__(self, outline: Outline, steady: set[str], steady_links: set[str]) -> None:
        self.outline = outline
        self.texts = [box for box in outline.boxes if box.text and not box.kids]
        self.varying = [box for box in self.texts if box.text not in steady]
        self.longest = max((len(box.text) for box in self.varying), default=1)
        self.links: dict[str, list[Box]] = {}
        for box in outline.boxes:
            href = _href_of(box)
            if href and href not in steady_links and not href.startswith(("javascript:", "mailto:", "tel:")):
                self.links.setdefault(href, []).append(box)
        self.captions = {plain(box.attributes.get(name, "")) for box in outline.boxes for name in ("alt", "title")}
        self.slugs = "".join(words_of(unquote(" ".join(self.links)[:600])))

    @cached_property
    def link_traits(self) -> dict[str, tuple[float, float, float, float]]:
        """For each address: its links' number, and whether they have the heading, the most text and a picture."""
        longest = max((len(link.text) for links in self.links.values() for link in links), default=0) or 1
        return {
            href: (
                math.log2(len(links)),
                any(box.tag in _HEADINGS for link in links for box in (*link.upwards(), *boxes_in([link]))),
                max(len(link.text) for link in links) / longest,
                any(box.tag == "img" for box in boxes_in(links)),
            )
            for href, links in self.links.items()
        }

    @cached_property
    def own_link(self) -> str:
        return max(self.links, key=lambda href: sum(self.link_traits[href]), default="")

    @cached_property
    def most_stressed(self) -> Box | None:
        def stress(box: Box) -> float:
            around = list(box.upwards())
            level = min((int(outer.tag[1]) for outer in around if outer.tag in _HEADINGS), default=20)
            is_linked = bool(self.own_link) and any(_href_of(outer) == self.own_link for outer in around)
            return 4 - level / 5 + 2 * is_linked + any(outer.tag in ("b", "strong", "dt", "th") for outer in around)

        wordy = (box for box in self.varying if 2 * sum(map(str.isalpha, box.text[:40])) > len(box.text[:40]))
        return max(wordy, key=stress, default=None)


class ColumnDescriber:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        outlines = sample.outlines
        texts = Counter(text for outline in outlines for text in {box.text for box in outline.boxes if not box.kids})
        links = Counter(href for outline in outlines for href in set(map(_href_of, outline.boxes)))
        steady, steady_links = (
            {key for key, n in counts.items() if n > max(1, 0.8 * len(outlines))} for counts in (texts, links)
        )
        self._looks = [_Look(outline, steady, steady_links) for outline in outlines]
        self._traits: dict[Column, dict[str, float]] = {}
        self._hints: dict[Column, np.ndarray] = {}

    def rows(self, field: Field, measured: Measured) -> np.ndarray:
        """A row of BLOCK_FEATURES for each measured column."""
        if not measured.columns:
            return np.zeros((0, len(BLOCK_FEATURES)), dtype=np.float32)
        fields, vocabulary = list(self._sample.fields), self._sample.vocabulary
        at, shown = fields.index(field), [other for other in fields if other.type not in ("url", "image")]
        alike = [other for other in fields if _family_of(other) == _family_of(field)]
        place = shown.index(field) / max(1, len(shown) - 1) if field in shown else 0
        of_field = dict(zip(_OF_FIELD, (
            is_own_link(field, self._sample.record_name), field == lead_of(fields), place, math.log2(len(alike)),
            *(field.type == type for type in _TYPES), *(vocabulary.of_label(word)[0, at] for word in _MEANINGS),
        ), strict=True))  # fmt: skip
        is_pair = [likely_type(other) for other in shown] == ["text", "text"]  # otherwise the types tell them apart
        traits = [self._of_column(column) for column in measured.columns]
        # The places that hold a value of the field's type and little else, to be paired with the fields in order.
        is_whole = measured.rows[:, FEATURES.index("leaves")] <= 1
        is_whole &= measured.rows[:, FEATURES.index("yield")] > 0.5
        is_whole &= (
            measured.rows[:, FEATURES.index("proven")] >= measured.rows[:, FEATURES.index("proven")].max() - 0.25
        )
        places = {round(has["varying_before"], 1) for has, whole in zip(traits, is_whole, strict=True) if whole}
        rows = []
        varieties, yields = (measured.rows[:, FEATURES.index(name)] for name in ("value_variety", "yield"))
        shared = (varieties[yields > 0.5].max(initial=0) - varieties).clip(0)
        shares = measured.rows[:, [FEATURES.index(name) for name in ("value_share", "share_of_whole")]].prod(axis=1)
        # A number with no name is a value where it stands alone, but seldom within a text such as "2LDK".
        in_passing = measured.rows[:, FEATURES.index("count_unnamed")] * (shares < _ALONE)
        misfits = misfits_of(self._sample, field, measured)
        each = zip(measured.columns, measured.found, traits, shared, in_passing, misfits, strict=True)
        for column, found, has, sharing, is_in_passing, misfit in each:
            hints, numbers = self._hints_of(column), _of_numbers(found)
            field_gap = has["varying_place"] - place
            type_gap = np.clip(
                sum(other < round(has["varying_before"], 1) for other in places) - alike.index(field), -3, 3
            )
            of_pair = (
                _abbreviates(column.first.label.text, field.name),
                hints[at],
                hints.max() - hints[at],
                *numbers,
                field_gap,
                abs(field_gap),
                type_gap,
                abs(type_gap),
                of_field["wants_own_link"] * has["own_link"],
                of_field["is_lead"] * has["most_stressed"],
                of_field["means_rank"] * numbers[0],
                of_field["means_time"] * has["is_clock"],
                field.type == "date" and fmean(len(str(values[0])) < len("2024-03-07") for values in found.values()),
                self._paired(column, shown.index(field), len(shown)) if field in shown else 0,
                np.clip(2 ** has["block_size"] - 1 - len(shown), -2, 4),
                (field.type == "text" and not of_field["is_lead"]) * has["most_stressed"] * (has["inner_texts"] > 0),
                of_field["wants_own_link"] * sharing,
                (place - 0.5) * self._place_in_pair(column) if is_pair else 0,
                is_in_passing,
                has["inherited_heading"] * (field.type == "text") * of_field["means_category"],
                *misfit * (1 - hints[at]),
            )
            rows.append([*has.values(), *of_pair, *of_field.values()])
        return np.hstack([measured.rows, rows], dtype=np.float32)

    def is_own_page(self, column: Column) -> bool:
        """Whether it is the link to each record's own page on this site."""
        traits = self._of_column(column)
        return traits["own_link"] > 0.5 and traits["link_outside"] + traits["link_to_file"] < 0.5

    def _of_column(self, column: Column) -> dict[str, float]:
        if column in self._traits:
            return self._traits[column]
        first, way, texts = column.first, column.locators[0], column.texts
        lengths, starts = [math.log2(len(text)) for text in texts], [text[:60] for text in texts]
        shapes = Counter(re.sub(r"\d+", "0", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", start)) for start in starts)
        words = Counter(word for start in starts for word in set(re.findall(r"[^\W\d_]+", start)))
        is_inherited = first.box is None
        of_texts = (
            is_inherited,
            is_inherited and first.outer_names.partition(" ")[0] in (*_HEADINGS, "dt", "th", "caption"),
            bool(way.pattern),
            bool(self._sample.outlines[0].headers) and first.label.strength == 0.9,
            any(text.endswith(SHORTENED) for text in texts),
            first.source == CellSource.ATTRIBUTE
            and any(self._spells_out(at, cells[0].text) for at, cells in column.cells.items()),
            fmean(lengths),
            pstdev(lengths),
            fmean(sum(map(str.isdigit, start)) / len(start) for start in starts),
            fmean(any(map(str.isdigit, start)) for start in starts),
            max(shapes.values()) / len(texts),
            fmean(bool(re.match(r"\d\d?[:：h.]\d\d(?!\d)|\d\d? ?[ap]\.?m", text)) for text in texts),
            max(Counter(texts).values()) / len(texts),
            max(words.values(), default=0) / len(texts),
            max(Counter(cells[0].box and cells[0].box.step for cells in column.cells.values()).values()) / len(texts),
        )
        of_cells = np.mean(
            [self._of_cell(at, cell.box, cell.text, cell.names) for at, cell in probes_of(column, _PROBES)], axis=0
        )
        self._traits[column] = dict(zip(_OF_COLUMN, map(float, (*of_texts, *of_cells)), strict=True))
        return self._traits[column]

    def _paired(self, column: Column, place: int, fields: int) -> float:
        """How often a block has just as many texts as there are fields, with the column at the field's place."""
        return fmean(
            any(
                len(texts) == fields and texts[place].text == cell.text
                for texts in (self._looks[at].varying, self._looks[at].texts)
            )
            for at, cell in probes_of(column, _PROBES)
        )

    def _place_in_pair(self, column: Column) -> float:
        """In blocks of two texts, such as a name and its value: -1 for the first, and 1 for the second."""
        blocks = ((self._halves(at), cell.text) for at, cell in probes_of(column, _PROBES))
        return fmean(2 * texts.index(text) - 1 if len(texts) == 2 and text in texts else 0 for texts, text in blocks)

    def _halves(self, at: int) -> list[str]:
        """Return the block's texts, or the parts of its only one."""
        texts = [box.text for box in self._looks[at].texts]
        return parts_of_line(texts[0], self._sample.language) if len(texts) == 1 else texts

    def _spells_out(self, at: int, text: str) -> bool:
        cut = (box.text for box in self._looks[at].varying if box.text.endswith(SHORTENED) and box.text != text)
        return any(plain(text).startswith(plain(start.rstrip(".… "))) for start in cut)

    def _of_cell(self, at: int, box: Box | None, text: str, names: str) -> tuple[float, ...]:
        look, is_link = self._looks[at], names == "href"
        before = sum(other.order < box.order for other in look.varying) if box else -1
        around = list(box.upwards()) if box else []
        stressed, bare = look.most_stressed, plain(text[:200])
        href = text.partition("#")[0] if is_link else ""
        return (
            math.log2(1 + len(look.varying)),
            math.log2(2 + before),
            before / max(1, len(look.varying) - 1),
            bool(box and stressed and box in stressed.upwards()),
            0 if is_link else min(1.5, len(text) / look.longest),
            bool(look.own_link) and any(_href_of(outer) == look.own_link for outer in around),
            not is_link and len(bare) > 3 and "".join(words_of(text[:24])) in look.slugs,
            not is_link and bare in look.captions,
            bool(href) and href == look.own_link,
            *look.link_traits.get(href, (0, 0, 0, 0)),
            bool(href) and href == next(iter(look.links), ""),
            href.startswith("http") and f"//{urlsplit(look.outline.page.url or '').netloc}" not in href,
            bool(_FILE.search(href)),
            "?" in href,
            math.log2(max(1, sum(box in other.upwards() for other in look.varying)))
            if box and box.kids and not is_link
            else 0,
        )

    def _hints_of(self, column: Column) -> np.ndarray:
        """How like each field the tooltips and icons around the column's first cell are."""
        if column not in self._hints:
            vocabulary, box = self._sample.vocabulary, column.first.box
            near = [outer for outer in box.upwards() if outer.leaves <= max(1, box.leaves)] if box else []
            boxes = [inner for inner in boxes_in(near[-1:])[:12] if inner in near or not inner.text]
            hints = [inner.attributes[name][-60:] for inner in boxes for name in _HINTS if name in inner.attributes]
            likenesses = [
                vocabulary.of_names(re.sub(r"[/?&=.#]", " ", hint)) for hint in hints if hint != column.first.text
            ]
            likenesses += [vocabulary.of_names(inner.names) for inner in boxes if not inner.text]
            self._hints[column] = vocabulary.best(likenesses)[0]
        return self._hints[column]


def is_action(column: Column) -> bool:
    """Whether it is like "Add to cart": the same words in most blocks, on buttons or on links to different places."""
    boxes = [(cell.text, cell.box) for cell, *_ in column.cells.values() if cell.box]
    actions = {(text, box if box.core.tag == "button" else _href_of(box.wrapper)) for text, box in boxes}
    repeats = Counter(text for text, target in actions if target)
    return column.first.source == CellSource.NODE and max(repeats.values(), default=0) > max(2, len(boxes) / 2)


def _href_of(box: Box) -> str:
    return box.attributes.get("href", "").strip().partition("#")[0]


def _family_of(field: Field) -> str:
    return "number" if field.type == "integer" else field.type


def _of_numbers(found: Found) -> tuple[float, ...]:
    """Whether the values count up, are sorted and have fractions; their size, its spread, and their share of years."""
    amounts = {at: comparable(on_block[0]) for at, on_block in found.items()}
    numbers = [float(amount) for amount in amounts.values() if isinstance(amount, (int, Decimal))]
    if not numbers:
        return (0,) * 6
    steps = [later - number for number, later in pairwise(numbers)] or [0]
    sizes = [math.log10(1 + abs(number)) for number in numbers]
    rising = fmean(step > 0 for step in steps)
    return (
        rising * (numbers[0] == 1 or median(steps) == 1),
        max(fmean(step >= 0 for step in steps), fmean(step <= 0 for step in steps)),
        fmean(number % 1 > 0 for number in numbers),
        median(sizes),
        pstdev(sizes),
        fmean(1800 < number < 2100 for number in numbers),
    )


def _abbreviates(label: str, name: str) -> float:
    """How much of a field's name a heading has, if its words may be short for the name's: "Conf W", "Qty", "GP"."""
    short, words = words_of(label), words_of(name)
    if not short or not words:
        return 0
    if len(words) > 1 and short[-1] == "".join(word[0] for word in words):
        return 1
    return 2 * _shortened_count(short, words) / (len(short) + len(words))


def _shortened_count(short: Sequence[str], words: Sequence[str]) -> int:
    def is_short_for(letters: str, word: str) -> bool:
        rest = iter(word)
        return letters[0] == word[0] and all(letter in rest for letter in letters)

    return min(len(short), sum(any(is_short_for(letters, word) for letters in short) for word in words))
