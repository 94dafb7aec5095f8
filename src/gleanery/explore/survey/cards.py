"""What a list's cards add to the records' own pages."""

from statistics import fmean

from gleanery.explore.listings import list_of
from gleanery.explore.survey.groups import MIN_FOUND, PAGES_COMPARED, Group
from gleanery.explore.survey.hypotheses import Layout
from gleanery.explore.survey.reader import SampleReader
from gleanery.explore.urls.patterns import parse_url
from gleanery.learn.normalise import plain_once

_SURE = 0.75
_NEARLY_ALL = 0.9


def only_on_cards(cards: Group, pages: Group, layout: Layout, reader: SampleReader) -> list[str]:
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
        return bool(on_page) and fmean(on_page) >= _NEARLY_ALL

    better = (name for name, share in cards.found.items() if share >= max(MIN_FOUND, 2 * pages.found[name]))
    rules = pages.trial.recipe.fields if pages.trial else {}
    # Pages that have the field's own label, and often leave it blank, know that those records lack it.
    refused = {name for name, rule in rules.items() if rule.label and (rule.confidence or 0) >= _SURE}
    # A card's script may have an id that passes for a code. A text that no reader sees is not worth a join.
    hidden = {name for name, rule in cards.trial.recipe.fields.items() if "/@data-" in (rule.xpath or "")}
    refused |= {name for name, field in reader.schema.fields.items() if field.type == "text" and name in hidden}
    return [name for name in better if name not in refused and (cards.found[name] >= _SURE or not is_on_pages(name))]


def have_further_pages(lists: list[Group], layout: Layout) -> bool:
    """Whether these lists have further pages that the survey has not asked for."""
    pages = [page for group in lists for page in group.pages]
    ours = {list_of(parse_url(page.key)) for page in pages}
    unasked = {link for page in pages for link in page.links if link not in layout.landings}
    return any(list_of(parse_url(link)) in ours for link in unasked)
