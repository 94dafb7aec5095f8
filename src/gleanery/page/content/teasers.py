"""Finds the cards on a record's page that show other records, such as "similar listings"."""

from collections import defaultdict
from collections.abc import Callable

from gleanery.page.tree import Element, Text

_LONGEST_CARD = 400  # characters


def teasers_in(root: Element, other_record: Callable[[str], str | None]) -> list[Element]:
    """Return the short elements that stand side by side and each link to one other record.

    `other_record` takes a link as it is written, and gives the URL of the record that it leads to, if it leads to one.
    """
    urls_within: dict[Element, set[str]] = defaultdict(set)
    for link in root.select("a[href]"):
        if (url := other_record(link.attr("href") or "")) and not _is_in_a_sentence(link):
            for element in (link, *link.ancestors):
                if type(element) is Element:
                    urls_within[element].add(url)
    cards: dict[Element, list[Element]] = defaultdict(list)
    for element, urls in urls_within.items():
        parent = element.parent
        if len(urls) == 1 and type(parent) is Element and len(urls_within[parent]) > 1 and _may_be_card(element):
            cards[parent].append(element)
    return [card for alike in cards.values() if len(alike) > 1 for card in alike]


def _is_in_a_sentence(link: Element) -> bool:
    return all(type(side) is Text and side.data.strip() for side in (link.previous_sibling, link.next_sibling))


def _may_be_card(element: Element) -> bool:
    return len(" ".join(element.text.split())) <= _LONGEST_CARD and not element.select_one("h1")
