"""Drafts a schema from a site's own labels and the types of its values."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gleanery.learn.align.choose_pages import choose_pages
from gleanery.learn.align.outline import Outline
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.sample import Sample, find_value, language_of
from gleanery.learn.vocabulary import meanings_of
from gleanery.page import Page
from gleanery.recipe.cutting import split
from gleanery.schema import Field, FieldType, Schema
from gleanery.values import Format

_MAX_FIELDS = 30
_MAX_PAGES_AGREE = 0.7
_PROVEN_TYPES: tuple[FieldType, ...] = ("money", "area", "date", "duration", "email", "phone", "address")
_LIKELY_UNLABELLED = {"price": "money", "description": "text", "author": "text", "location": "text", "company": "text"}
_NOT_THE_RECORD = {"WebSite", "WebPage", "Organization", "BreadcrumbList", "ImageObject", "Thing"}
# Such as 60% or 6戸. With a Latin letter, a leading zero or seven digits in a row, it is a code.
_BARE_NUMBER = re.compile(r"(?!0\d|\d{7})\d[\d.,]*[^A-Za-zＡ-Ｚａ-ｚ\d]{0,2}")
_TITLE = Field(name="title")


class Draft(NamedTuple):
    schema: Schema
    samples: dict[str, str]
    """A value of each field, as a page shows it."""


def draft_schema(pages: Sequence[Page]) -> Draft | None:
    """None if the pages show neither a headline nor a labelled value."""
    chosen = choose_pages(pages)
    common = [Field(name=name) for name in _LIKELY_UNLABELLED]
    sample = Sample([Outline(page) for page in chosen], [_TITLE, *common], language_of(chosen))
    has = sample.traits.plain
    apart = sum(
        has[name]
        for name in ("in_furniture_tag", "in_furniture", "in_aside", "cards", "in_hidden", "in_control", "in_struck")
    )
    is_own = (apart == 0) & (has["coverage"] >= 0.4) & (has["constant"] < 1.5) & (has["source"] <= CellSource.PART)
    is_own &= (has["ends_with_colon"] == 0) & (has["own_label"] == 0) & (has["cut_short"] == 0)
    order = np.lexsort((has["share_of_whole"] < 1, -has["leaves"], has["position"].round(3)))
    fields: dict[str, Field] = {}
    samples: dict[str, str] = {}

    def add(name: str, column: Column, labels: tuple[str, ...] = ()) -> None:
        text = " ".join(column.first.text.split())
        if name and name not in fields and text not in samples.values() and len(fields) < _MAX_FIELDS:
            type, many = type_of(column.texts, sample.plain_format), _is_list(column)
            fields[name] = Field(name=name, type="text" if many or name == "title" else type, many=many, labels=labels)
            samples[name] = text

    headline = np.where(is_own & (has["in_head"] == 0), has["in_headline"] + has["heading"] / 10, 0)
    if headline.max(initial=0) > 0.9:
        add("title", sample.columns[int(headline.argmax())])
    is_labelled = (has["label_strength"] >= 0.7) & (has["same_label"] > 0.9) & (has["label_repeats"] <= 2)
    if len(chosen) == 1:  # nothing but the markup tells a label from a value
        is_labelled &= has["label_strength"] >= 0.9
    for index in order[(is_own & is_labelled & (has["leaves"] < 4))[order]]:
        label = sample.columns[index].first.label.text.strip(" :：")
        name = _name_for(label)
        if "/" not in label or len(split(sample.columns[index].first.text, "/")) == 1:
            add(name, sample.columns[index], () if name.replace("_", " ") == label.casefold() else (label,))
    for at, (name, type) in enumerate(_LIKELY_UNLABELLED.items(), 1):
        named = np.where(is_own, sample.traits.likeness["own_name"][:, 0, at] - has["headline_distance"] / 50, 0)
        fitting = (
            i
            for i in np.argsort(-named)[:10]
            if named[i] > 0.4 and type_of(sample.columns[i].texts, sample.plain_format) in (type, "address")
        )
        if (best := next(fitting, None)) is not None and not any(name in meanings_of(other) for other in fields):
            add(name, sample.columns[best])
    if not fields:
        return None
    kinds = [kind.lower() for kind in chosen[0].embedded.json_ld if kind.isalpha() and kind not in _NOT_THE_RECORD]
    return Draft(Schema(name=kinds[0] if kinds else "item", fields=fields), samples)


def _name_for(label: str) -> str:
    """Short enough for a column of any database."""
    return "_".join(re.findall(r"[^\W_]+", label.casefold())).encode()[:40].decode(errors="ignore").strip("_")


def _is_list(column: Column) -> bool:
    texts, box = column.texts, column.first.box
    if box and len(box.kids) > 1 and all(kid.tag == "li" for kid in box.kids):
        return True
    return 2 * sum(
        any(len(parts := split(text, mark)) > 2 and len(text) < 20 * len(parts) for mark in "、,") for text in texts
    ) > len(texts)


def type_of(texts: Sequence[str], format: Format) -> FieldType:
    """The type that most of a column's texts have."""

    def holds(type: FieldType, *, proven: bool) -> bool:
        readings = [(find_value(type, text, format), text) for text in texts]
        if proven:
            fitting = sum(bool(r and r.marked and 3 * (r.end - r.start) >= len(text)) for r, text in readings)
        else:
            fitting = sum(bool(r and _BARE_NUMBER.fullmatch(text)) for r, text in readings)
        return fitting >= _MAX_PAGES_AGREE * sum(
            any(map(str.isdigit, text)) or "@" in text for text in texts
        ) and 3 * fitting > len(texts)

    if all(text.startswith(("http://", "https://", "www.")) for text in texts):
        return "url"
    bare: tuple[FieldType, ...] = ("year", "integer", "number")
    proven = next((type for type in _PROVEN_TYPES if holds(type, proven=True)), None)
    return proven or next((type for type in bare if holds(type, proven=False)), "text")
