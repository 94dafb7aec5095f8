"""What speaks for or against each column of a sample as the place of one field."""

import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import compress

import numpy as np

from gleanery.heap import learning_cache
from gleanery.learn.columns import Cell, CellSource, Column, Robustness, is_long_text, takes_prose
from gleanery.learn.columns.attributes import PLAYERS
from gleanery.learn.columns.cuts.spans import LEADING_CODE, SERIAL_NUMBER
from gleanery.learn.columns.identifiers import is_identifier_for_name
from gleanery.learn.columns.labels import before_colon
from gleanery.learn.features.of_column import LIKENESSES, probes_of
from gleanery.learn.features.of_meaning import sort_fits
from gleanery.learn.features.refusals import refusals_for
from gleanery.learn.features.sample import LONGEST_TYPED, Sample, find_value
from gleanery.learn.features.usual_places import (
    in_usual_place,
    is_own_link,
    leads_elsewhere,
    leads_off_site,
    numbers_the_record,
    wants_former_price,
)
from gleanery.learn.meaning.glossary import is_usual_label
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.normalise import plain
from gleanery.learn.precedents import known_values
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.page import Page
from gleanery.page.urls import host_of, url_key
from gleanery.schema import Field
from gleanery.values import Format, Reading
from gleanery.values.dates import Counted
from gleanery.values.types.contacts import BARE_ADDRESS

_ADDRESS = re.compile(rf"(?:https?:)?/\S*|www\.\S+|{BARE_ADDRESS.pattern}")
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b|image|photo|img", re.IGNORECASE)
_CANONICAL = 'link[rel=canonical], meta[property="og:url"]'
_MIN_NAMING = 0.38
_NAMED = 0.6  # as `canonical_url` is by `rel=canonical`
_LONGEST_WITH_CHOICE = 150
_FEW_LABELS = 5


class FieldFeatures:
    """`evidence["name"]` has a number for each column. `showing` marks those that agree with an example."""

    def __init__(self, sample: Sample, field: Field, showing: np.ndarray | None = None) -> None:
        self.sample, self.field = sample, field
        self._arrays = dict(sample.traits.plain)
        at = sample.place_of(field)
        # Only a field of a type that could take the same text is a rival for it.
        rivals = [index for index, other in enumerate(sample.fields) if index != at and _compete(field, other)]
        for name in LIKENESSES:
            likeness = sample.traits.likeness[name]
            own = self._arrays[name] = likeness[:, 0, at]
            self._arrays[f"{name}_unlike"] = np.where(likeness[:, 1, at] >= own, likeness[:, 1, at], 0)
            self._arrays[f"{name}_rival"] = np.maximum(likeness[:, 0, rivals].max(axis=1, initial=0) - own, 0)
        is_list = self["is_list"] > 0
        self._measure("fit", self._fit, ~is_list | field.many)
        # A text that was cut at another field's word is of no use to this one.
        is_anothers = (
            (self["source"] == CellSource.RUNNING_TEXT) & (self["label_strength"] < 0.9) & (self["label"] == 0)
        )
        is_anothers &= sample.traits.likeness["label"][:, 0].any(axis=1)
        # What all pages have word for word, with no label, is the site's name, blurb, logo, keywords or a tooltip.
        is_link = (field.type in ("url", "image")) & (self["is_address"] > 0)  # a relative one may differ by its base
        is_own = (self.names_the_record == 1 or self.describes_the_record) | is_link
        is_own |= field.many & ((self["names_site"] > 0) | (self["source"] >= CellSource.META))
        is_own |= self["is_tooltip"] > 0
        is_site_name = is_own & (self["constant"] > 1.5) & (self["label"] == 0)
        is_rest_of_heading = (
            (self["source"] == CellSource.RUNNING_TEXT) & (self["label_strength"] < 0.7) & (self["heading"] > 0)
        )
        self._arrays["fit"] *= self._is_named_enough() & ~(is_anothers | is_site_name | field.many & is_rest_of_heading)
        # A list that starts under the field's label and goes on under others has their items too.
        self._arrays["fit"] *= ~((self["item_labels"] > 0) & (self["label"] >= 0.8) & (self["label_strength"] >= 0.9))
        # In a block that holds the headline and more, whatever comes first would pass for the value.
        if not (self.names_the_record or self.describes_the_record or sample.outlines[0].is_record):
            self._arrays["fit"] *= ~((self["holds_headline"] > 0) & (self["lines"] > 1) & (self["leaves"] > 2))
        if self.describes_the_record:  # the text under such a label may start with a heading of its own
            self._arrays["fit"] *= ~((self["heading"] > 0) & (self["label"] >= _NAMED) & (self["rest_of_parent"] > 7))
        for index in np.flatnonzero(
            (self["fit"] > 0) & (self["hold"] > Robustness.SCOPED_LABEL) & (self["position"] >= 0)
        ):
            self._arrays["fit"][index] *= not self._slips(sample.columns[index], at)
        if field.type == "url" and not is_own_link(field, sample.record_name):
            self.refuse(self._links_to_its_page, unless_named=not leads_elsewhere(field, sample.record_name))
        if leads_off_site(field, sample.record_name):
            self.refuse(self._stays_on_site, unless_named=True)  # a named one may be a redirect that counts clicks
        if wants_former_price(field):
            self.refuse(sample.is_sometimes_struck, unless_named=True)
            if (self["fit"] * self["in_struck"] * (self["cards"] == 0)).any():  # then a plain amount is the one to pay
                self._arrays["fit"] *= self["in_struck"] + self["in_former"] + (self["label"] >= _NAMED) > 0
        for is_refused, unless_named in refusals_for(field, sample, is_name=self.names_the_record > 0):
            self.refuse(is_refused, unless_named=unless_named)
        if showing is not None:
            self._arrays["fit"] = np.maximum(self._arrays["fit"], 0.5 * showing)
        self._arrays["sort_fit"] = sort_fits(sample, field, self["fit"] > 0)
        self._arrays["usual_place"] = in_usual_place(field, sample.record_name, self._arrays)
        if wants_former_price(field):  # what speaks against any other price speaks for this one
            self._arrays |= dict.fromkeys(("in_struck", "in_former"), np.zeros_like(self["fit"]))
        fits = self["fit"] > 0
        self._measure("example", self._example_likeness, fits & bool(self._examples or known_values(field)))
        self._measure("has_items", lambda column: column.has_items, fits & field.many)
        self._measure("item_gap", self._item_gap, fits & bool(field.many and self._example_shapes))
        self._measure("list_label", lambda c: sample.vocabulary.of_label(_heading_of(c))[0, at], fits & is_list)

    def __getitem__(self, name: str) -> np.ndarray:
        return self._arrays[name]

    def refuse(self, is_refused: Callable[[Column], bool], *, unless_named: bool, min_strength: float = 0) -> None:
        """Rule out such columns. A column is named if its name is the field's, or a label of `min_strength` is."""
        labels, names = self["label"], self["own_name"]
        for index in np.flatnonzero(self["fit"] > 0):
            column = self.sample.columns[index]
            is_labelled = labels[index] >= _NAMED and column.first.label.strength >= min_strength
            if not (unless_named and (is_labelled or names[index] >= _NAMED)) and is_refused(column):
                self._arrays["fit"][index] = 0

    @cached_property
    def names_the_record(self) -> float:
        """How likely the field is to be what a page has for its headline."""
        field, sample = self.field, self.sample
        if field.type != "text" or field.many or field.choices or self.describes_the_record:
            return 0
        name = [word for word in words_of(field.name) if word not in words_of(sample.record_name)]
        if not name or "title" in meanings_of(" ".join(name)):
            return 1
        others = (meanings_of(other.name) for other in sample.fields)
        if field is not sample.fields[0] or any("title" in meanings for meanings in others):
            return 0
        return 1 if "title" in meanings_of("".join(words_of(field.description)[-1:])) else 0.7

    @cached_property
    def describes_the_record(self) -> bool:
        """The field is a few sentences, which pages often leave without a label."""
        return is_long_text(self.field)

    @cached_property
    def is_second_of_type(self) -> bool:
        """A page's one unlabelled amount is its price, and not its deposit."""
        if self.field.type == "text" or wants_former_price(self.field):
            return False
        alike = [other for other in self.sample.fields if other.type == self.field.type]
        plainest = [other for other in alike if other.name in language_words("types").get(other.type, ())]
        return self.field is not (plainest or alike)[0]

    def _measure(self, name: str, of_column: Callable[[Column], float], where: np.ndarray) -> None:
        """Elsewhere it is 0."""
        self._arrays[name] = np.zeros(len(where), dtype=np.float32)
        self._arrays[name][where] = [*map(of_column, compress(self.sample.columns, where.tolist()))]

    def _is_named_enough(self) -> np.ndarray:
        """A bare number could be anything, so something must name it. A block has few enough to rank them all."""
        if self.sample.outlines[0].is_record:
            return np.ones(len(self.sample.columns), dtype=bool)
        names = ("label", "own_name", "outer_name", "outer_label", "text_word", "link_target")
        is_named = np.maximum.reduce([self[name] for name in names]) >= _MIN_NAMING
        if self.field.type in ("integer", "number", "boolean") or self.is_second_of_type:
            return np.asarray(is_named)
        if self.field.type == "year":
            return np.asarray(
                is_named
                | (self["own_name"] + self["in_title"] + self["in_headline"] > 0)
                | (self["headline_distance"] < 2) & (self["position"] >= 0)
            )
        if self.field.type in ("money", "area", "duration"):
            return np.asarray(is_named | (self["fit"] == 1))
        return np.ones(len(is_named), dtype=bool)

    def _slips(self, column: Column, at: int) -> bool:
        """It has the field's label or link on one page and another on the next: it counts rows that come and go."""
        if len(column.cells) < 2:
            return False
        if not column.is_list and self.sample.mixed_targets(self.field, column) >= _NAMED:
            return True
        label_of = _label_of_item if column.is_list else _label_of
        labels = Counter(filter(None, (label_of(cells[0]) for cells in column.cells.values())))
        likenesses = {label: self.sample.vocabulary.of_label(label)[0, at] for label in labels}
        # Where each page has words of its own there, some are like a label by chance.
        steady = (likenesses[label] for label, pages in labels.items() if pages > 1 or len(labels) <= _FEW_LABELS)
        return max(steady, default=0) >= 0.6 and min(likenesses.values()) == 0

    def _links_to_its_page(self, column: Column) -> bool:
        links = ((at, self.sample.outlines[at].page.absolute(cell.text)) for at, cell in probes_of(column, 2))
        return all(url_key(link or "") in self._own_urls[at] for at, link in links)

    @cached_property
    def _own_urls(self) -> list[set[str]]:
        return [self._urls_of(outline.page) for outline in self.sample.outlines]

    def _urls_of(self, page: Page) -> set[str]:
        """A page's canonical URL may be its source on another site, which a field such as `source_url` does want."""
        named = page.document.select(_CANONICAL) if leads_elsewhere(self.field, self.sample.record_name) else ()
        stated = (page.absolute(node.attr("href") or node.attr("content") or "") for node in named)
        return set(map(url_key, filter(None, (page.url, *stated))))

    def _stays_on_site(self, column: Column) -> bool:
        pages = ((self.sample.outlines[at].page, cell) for at, cell in probes_of(column, 3))
        links = ((page.url, page.link_to(cell.text)) for page, cell in pages)
        return all(own and link and host_of(link) == host_of(own) for own, link in links)

    def _item_gap(self, column: Column) -> float:
        """How unlike the examples a list's items look."""
        cells = next(iter(column.cells.values()))
        shapes = [shape_of(cells[at].text) for at in {0, len(cells) // 2, len(cells) - 1}]
        return sum(min(math.dist(shape, other) for other in self._example_shapes) for shape in shapes) / len(shapes)

    @cached_property
    def _example_shapes(self) -> list[tuple[float, ...]]:
        return [shape_of(example) for example in self.field.examples if example.strip()]

    def _fit(self, column: Column) -> float:
        """0 if the column cannot hold the field; 1 if its text proves the type; between if it merely may."""
        way = column.locators[0]
        if way.pattern == LEADING_CODE and self.field.type != "text":  # 2019-1 is no month here
            return 0
        if way.pattern == SERIAL_NUMBER and not numbers_the_record(self.field, self.sample.record_name):
            return 0
        if way.joined and not (takes_prose(self.field) if way.label else self.describes_the_record):
            return 0
        if self.field.type == "text" and not self.field.pattern and not self.field.choices:
            return 0 if column.first.names in ("href", "src") or is_identifier_for_name(self.field, column) else 0.5
        fits = self.sample.fits.setdefault(self._kind, {})
        if column not in fits:
            fits[column] = max(self.cell_fit(cell, at) for at, cell in probes_of(column, 2))
        return fits[column]

    @cached_property
    def _kind(self) -> object:
        """Fields of one kind fit the same columns."""
        field = self.field
        return field.name if field.pattern or field.choices else (field.type, bool(field.months_of))

    def cell_fit(self, cell: Cell, at: int) -> float:
        field, text, format = self.field, cell.text, self.sample.plain_format
        if len(text) > (_LONGEST_WITH_CHOICE if field.choices else LONGEST_TYPED) and field.type not in (
            "url",
            "image",
        ):
            return 0
        if field.pattern or field.choices:
            return float(self.sample.read(field, text, format, at) is not None)
        if field.type in ("url", "image"):
            if cell.names != "href" and "src" not in cell.names and not _ADDRESS.fullmatch(text):
                return 0
            is_played = cell.box is not None and cell.box.tag in PLAYERS
            is_picture = ("src" in cell.names and not is_played) or _PICTURE.search(text) is not None
            return float(is_picture) if field.type == "image" else 0.5 if is_picture else 1
        if field.type == "address" and not any(map(str.isalpha, text)):
            return 0
        if reading := find_value(field.type, text, format):
            if field.type == "date" and _is_part_of_a_date(cell, reading, format):
                return 0
            return 1 if reading.marked else 0.5
        if field.type in ("text", "address"):
            return 0.5
        if (
            len(text) < 40 and cell.label.text and field.type in ("money", "area")
        ):  # "none", months, or a unit in the label
            return 0.5 * (self.sample.read(field, text, format, at) is not None or text[0].isdigit())
        return 0

    def _example_likeness(self, column: Column) -> float:
        """1 if some value is one of the schema's examples or another site's values; less if it shares their words."""
        known = known_values(self.field)
        if column.first.source == CellSource.URL or self.field.type != "text":
            return 0
        texts = {cell.text for cells in column.cells.values() for cell in cells[:4] if len(cell.text) < 150}
        # Other sites have many values, so one that recurs may do so by chance.
        best = min(1.0, 2 * sum(plain(text) in known for text in texts) / len(texts)) if known and texts else 0.0
        for text in texts:
            tokens = _tokens_of(text)
            if not self._example_tokens.isdisjoint(tokens):
                shares = (
                    len(example & tokens) / len(example) * (1 if example == tokens else 0.6)
                    for example in self._examples
                )
                best = max(best, *shares)
        return best

    @cached_property
    def _examples(self) -> list[frozenset[str]]:
        return [tokens for example in self.field.examples if (tokens := _tokens_of(example))]

    @cached_property
    def _example_tokens(self) -> frozenset[str]:
        return frozenset().union(*self._examples)


@learning_cache(50_000)
def _tokens_of(text: str) -> frozenset[str]:
    """Its words, with all numbers alike: "3.5L" is "1.6L". A bare number is no word."""
    tokens = (re.sub(r"\d+", "0", token) for token in re.findall(r"\w+(?:[.-]\w+)*", text))
    return frozenset(token if len(token) == 1 else token.casefold() for token in tokens if token.strip("0.-"))


@learning_cache(50_000)
def shape_of(text: str) -> tuple[float, ...]:
    """Texts of one kind lie close together."""
    start = text[:200].lstrip("▢□☐•·- ") or text
    words = start.split()
    return (
        math.log2(len(text)) / 3,
        math.log2(len(words)) / 3,
        math.sqrt(sum(map(str.isdigit, start)) / len(start)) * 1.5,
        start[0].isnumeric() * 0.4,
        sum(word[0].isupper() for word in words) / len(words) * 0.5,
        sum(map(str.isupper, start)) / len(start) * 0.7,
        (text[-1] in ".。!") * 0.3,
    )


def _is_part_of_a_date(cell: Cell, own: Reading, format: Format) -> bool:
    """It is the "19 March" of "19 March, 2024", whose year must not be guessed, or one end of a range of days."""
    if not (whole := find_value("date", cell.whole, format)) or isinstance(whole.value, Counted):
        return False
    if isinstance(own.value, Counted):
        return str(whole.value)[5:10] == str(own.value)[5:10]
    last = find_value("date", cell.whole, format._replace(wants_end=True))
    return last is not None and own.value == last.value != whole.value


def _heading_of(column: Column) -> str:
    """The label under which a list's rule finds all of it, and nothing further."""
    best = column.locators[0]
    return best.label or "" if column.is_list and best.hold <= Robustness.SCOPED_LABEL and not best.side else ""


def _label_of_item(cell: Cell) -> str:
    """Only a marked and known label counts, since a list may start with a heading of its own."""
    return cell.label.text if cell.label.strength == 1 and is_usual_label(words_of(cell.label.text)) else ""


def _label_of(cell: Cell) -> str:
    """The clear label before the cell, or else the one that its own text starts with, or a link's words."""
    if cell.names == "href" and cell.box:
        return cell.label.text if cell.label.strength >= 0.9 else cell.box.text[:30]
    if cell.source == CellSource.PART and cell.label.strength >= 0.9:  # a colon in it is the value's own
        return cell.label.text
    if len(label := before_colon(cell.text)) < min(30, len(cell.text)) and not cell.text.startswith(f"{label}://"):
        return label
    if cell.label.strength >= 0.7 or not cell.box or len(cell.box.kids) != 2:
        return cell.label.text if cell.label.strength >= 0.7 else ""
    first, second = cell.box.kids
    return (second if first.text[0].isdigit() else first).text[:30]  # "3 bedrooms"


def _compete(field: Field, other: Field) -> bool:
    return (
        field.type == other.type
        or {field.type, other.type} <= {"integer", "number"}
        or other.type == "text"
        or field.type == "text"
    )
