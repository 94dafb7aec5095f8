"""Decides what a list's cards add to the records' own pages, and so whether to read one or both."""

from collections.abc import Callable
from statistics import fmean

from gleanery.explore.listings import list_of
from gleanery.explore.survey.groups import FEW, MIN_FOUND, NEARLY_ALL, PAGES_COMPARED, SURE, WELL_FOUND, Group
from gleanery.explore.survey.hypotheses import Layout, pages_linked, results_of
from gleanery.explore.survey.layouts import RecordLayouts
from gleanery.explore.survey.reader import SampleReader
from gleanery.explore.urls.patterns import parse_url
from gleanery.learn.normalise import plain_once
from gleanery.learn.own_links import is_overruled
from gleanery.learn.trials import completeness, is_prose

_WORTH_A_JOIN = 0.07
_SURER = 0.2


class Cards:
    def __init__(
        self,
        tried: list[Group],
        layout: Layout,
        reader: SampleReader,
        layouts: RecordLayouts,
        standing: Callable[[Group], float],
    ) -> None:
        self._groups, self._layout, self._reader, self._schema = tried, layout, reader, reader.schema
        self._layouts, self._standing = layouts, standing

    def joined(self, best: Group, likely: list[Group], *, may_change: bool) -> tuple[Group | None, Group | None]:
        """Where cards link to pages, read the pages alone, the cards alone, or both: whichever gives more.

        Return the targets and their own pages; no targets if the pages show that the cards are of another kind.
        """
        if self._schema.per_page:
            return best, None
        lists = [group for group in self._groups if group.is_list and group.records]
        singles = [group for group in self._groups if not group.is_list and group.records]
        pairs = [(best, pages) for pages in singles] if best.is_list else [(cards, best) for cards in lists]
        if not (pairs := [pair for pair in pairs if self._links_to(pair[0], pair[1], likely)]):
            return best, None
        cards, pages = max(
            pairs, key=lambda pair: self._standing(pair[1]) if best.is_list else self._join_worth(pair[0], best, likely)
        )
        if self._join_worth(cards, pages, likely) < pages.completeness + _WORTH_A_JOIN:
            if not best.is_list or (may_change and pages in likely):
                return pages, None
            is_sure = cards.completeness >= WELL_FOUND and 2 * cards.records >= pages.records
            # With no rival left, a list that is named for the records is theirs, however bare their pages are.
            is_sure |= likely == [cards] and self._reader.signs(cards.pages).named > 0.5
            if may_change and not is_sure:
                return None, None
        adds = any(share >= max(MIN_FOUND, cards.found[name] + _SURER) for name, share in pages.found.items())
        assert cards.trial and pages.trial
        of_cards, of_pages = cards.trial.recipe.fields, pages.trial.recipe.fields
        adds |= any(is_overruled(of_cards[name], rule) for name, rule in of_pages.items() if name in of_cards)
        texts = (field for field in self._schema.fields.values() if is_prose(field, self._schema))
        # A card often has only the start of a long text.
        return cards, pages if adds or any(pages.found[field.name] >= MIN_FOUND for field in texts) else None

    def _links_to(self, cards: Group, pages: Group, likely: list[Group]) -> bool:
        linked = pages_linked([cards], self._layout, self._reader)
        sampled = linked.intersection(self._layout.shapes)
        own = {key for group in self._layouts.of(pages, likely) for key in group.keys}
        return len(linked & pages.keys) >= min(FEW, len(pages.pages)) and len(linked & own) >= len(sampled) / FEW

    def _join_worth(self, cards: Group, pages: Group, likely: list[Group]) -> float:
        """Return the expected right values for each of the pages' records, if the cards said which records exist."""
        lists = self._layouts.of(cards, likely)
        linked = pages_linked(lists, self._layout, self._reader)
        own = {key for group in self._layouts.of(pages, likely) for key in group.keys}
        if len(own & linked) < SURE * len(linked.intersection(self._layout.shapes)):
            return 0.0  # the same cards list other things too
        covered = len(own & linked) / len(own)
        if covered >= MIN_FOUND and _have_further_pages(lists, self._layout):
            covered = 1.0
        added = {name: cards.found[name] for name in _only_on_cards(cards, pages, self._layout, self._reader)}
        both = completeness(self._schema, {**pages.found, **added})
        pageless = self._share_with_no_page(lists, pages)
        return covered * both + pageless * cards.completeness * (cards.completeness > WELL_FOUND * both)

    def _share_with_no_page(self, lists: list[Group], pages: Group) -> float:
        """Return the share of the listed records that have no link, here or in another list, and no page either."""
        reader = self._reader
        results = results_of(lists, reader)
        unlinked = {name for result in results for name in result.unlinked}
        unlinked -= {reader.name_in(texts) for result in results for texts in result.links.values()}
        if unlinked:
            unlinked -= {reader.name_in(result.texts) for result in results_of([pages], reader)}
        return len(unlinked) / max(1, len({link for result in results for link in result.links}) + len(unlinked))


def _only_on_cards(cards: Group, pages: Group, layout: Layout, reader: SampleReader) -> list[str]:
    """Return the fields that only the cards give.

    Where a page shows a card's text too, the learner has had a better look at it there, and refused it.
    """
    assert cards.trial
    landings, by_key = layout.landings, {page.key: page for page in pages.pages}
    results = (reader.result(page, cards.trial) for page in cards.pages)
    listed = {landings.get(link, link): texts for result in results for link, texts in result.links.items()}
    pairs = [(texts, by_key[key]) for key, texts in listed.items() if key in by_key][:PAGES_COMPARED]
    shown = [(texts, plain_once("".join(piece.text for piece in page.segments.pieces))) for texts, page in pairs]

    def is_on_pages(name: str) -> bool:
        on_page = [plain_once(str(texts[name])) in whole for texts, whole in shown if name in texts]
        return bool(on_page) and fmean(on_page) >= NEARLY_ALL

    better = (name for name, share in cards.found.items() if share >= max(MIN_FOUND, 2 * pages.found[name]))
    rules = pages.trial.recipe.fields if pages.trial else {}
    # Pages that have the field's own label, and often leave it blank, know that those records lack it.
    refused = {name for name, rule in rules.items() if rule.label and (rule.confidence or 0) >= SURE}
    # A card's script may have an id that passes for a code. A text that no reader sees is not worth a join.
    hidden = {name for name, rule in cards.trial.recipe.fields.items() if "/@data-" in (rule.xpath or "")}
    refused |= {name for name, field in reader.schema.fields.items() if field.type == "text" and name in hidden}
    # Nested records are shown and corrected on their pages, so those stay the targets unless they lack the text.
    has_nested = any(field.fields and pages.found[name] >= MIN_FOUND for name, field in reader.schema.fields.items())
    sure = {name for name, share in cards.found.items() if share >= SURE and not has_nested}
    return [name for name in better if name not in refused and (name in sure or not is_on_pages(name))]


def _have_further_pages(lists: list[Group], layout: Layout) -> bool:
    """Whether these lists have further pages that the survey has not asked for."""
    pages = [page for group in lists for page in group.pages]
    ours = {page.list_url for page in pages}
    unasked = {link for page in pages for link in page.links if link not in layout.landings}
    return any(list_of(parse_url(link)) in ours for link in unasked)
