"""What a kind of block is like, from a glance at a few of them. It decides which kinds get a full trial."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from statistics import fmean, median, pstdev

import numpy as np

from gleanery import values
from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box, Outline
from gleanery.learn.features.context import Region, marks_in, marks_of
from gleanery.learn.features.sample import UNTYPED, find_value
from gleanery.learn.records.blocks import BlockKind, boxes_in, text_in
from gleanery.learn.records.flatten import flatten
from gleanery.learn.records.headings import headings_over
from gleanery.learn.records.runs import Block
from gleanery.learn.vocabulary import Vocabulary
from gleanery.schema import Field

_PROBES = 6
_LONGEST_HEADING = 60
_LONGEST_SEARCHED = 80
_TAGS = ("tr", "li", "article", "td", "a", "dt", "dd", "p")
_BOILERPLATE_TAGS = frozenset({"nav", "footer", "aside", "dialog", "header"})

_OF_BLOCK = (
    "leaves", "leaves_for_fields", "length", "link_text", "has_link", "lacks_link", "has_image", "has_heading",
    "starts_with_heading", "inner_repeats", "inner_headings", "rest_of_own", "is_label_row", "named_fields",
    "headed_fields", "has_headers", "own_name", "outer_name", "heading_name", "heading_rival", "has_title",
    "heading_aside", "in_boilerplate_tag", "in_boilerplate", "in_aside", "in_hidden", "in_main", "in_outer_list",
)  # fmt: skip
_OF_KIND = (
    "count", "fewest", "coverage", "is_nested", "in_record", "fields", "span", "is_heading", "by_label", "parents",
    "leaves_spread", "alike", "least_alike", "distinct", "varying_leaves", "varying_for_fields", "same_on_pages",
    "page_share", "parent_share", "position", "after_headline", "typed_fields", "typed_repeats", "has_typed",
    "worst_heading", "stretch_share", "most_in_parent", *(f"is_{tag}" for tag in _TAGS),
)  # fmt: skip
_AMONG_KINDS = ("count_behind", "share_behind", "left_out", "has_tidier", "holds_kind", "within_kind")
KIND_FEATURES = (*_OF_BLOCK, *_OF_KIND, *_AMONG_KINDS)


class KindDescriber:
    """`siblings` are the other fields of the record that holds the list, and None where the list is the page's own."""

    def __init__(
        self, outlines: Sequence[Outline], record: Field, siblings: Sequence[Field] | None, language: str
    ) -> None:
        self._outlines, self._is_nested, self._format = outlines, siblings is not None, values.Format(language)
        self.fields = list(flatten(record.fields))
        self._of_fields = Vocabulary.of(self.fields, record.name, language)
        self._of_list = Vocabulary.of(
            [Field(name=record.name, labels=record.labels), *(siblings or ())], language=language
        )
        self._shown = max(1, sum(field.type not in ("url", "image") for field in self.fields))
        self._types = [field.type for field in self.fields if field.type not in UNTYPED]
        self._headlines = [next((box.order for box in o.boxes if box.tag == "h1"), None) for o in outlines]
        self._boxes: dict[Block, list[Box]] = {}

    def is_named(self, box: Box) -> bool:
        """Whether the box or its parent has a name like the list's."""
        return bool(self._of_list.of_names(f"{box.names} {(box.parent or box).names}")[0, 0] >= 0.5)

    def names_field(self, heading: str) -> bool:
        return self._of_fields.strongest(heading) >= 0.8

    def rows(self, kinds: Sequence[BlockKind]) -> np.ndarray:
        """A row of KIND_FEATURES for each kind."""
        rows = []
        for kind in kinds:
            of_blocks = np.array([self._of_block(kind, at, block) for at, block in kind.spread(_PROBES)])
            worst_heading = of_blocks[:, _OF_BLOCK.index("heading_name")].min()
            rows.append([*of_blocks.mean(axis=0), *self._of_kind(kind, worst_heading)])
        table = dict(zip(KIND_FEATURES, np.array(rows).T, strict=False))
        return np.hstack([rows, list(_among_kinds(kinds, table))], dtype=np.float32)

    def _inside(self, block: Block) -> list[Box]:
        if block not in self._boxes:
            self._boxes[block] = boxes_in(block)
        return self._boxes[block]

    def _of_block(self, kind: BlockKind, at: int, block: Block) -> tuple[float, ...]:
        start, boxes, outline = block[0], self._inside(block), self._outlines[at]
        leaves, length = sum(box.leaves for box in block), len(text_in(block))
        texts = [box.text for box in boxes if box.text and not box.kids]
        links = [box for box in boxes if box.tag == "a" and not box.attributes.get("href", "#").startswith("#")]
        around = list(start.upwards())
        has_link = bool(links) or any(box.tag == "a" for box in around)
        own = next(box for box in around if not box.parent or kind.holding[box.parent] > 1)
        headers = headings_over(start)
        names = self._of_fields.best(self._of_fields.of_names(box.names) for box in boxes[:60] if box.attributes)
        labels = self._of_fields.best(self._of_fields.of_label(text) for text in texts[:24] if len(text) < 30)
        titles = list(islice(_titles_before(start, kind), 2))
        title = self._of_list.best(map(self._of_list.of_label, titles))[0]
        # What a block around most of the page is called says nothing of any list in it.
        narrow = [box for box in around if 3 * box.leaves < 2 * outline.boxes[0].leaves]
        marks = 0
        for box in narrow:
            marks |= marks_of(box) | Region.HIDDEN.value * _is_hidden(box)
        return (
            math.log2(1 + leaves),
            np.clip(math.log2((0.5 + leaves) / self._shown), -2, 1),
            math.log2(1 + length),
            min(1, sum(len(link.text) for link in links) / length),
            has_link,
            not has_link and any(field.type == "url" for field in self.fields),
            any(box.tag == "img" for box in boxes),
            any(box.tag in HEADING_TAGS for box in boxes),
            start.tag in HEADING_TAGS or start.core.tag in HEADING_TAGS,
            math.log2(max(map(_like_kids, (block, *(box.kids for box in boxes))))),
            math.log2(1 + sum(box.tag in HEADING_TAGS for box in boxes)),
            max(0, 1 - length / len(own.text)) if own.parent and own.text else 0,
            leaves <= 4 and bool(texts) and len(texts[0]) < 30 and self._of_fields.strongest(texts[0]) > 0.6,
            np.maximum(names[0], labels[0]).mean(),
            self._of_fields.best(map(self._of_fields.of_label, headers))[0].mean(),
            bool(headers),
            self._of_list.of_names(" ".join(box.names for box in [start, *start.kids[:1]]))[0, 0],
            self._of_list.of_names(" ".join(box.names for box in around[1:5]))[0, 0],
            title[0],
            max(0, title.max() - title[0]),
            bool(titles),
            any(marks_in(text) & Region.ASIDE.value for text in titles),
            any(box.tag in _BOILERPLATE_TAGS and not _is_one_of_many(box, kind) for box in narrow),
            bool(marks & Region.FURNITURE.value),
            bool(marks & Region.ASIDE.value),
            bool(marks & Region.HIDDEN.value),
            any(box.tag == "main" for box in around),
            math.log2(max(_like_kids(box.kids) for box in around[2:6] or around[-1:])),
        )

    def _of_kind(self, kind: BlockKind, worst_heading: float) -> tuple[float, ...]:
        probes, start = [block for _, block in kind.spread(_PROBES)], kind.all[0][1][0]
        at, counts = kind.all[0][0], [len(blocks) for blocks in kind.blocks.values()]
        builds = [
            {(box.depth - block[0].depth, box.tag, box.step) for box in self._inside(block)[1:]} for block in probes
        ]
        alike = [len(one & other) / len(one | other) if one | other else 1 for one, other in pairwise(builds)] or [1]
        texts = [{box.text for box in self._inside(block) if box.text and not box.kids} for block in probes]
        varying = median(len(mine - theirs) for mine, theirs in zip(texts, [*texts[1:], texts[0]], strict=True))
        lengths = {at: sum(len(box.text) for block in blocks for box in block) for at, blocks in kind.blocks.items()}
        parents = {box.parent or box for box in kind.starts}
        on_pages = [text_in(blocks[0]) + text_in(blocks[-1]) for blocks in kind.blocks.values()]
        typed = [self._count_of(type, probes[len(probes) // 2]) / self._types.count(type) for type in self._types]
        headline, pairs = self._headlines[at], list(pairwise(kind.blocks[at][:12]))
        return (
            math.log2(fmean(counts)),
            math.log2(min(counts)),
            len(kind.blocks) / len(self._outlines),
            self._is_nested,
            self._outlines[0].is_record,
            math.log2(self._shown),
            kind.rule.span > 1,
            start.tag in HEADING_TAGS,
            bool(kind.rule.label),
            math.log2(len(parents) / len(counts)),
            pstdev(math.log2(1 + sum(box.leaves for box in block)) for block in probes),
            fmean(alike),
            min(alike),
            len({text_in(block) for _, block in kind.all}) / len(kind.all),
            math.log2(1 + varying),
            np.clip(math.log2((0.5 + varying) / self._shown), -2, 1),
            len(on_pages) > 1 and len(set(on_pages)) == 1,
            fmean(
                min(1, length / (1 + len(self._outlines[at].boxes[0].text))) ** 0.5 for at, length in lengths.items()
            ),
            min(1, sum(lengths.values()) / sum(1 + len(parent.text) for parent in parents)),
            start.order / max(1, self._outlines[at].boxes[0].leaves),
            0
            if headline is None
            else math.copysign(1 / math.log2(2 + abs(start.order - headline)), start.order - headline),
            fmean(min(1, count) for count in typed) if typed else 0.5,
            math.log2(1 + min(typed)) if typed else 1,
            bool(typed),
            worst_heading,
            median(sum(box.leaves for box in block) / max(1, after[0].order - block[0].order) for block, after in pairs)
            if pairs
            else 1,
            max(Counter(box.parent for box in kind.starts).values()) / max(counts),
            *(start.tag == tag for tag in _TAGS),
        )

    def _count_of(self, type: str, block: Block) -> float:
        """How many of the block's lines hold a value of this type. One that is only a bare number counts half."""
        lines = [line[:_LONGEST_SEARCHED] for line in text_in(block).split("\n") if any(map(str.isdigit, line))][:10]
        readings = (find_value(type, line, self._format) for line in lines)
        return sum(
            1 if reading.marked or type in ("integer", "number", "year") else 0.5 for reading in readings if reading
        )


def _among_kinds(kinds: Sequence[BlockKind], table: dict[str, np.ndarray]) -> Iterator[tuple[float, ...]]:
    """How each kind stands to those that have more of the same blocks, fewer, or blocks within or around its own."""
    count, share, alike = table["count"], table["page_share"], table["alike"]
    is_roomy = (table["varying_for_fields"] > -0.3) & (alike > 0.5)
    for at, kind in enumerate(kinds):
        left_out = has_tidier = holds_kind = within_kind = 0.0
        for place, other in enumerate(kinds):
            size = len(other.starts) / len(kind.starts)
            if kind.starts < other.starts:
                left_out = max(left_out, (1 - 1 / size) * table["least_alike"][place])
            elif other.starts < kind.starts and size > 0.5:
                has_tidier = max(has_tidier, table["least_alike"][place] - table["least_alike"][at])
            elif is_roomy[place] and size > 1.2 and sum(map(other.holding.__getitem__, kind.starts)) > len(kind.starts):
                holds_kind = max(holds_kind, share[place] / share[at])
            elif is_roomy[place] and 2 * sum(map(kind.holding.__getitem__, other.starts)) > len(kind.starts):
                within_kind = max(within_kind, min(1, size))
        yield count.max() - count[at], share[at] / share.max(), left_out, has_tidier, min(1, holds_kind), within_kind


def _is_one_of_many(box: Box, kind: BlockKind) -> bool:
    """Whether it holds just one block of a list. Then it is that record's, even if it is an `<aside>`."""
    return kind.holding[box] == 1 and len(kind.starts) > 2 * len(kind.blocks)


def _titles_before(start: Box, kind: BlockKind) -> Iterator[str]:
    """The short texts that stand before the list, and before the boxes around it, the nearest first."""
    for box in islice(start.upwards(), 6):
        kids = box.parent.kids if box.parent else []
        before = kids[: kids.index(box)] if box in kids else []
        others = [kid for kid in before if not kind.holding[kid] and len(kid.text) <= _LONGEST_HEADING]
        headings = [kid for kid in others if kid.tag in HEADING_TAGS or kid.tag in ("h1", "caption")]
        if found := headings or others:
            yield found[-1].text.partition("\n")[0]
        if headings:
            return


def _like_kids(kids: Sequence[Box]) -> int:
    """The most of these siblings that have one build, with several texts each."""
    if len(kids) < 2:
        return 1
    builds = [(kid.step, len(kid.kids)) for kid in kids[:30] if kid.leaves > 1 and kid.tag != RUN]
    return max(map(builds.count, builds), default=1)


def _is_hidden(box: Box) -> bool:
    return "hidden" in box.attributes or "display:none" in box.attributes.get("style", "").replace(" ", "")
