"""What the cross-site classifier sees of a page: its hashed words, and measures of its build."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import log1p
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from gleanery.explore.pages.naming import declared_types
from gleanery.explore.pages.schema_fit import Vector
from gleanery.explore.pages.segments import HEADINGS, Segment, Segments
from gleanery.explore.urls.patterns import parse_url
from gleanery.page import Page

BUCKETS = 1 << 15

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d_]{2,}|[$€£¥₫%²?]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PRICE = re.compile(r"[$€£¥₫₹]\s?\d|\d\s?(?:[€£₫円元원đ]|万円|zł|kr|Kč|lei|руб|[A-Z]{3}\b)")
_MAX_TEXT = 6000
_PARAGRAPH = 120


@dataclass(frozen=True)
class PageFeatures:
    buckets: NDArray[np.intp]
    amounts: Vector
    """How much of each bucket's terms the page has."""
    measures: dict[str, float]


def features_of(page: Page, segments: Segments) -> PageFeatures:
    measures = _measures(page, segments)
    amounts: dict[int, float] = {}
    for source, (weight, words) in _terms(page, segments, measures).items():
        distinct = set(words)
        # Each source counts alike, however many words it has.
        amount = weight / (len(distinct) + 4) ** 0.5
        for bucket in (_bucket_of(source, word) for word in distinct):
            amounts[bucket] = amounts.get(bucket, 0.0) + amount
    return PageFeatures(
        np.array(list(amounts), dtype=np.intp), np.array(list(amounts.values()), dtype=np.float32), measures
    )


def _terms(page: Page, segments: Segments, measures: dict[str, float]) -> dict[str, tuple[float, list[str]]]:
    own = [piece for piece in segments.pieces if piece.zone == "own"]
    start = next((at for at, piece in enumerate(own) if piece.tag == "h1"), 0)
    first = next((at for at, piece in enumerate(segments.pieces) if piece.tag == "h1"), 0)
    body, description = page.document.select_one("body"), page.document.select_one("meta[name=description i]")
    metas = page.document.select("meta[property], meta[name]")
    path = parse_url(page.url).segments if page.url else ()
    return {
        "title": (0.5, _words([page.title, segments.heading, description.attr("content") if description else ""])),
        "text": (1.0, _words(piece.text for piece in own[start:])),
        "lead": (0.6, _words(piece.text for piece in own[max(0, start - 5) : start + 25] if len(piece.text) < 50)),
        "cards": (
            0.4,
            _words(piece.text for piece in segments.pieces if piece.zone == "card" and len(piece.text) < 30),
        ),
        "names": (0.7, _names(names for names, at, _ in segments.names if segments.pieces[at].zone == "own")),
        "around": (0.6, _names(names for names, at, end in segments.names if at <= first < end)),
        "body": (0.4, _names([body.attr("class") if body else ""])),
        "types": (0.7, declared_types(page)),
        "metas": (0.4, [meta.attr("property") or meta.attr("name") or "" for meta in metas]),
        "url": (0.7, _names(path[:-1]) + [f"{word}$" for word in _names(path[-1:])]),
        "build": (0.8, [f"{name}{round(value * (4 if 'share' in name else 1))}" for name, value in measures.items()]),
    }


def _words(texts: Iterable[str | None]) -> list[str]:
    return _WORD.findall(" ".join(filter(None, texts))[:_MAX_TEXT].casefold())


def _names(names: Iterable[str | None]) -> list[str]:
    return _WORD.findall(_CAMEL.sub(" ", " ".join(dict.fromkeys(filter(None, names)))[: 2 * _MAX_TEXT]).lower())


def _bucket_of(source: str, word: str) -> int:
    return crc32(f"{source} {word}".encode(errors="replace")) % BUCKETS


def _measures(page: Page, segments: Segments) -> dict[str, float]:
    own, cards = ([piece for piece in segments.pieces if piece.zone == zone] for zone in ("own", "card"))
    lines, whole = segments.lines(), _size(own) + _size(cards) + 1
    paragraphs = [line for line in lines if len(line) > _PARAGRAPH]
    heading = next((at for at, piece in enumerate(segments.pieces) if piece.tag == "h1"), 0)
    following = [piece for piece in segments.pieces[heading:] if piece.zone != "boilerplate"]
    before_cards = next((at for at, piece in enumerate(following) if piece.zone == "card"), len(following))
    path = parse_url(page.url).segments if page.url else ()
    by_place = Counter(piece.place for piece in (*own, *cards) if piece.href and len(piece.text) > 15)
    counts = {
        "own_text": _size(own),
        "card_text": _size(cards),
        "text_before_cards": _size(following[:before_cards]),
        "paragraphs": len(paragraphs),
        "headings": len({piece.line for piece in own if piece.tag in HEADINGS}),
        "linked_headings": len({piece.line for piece in (*own, *cards) if piece.tag in HEADINGS and piece.href}),
        "most_like_links": max(by_place.values(), default=0),
        "longest_run": max(segments.card_counts, default=0),
        "cards": sum(segments.card_counts),
        "own_prices": sum(bool(_PRICE.search(line)) for line in lines if len(line) < _PARAGRAPH),
        "card_prices": sum(bool(_PRICE.search(line)) for line in segments.lines("card")),
        "labels": sum(piece.tag in ("th", "dt") or piece.text.endswith((":", "：")) for piece in own),
        "heading_length": len(segments.heading),
        "url_depth": len(path),
        "url_words": len(_names(path[-1:])),
        "url_digits": max((len(run) for run in re.findall(r"\d+", "/".join(path))), default=0),
        **{tag: len(page.document.select(tag)) for tag in ("h1", "article", "time", "pre", "select", "img")},
    }
    return {
        **{name: log1p(count) for name, count in counts.items()},
        "card_share": _size(cards) / whole,
        "link_share": _size(piece for piece in own if piece.href) / whole,
        "repeated_share": _size(piece for piece in own if piece.repeated) / whole,
        "paragraph_share": sum(map(len, paragraphs)) / whole,
        "early_card_share": sum(piece.zone == "card" for piece in following[:40]) / 40,
        "has_next": float(bool(page.document.select_one("[rel~=next], [class*=pagina i], [class*=pager i]"))),
    }


def _size(pieces: Iterable[Segment]) -> int:
    return sum(len(piece.text) for piece in pieces)
