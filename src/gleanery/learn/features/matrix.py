"""The ranker's features for (field, column) pairs. None names a host, a class, a path, a field or a word."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from gleanery.heap import learning_cache
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.layers import LAYERS, Narrowing
from gleanery.learn.features.of_column import (
    COLUMN_TRAITS,
    LIKENESSES,
    LIST_TRAITS,
    PLACE_TRAITS,
    TEXT_TRAITS,
    probes_of,
)
from gleanery.learn.features.of_edges import OF_EDGES, of_edges
from gleanery.learn.features.of_field import FieldFeatures, shape_of
from gleanery.learn.features.of_links import OF_LINKS, of_links
from gleanery.learn.features.of_meaning import OF_MEANING, of_meaning
from gleanery.learn.features.of_menus import OF_MENUS, of_menus
from gleanery.learn.features.of_role import OF_ROLE, of_role
from gleanery.learn.features.of_template import OF_TEMPLATE, of_template
from gleanery.learn.features.sample import UNTYPED, Found, find_value
from gleanery.learn.features.signs import SIGNS, signs_of
from gleanery.learn.normalise import comparable, plain
from gleanery.learn.vocabulary import words_of
from gleanery.values import Format
from gleanery.values.dates import Counted

__all__ = ["FEATURES", "LAYER_FEATURES", "Found", "Measured", "measure"]

_MIDDLING = 6  # a sum of the layers that is right about as often as not
_MOST_IN_TRAINING = {"constant": 2.3}  # training sees fewer of a site's pages than learning does
# Past these, longer is no less likely.
_MOST_FOR_PROSE = {"lines": 2, "leaves": 2.5, "length": 10, "item_length": 10, "words": 7.5, "separators": 1}

_PLAIN = (
    *COLUMN_TRAITS, *LIST_TRAITS, *TEXT_TRAITS, *PLACE_TRAITS, "example", "has_items", "list_label",
    "sort_fit", "usual_place",
    *(name + side for name in LIKENESSES for side in ("", "_unlike", "_rival")),
)  # fmt: skip
_OF_VALUES = (
    "yield", "read_share", "proven", "value_share", "value_start", "further_values", "value_variety", "is_zero",
    "magnitude_gap", "shape_gap", "worst_shape_gap", "example_words", "other_type", "is_its_label", "item_digits",
    "item_length", "item_length_spread", "in_source",
)  # fmt: skip
_OF_RIVALRY = (
    "layers", "behind_best", "rank", "naming", "naming_behind", "best_naming", "agreeing", "agreeing_layers",
    "agreeing_naming", "agreeing_json_ld", "agreeing_meta", "agreeing_script", "agreeing_seen", "agreeing_against",
    "agreeing_headline", "agreeing_url", "vote", "vote_on_own_pages", "vote_behind", "inside_better",
    "around_better", "longest_share", "size_rank", "nearer_rank", "amount_rank",
)  # fmt: skip
_WHOLE_URL = re.compile(r"https?://\S+")
_OF_FIELD = (
    "names_the_record",
    "describes_the_record",
    "is_many",
    "is_text",
    "is_count",
    "has_pattern",
    "has_examples",
    "has_labels",
    "earlier_of_type",
)
LAYER_FEATURES = tuple(f"layer {layer.name}" for layer in LAYERS)
_OF_PAGES = (*OF_TEMPLATE, *OF_LINKS, *OF_MENUS)
FEATURES = (
    *_PLAIN, *LAYER_FEATURES, *_OF_VALUES, *_OF_RIVALRY, *_OF_FIELD, *OF_MEANING, *SIGNS, *OF_ROLE, *OF_EDGES,
    *_OF_PAGES,
)  # fmt: skip


@dataclass(frozen=True)
class Measured:
    """The columns that the layers left for one field, with what each would give and a row of FEATURES for each."""

    columns: list[Column]
    found: list[Found]
    rows: np.ndarray


def measure(evidence: FieldFeatures, narrowing: Narrowing) -> Measured:
    sample, field = evidence.sample, evidence.field
    found = [sample.values_of(field, sample.columns[index]) for index in narrowing.kept]
    yielding = [bool(on_pages) for on_pages in found]
    kept, scores, found = narrowing.kept[yielding], narrowing.scores[:, yielding], list(filter(None, found))
    columns = [sample.columns[index] for index in kept]
    if not columns:
        return Measured([], [], np.zeros((0, len(FEATURES)), dtype=np.float32))
    table = {name: evidence[name][kept] for name in _PLAIN} | dict(zip(LAYER_FEATURES, scores, strict=True))
    of_values = np.array([_of_values(evidence, *pair) for pair in zip(columns, found, strict=True)])
    table |= zip(_OF_VALUES, of_values.T, strict=True)
    same, differs = _agreement(found, len(sample.outlines))
    table |= _of_rivalry(table, columns, found, same, differs)
    table |= of_meaning(sample, field, columns, table)
    of_field = (
        evidence.names_the_record,
        evidence.describes_the_record,
        field.many,
        field.type == "text",
        field.type in ("integer", "number", "year"),
        bool(field.pattern or field.choices),
        bool(field.examples),
        bool(field.labels),
        evidence.is_second_of_type,
    )
    table |= {name: np.full(len(columns), float(value)) for name, value in zip(_OF_FIELD, of_field, strict=True)}
    table |= signs_of(table, evidence, columns, same, differs)
    table |= of_role(evidence, columns, found, table, same)
    table |= of_edges(sample, field, columns, table)
    if sample.outlines[0].is_record:  # a list's columns have features of their own for these
        table |= dict.fromkeys(_OF_PAGES, np.zeros(len(columns)))
    else:
        table |= of_template(sample, field, columns, table) | of_links(sample, field, found, table)
        table |= of_menus(sample, field, columns, table)
        is_prose = evidence.describes_the_record | table["is_joined"]
        table |= {name: np.minimum(table[name], most) for name, most in _MOST_IN_TRAINING.items()}
        table |= {n: np.where(is_prose, np.minimum(table[n], most), table[n]) for n, most in _MOST_FOR_PROSE.items()}
    return Measured(columns, found, np.array([table[name] for name in FEATURES], dtype=np.float32).T)


def _of_values(evidence: FieldFeatures, column: Column, found: Found) -> tuple[float, ...]:
    sample, field = evidence.sample, evidence.field
    format, probes = sample.format_of(field, column), probes_of(column, 4)
    text = column.cells[next(iter(found))][0].text
    items = [cell.text for at, _ in probes for cell in column.cells[at][:: 1 + len(column.cells[at]) // 12]]
    firsts = [comparable(on_page[0]) for on_page in found.values()]

    share, start, further = 1.0, 0.0, False
    if field.pattern:
        share = len(str(firsts[0])) / len(text)
    elif field.type not in UNTYPED and (reading := find_value(field.type, text, format)):
        share, start = (reading.end - reading.start) / len(text), math.log2(1 + reading.start)
        further = any(map(str.isdigit, text[reading.end :]))

    magnitude_gap = shape_gap = worst_shape_gap = example_words = 0.0
    if field.examples and field.type == "text":
        shapes = np.array([shape_of(item) for item in items])[:, None] - [
            shape_of(e) for e in field.examples if e.strip()
        ]
        gaps = np.linalg.norm(shapes, axis=2).min(axis=1)
        shape_gap, worst_shape_gap = gaps.mean(), gaps.max()
        known = {word for example in field.examples for word in words_of(example) if not word.isdigit()}
        example_words = sum(not known.isdisjoint(words_of(item[:200])) for item in items) / len(items)
    elif isinstance(firsts[0], (int, Decimal)):
        usual = [comparable(sample.read(field, example, format, 0)) for example in field.examples]
        sizes = [_magnitude(value) for value in usual if isinstance(value, (int, Decimal))]
        magnitude_gap = min((abs(_magnitude(firsts[0]) - size) for size in sizes), default=0)

    lengths = [math.log2(len(item)) for item in items]
    return (
        len(found) / len(sample.outlines),
        sum(map(len, found.values())) / sum(map(len, column.cells.values())),
        sum(evidence.cell_fit(cell, at) for at, cell in probes) / len(probes),
        share,
        start,
        further,
        (len(set(firsts)) - 1) / (len(firsts) - 1) if len(firsts) > 1 else 0.75,
        sum(value == 0 for value in firsts) / len(firsts),
        magnitude_gap,
        shape_gap,
        worst_shape_gap,
        example_words,
        _other_type_share(field.type, text, sample.plain_format),
        len(text) < 40 and sample.vocabulary.strongest(text) >= 0.8 and not any(map(str.isdigit, text)),
        sum(any(map(str.isnumeric, item[:40])) for item in items) / len(items),
        sum(lengths) / len(lengths),
        max(lengths) - min(lengths),
        math.log2(1 + sample.surroundings[next(iter(found))].count_in_source(text)) if 4 < len(text) < 40 else -1,
    )


def _magnitude(value: int | Decimal) -> float:
    return math.log10(1 + abs(float(value)))


@learning_cache(20_000)
def _other_type_share(own: str, text: str, format: Format) -> float:
    """How much of the text is plainly a value of another type."""
    if own == "text" and _WHOLE_URL.fullmatch(text):
        return 1
    others = (type for type in ("money", "area", "date", "phone") if type != own and (own, type) != ("year", "date"))
    readings = filter(None, (find_value(type, text, format) for type in others))
    return max(((r.end - r.start) / len(text) for r in readings if r.marked or isinstance(r.value, Counted)), default=0)


def _of_rivalry(
    table: dict[str, np.ndarray],
    columns: Sequence[Column],
    found: Sequence[Found],
    same: np.ndarray,
    differs: np.ndarray,
) -> dict[str, np.ndarray]:
    """How each column stands among the field's others, and what those that give the same values say for it."""
    layers = np.sum([table[name] for name in LAYER_FEATURES], axis=0)
    label = table["label"] * np.minimum(1, 0.6 + table["label_strength"])
    in_text, target = table["text_word"] * (table["digits"] > 0), 0.8 * table["link_target"]
    naming = np.maximum.reduce([label, table["own_name"], in_text, 0.7 * table["outer_name"], target])
    against = np.maximum.reduce(
        [table["label_unlike"], table["own_name_unlike"], table["label_rival"], table["in_struck"], table["in_former"]]
    )
    others = same * ~np.eye(len(columns), dtype=bool)
    source = table["source"]

    def best_of(weights: np.ndarray, among: np.ndarray = others) -> np.ndarray:
        return np.asarray((among * weights[None, :]).max(axis=1))

    # A place has one vote, however many columns lead to it.
    numbers: dict[object, int] = {}
    keys = ((column.first.box or column, next(iter(column.cells))) for column in columns)
    places = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    ways = np.bincount(places)[places]
    weights = np.exp((layers - layers.max()) / 1.5) / ways
    apart = others * (places[:, None] != places)
    # Among nothing but poor columns, the best of them is still poor.
    abstaining = np.exp((_MIDDLING - layers.max()) / 1.5)
    vote = same @ weights / (weights.sum() + abstaining)
    inside, longest_share = _containment(found, layers)
    above = np.maximum(layers - layers.max() + 6, 0)
    amounts = np.array(
        [float(v) if isinstance(v := comparable(next(iter(f.values()))[0]), (int, Decimal)) else 0 for f in found]
    )
    distance = np.where(table["position"] < 0, 99, table["headline_distance"])
    proven = table["proven"] >= table["proven"].max() - 0.25

    def share_below(key: np.ndarray) -> np.ndarray:
        differing = (same < 0.5) * weights[None, :]
        return np.asarray((differing * (key[None, :] < key[:, None])).sum(axis=1) / weights.sum())

    return {
        "layers": layers,
        "behind_best": layers.max() - layers,
        "rank": np.argsort(np.argsort(-layers, kind="stable")),
        "naming": naming,
        "naming_behind": naming.max() - naming,
        "best_naming": best_of(naming, same < 0.3),
        "agreeing": np.log2(1 + apart @ (1 / ways)),
        "agreeing_layers": best_of(above, apart),
        "agreeing_naming": best_of(naming, same),
        "agreeing_json_ld": best_of((source == CellSource.JSON_LD) * (0.1 + naming), same),
        "agreeing_meta": best_of(
            ((source == CellSource.META) | (source == CellSource.ATTRIBUTE)) * (0.1 + naming), same
        ),
        "agreeing_script": best_of((source == CellSource.SCRIPT) * (0.1 + naming), same),
        "agreeing_seen": best_of((source <= CellSource.PART) * (1 - table["in_hidden"]) * (1 - table["in_head"]), same),
        "agreeing_against": best_of(against),
        "agreeing_headline": best_of(table["heading"], same),
        "agreeing_url": best_of(table["in_url"], same),
        "vote": vote,
        "vote_on_own_pages": same @ weights / ((same + differs) @ weights + abstaining),
        "vote_behind": vote.max() - vote,
        "inside_better": best_of(above, inside),
        "around_better": best_of(above, inside.T),
        "longest_share": longest_share,
        "size_rank": share_below(-table["items"] - table["length"] * (table["items"] == 0) / 100),
        "nearer_rank": np.log2(
            1 + ((same < 0.5) & proven[None, :] & (distance[None, :] < distance[:, None])).sum(axis=1)
        ),
        "amount_rank": share_below(amounts),
    }


def _agreement(found: Sequence[Found], pages: int) -> tuple[np.ndarray, np.ndarray]:
    """[i, j]: on what share of column i's pages column j gives the same values, and on what share others."""
    codes: dict[Any, int] = {}
    grid = np.zeros((len(found), pages), dtype=np.int32)
    for row, on_pages in enumerate(found):
        for at, on_page in on_pages.items():
            grid[row, at] = codes.setdefault(tuple(map(comparable, on_page)), len(codes) + 1)
    present = grid > 0
    both, equal, counts = present[:, None] & present[None], grid[:, None] == grid[None], present.sum(axis=1)[:, None]
    return (both & equal).sum(axis=2) / counts, (both & ~equal).sum(axis=2) / counts


def _containment(found: Sequence[Found], layers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[i, j]: column i's text is a part of column j's. And how much it is of the longest good column that holds it."""
    texts = [
        {at: "".join(plain(v) for v in on_page if isinstance(v, str))[:3000] for at, on_page in on_pages.items()}
        for on_pages in found
    ]
    inside, longest_share = np.zeros((len(found), len(found))), np.ones(len(found))
    with_text: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, mine in enumerate(texts):
        for at, text in mine.items():
            with_text[at][text].append(row)
    score = layers.tolist()

    @cache  # many columns have the same text
    def holding(at: int, text: str) -> list[tuple[float, list[int], float]]:
        wholes = (pair for pair in with_text[at].items() if text in pair[0] and text != pair[0])
        return [(len(text) / len(whole), rows, max(score[row] for row in rows)) for whole, rows in wholes]

    for row, mine in enumerate(texts):
        around = [each for at, text in islice(mine.items(), 3) if text for each in holding(at, text)]
        if around:
            inside[row, [other for _, rows, _ in around for other in rows]] = 1
            longest_share[row] = min((share for share, _, best in around if best > score[row] - 1), default=1)
    return inside, longest_share
