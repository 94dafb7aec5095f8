"""What the model sees of each block: sizes, links, position and hints. It sees no word of the page."""

import re
from collections import Counter

import numpy as np
from numpy.typing import ArrayLike

from gleanery.ml.boosted_trees import Floats
from gleanery.page.content.blocks import Blocks, Indexes
from gleanery.page.content.hints import HINTS, hints_of
from gleanery.page.page import Page

_TAGS = {"p": 1, "li": 2, "dd": 3, "dt": 3, "td": 4, "th": 4, "pre": 5, "h1": 6, "h2": 7, "h3": 8}
_TAGS |= {"h4": 9, "h5": 9, "h6": 9, "summary": 10, "button": -1}
_TITLE = _TAGS["h1"]
_DECLARED = {
    "product": re.compile("Product"),
    "article": re.compile("Article|BlogPosting"),
    "list": re.compile('CollectionPage|"ItemList'),
    "forum": re.compile("Discussion|QAPage"),
}
_DIGIT = re.compile("[0-9]")
_PRICE = re.compile("[$€£¥₫₹円]")
_ENDINGS = {**dict.fromkeys(".。", 3), **dict.fromkeys('!！"”)', 2), **dict.fromkeys("?？:：", 1), "…": -1}
_PROSE_BYTES = 80
_PAGE_HINTS = ("main", "article", "post", "product", "card", "comment", "prose", "filter")


class Features:
    def __init__(self, page: Page, blocks: Blocks) -> None:
        self.blocks = blocks
        elements, sizes = blocks.outline.elements, blocks.sizes
        tags = [element.tag for element in elements]
        self._names = [f"{tag} {element.attr('class') or ''}" for tag, element in zip(tags, elements, strict=True)]
        self._tags = np.array([_TAGS.get(tag, 0) for tag in tags])[blocks.boxes]
        self._total = sizes.sum()
        self._box_sizes = blocks.inside(sizes)
        characters = np.array([len(text) for text in blocks.texts])
        self._link_share = np.minimum(np.array(blocks.outline.linked)[blocks.boxes] / characters, 1)
        self._links = sizes * self._link_share
        self._prose = (sizes - self._links) * (sizes >= _PROSE_BYTES)
        self._levels = self._ancestors()
        ended = np.bincount(blocks.ends, minlength=len(elements) + 1)
        self._depths = np.cumsum(1 - ended)[blocks.boxes]
        self._groups = self._look_alikes()
        self.columns: dict[str, ArrayLike] = {}
        self._add_text(page)
        self._add_surroundings()
        self._add_position()
        self._add_hints()
        self._add_page(page)

    def rows(self) -> Floats:
        rows = np.empty((len(self.columns), len(self.blocks.boxes)), dtype=np.float32)
        for index, column in enumerate(self.columns.values()):
            rows[index] = column
        return rows.T

    def _ancestors(self) -> dict[int, Indexes]:
        """Each block's ancestors at some levels. A wrapper that adds no text is no level."""
        parents, numbers = self.blocks.parents, np.arange(len(self.blocks.parents))
        is_wrapped = (self._box_sizes[parents] == self._box_sizes) & (numbers > 0)
        up = parents[np.maximum.accumulate(np.where(is_wrapped, 0, numbers))]
        levels, at = {}, self.blocks.boxes
        for level in range(1, 6):
            levels[level] = at = up[at]
        del levels[4]
        return levels

    def _look_alikes(self) -> Indexes:
        """A number that blocks share if they and their parents have the same tag and class, at the same depth."""
        names, parents = self._names, self.blocks.outline.parents
        numbers: dict[tuple[str, str, int], int] = {}
        keys = zip(self.blocks.boxes.tolist(), self._depths.tolist(), strict=True)
        return np.array([numbers.setdefault((names[box], names[parents[box]], at), len(numbers)) for box, at in keys])

    def _add_text(self, page: Page) -> None:
        texts, sizes, title = self.blocks.texts, self.blocks.sizes, page.title
        counts = Counter(texts)
        firsts = {text: index for index, text in reversed([*enumerate(texts)])}
        self._in_title = np.array([len(text) / len(title) if text in title else 0 for text in texts])
        self._prices = np.array([len(text) < 60 and _PRICE.search(text) is not None for text in texts], dtype=float)
        self._repeats = np.array([firsts[text] for text in texts]) != np.arange(len(texts))
        self.columns |= {
            "size": sizes,
            "link share": self._link_share,
            "tag": self._tags,
            "depth": self._depths - np.average(self._depths, weights=self._prose + 0.01),
            "ending": np.array([_ENDINGS.get(text[-1], 0) for text in texts]),
            "has digit": np.array([_DIGIT.search(text, 0, 40) is not None for text in texts]),
            "has price": self._prices,
            "has copyright sign": np.array(["©" in text for text in texts]),
            "in title": self._in_title,
            "copies": np.array([counts[text] for text in texts]),
            "is repeat": self._repeats,
        }

    def _add_surroundings(self) -> None:
        blocks, sizes, prose = self.blocks, self.blocks.sizes, self._prose
        all_prose, counts = prose.sum() + 1, blocks.last - blocks.first
        per_box = {
            "size": self._box_sizes,
            "link share": blocks.inside(self._links) / self._box_sizes,
            "share of prose": blocks.inside(prose) / all_prose,
            "block size": self._box_sizes / counts,
            "prices": blocks.inside(self._prices) / counts,
            "repeats": blocks.inside(sizes * self._repeats) / self._box_sizes,
        }
        for level, boxes in self._levels.items():
            self.columns |= {f"ancestor {level} {name}": values[boxes] for name, values in per_box.items()}
        for name, before, after in (("previous", 1, -1), ("next", -1, 1), ("before", 6, -1), ("after", -1, 6)):
            around = blocks.near(sizes, before, after)
            self.columns[f"{name} size"] = around
            self.columns[f"{name} link share"] = blocks.near(self._links, before, after) / (around + 1)
        members, group_sizes = np.bincount(self._groups), np.bincount(self._groups, sizes)
        self.columns |= {
            "alike count": members[self._groups],
            "alike share": group_sizes[self._groups] / self._total,
            "alike size": (group_sizes / members)[self._groups],
            "alike share of prose": np.bincount(self._groups, prose)[self._groups] / all_prose,
            "alike link share": (np.bincount(self._groups, self._links) / group_sizes)[self._groups],
            "alike repeats": (np.bincount(self._groups, self._repeats) / members)[self._groups],
        }

    def _add_position(self) -> None:
        """Where a block stands, relative to the page, to its heading and to its richest run of paragraphs."""
        blocks, sizes, prose = self.blocks, self.blocks.sizes, self._prose
        offsets, prose_offsets = np.cumsum(sizes) - sizes, np.cumsum(prose) - prose
        in_title = self._in_title * (self._tags > 0) * np.where(self._tags >= _TITLE, 1, 0.99)
        self.heading = heading = int(np.argmax((self._tags == _TITLE) * (1.5 - self._link_share) + in_title))
        richest = int(np.argmax(np.bincount(self._levels[1], prose)))
        for name, box in (("heading", int(blocks.boxes[heading])), ("richest", richest)):
            self.columns[f"share in common with {name}"] = self._in_common(box) / self._total
        self.columns |= {
            "position": offsets / self._total,
            "size to end": self._total - offsets,
            "prose position": prose_offsets / (prose.sum() + 1),
            "blocks from heading": np.arange(len(sizes)) - heading,
            "prose from heading": prose_offsets - prose_offsets[heading],
            "blocks from richest": np.minimum(np.arange(len(sizes)) - blocks.first[richest], 0)
            + np.maximum(np.arange(len(sizes)) - blocks.last[richest] + 1, 0),
            "share of richest": self._box_sizes[richest] / self._total,
            "has heading": float(self._tags[heading] == _TITLE),
        }

    def _in_common(self, box: int) -> Floats:
        """For each block, the size of the smallest box that holds both it and this box."""
        blocks = self.blocks
        common = np.empty(len(blocks.boxes))
        for ancestor in np.flatnonzero(blocks.ends[: box + 1] > box).tolist():
            common[blocks.first[ancestor] : blocks.last[ancestor]] = self._box_sizes[ancestor]
        return common

    def _add_hints(self) -> None:
        """For each hint, the page's share in the nearest box that has it: `sidebar` on all of it means little."""
        blocks = self.blocks
        nearest = np.full((len(HINTS), len(blocks.boxes)), 2, dtype=np.float32)
        firsts, lasts, shares = blocks.first.tolist(), blocks.last.tolist(), (self._box_sizes / self._total).tolist()
        self.named: dict[str, list[int]] = {name: [] for name in HINTS}
        # From 1, since the body's classes describe the page and not a part of it.
        for box, element in enumerate(blocks.outline.elements[1:], 1):
            for hint in hints_of(element, self._names[box]):
                nearest[hint, firsts[box] : lasts[box]] = shares[box]
                self.named[HINTS[hint]].append(box)
        self.columns |= {f"within {name}": nearest[index] for index, name in enumerate(HINTS)}
        for name in _PAGE_HINTS:
            self.columns[f"page share of {name}"] = (nearest[HINTS.index(name)] <= 1) @ blocks.sizes / self._total

    def _add_page(self, page: Page) -> None:
        declared = " ".join(script.text for script in page.document.select("script[type='application/ld+json']"))
        self.columns |= {f"declares {name}": float(bool(word.search(declared))) for name, word in _DECLARED.items()}
        self.columns |= {
            "page size": self._total,
            "page link share": self._links.sum() / self._total,
            "page prose share": self._prose.sum() / self._total,
            "page prices": self._prices.sum(),
        }
