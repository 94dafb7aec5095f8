"""One list of targets: its further pages and its items, apart from all else that its pages link to."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from gleanery.explore.pages.segments import HEADINGS, Segments
from gleanery.explore.urls.languages import LANGUAGE_TAG
from gleanery.explore.urls.patterns import ParsedUrl, parse_url
from gleanery.explore.urls.traps import filters_of, is_reordered, meaning_of
from gleanery.explore.words import word_table
from gleanery.learn.features.context import is_aside
from gleanery.learn.meaning.words import words_of
from gleanery.page import Page
from gleanery.page.paging import next_page
from gleanery.page.urls import url_key

_FRONT_PAGE = re.compile(r"(?:index|default|home|main|top)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"([^\W\d_]+)[-_]?\d+(?:\.\w+)?")


@lru_cache(maxsize=4096)
def list_of(address: ParsedUrl) -> ParsedUrl:
    """The address without its page number."""
    segments = list(address.segments)
    if len(segments) > 1 and segments[-1].isdecimal() and meaning_of(segments[-2]) == "page":
        del segments[-2:]
    elif segments and (numbered := _NUMBERED.fullmatch(segments[-1])) and meaning_of(numbered[1]) == "page":
        del segments[-1]
    parameters = tuple(
        (name, value)
        for name, value in address.parameters
        if value and not (value.isdecimal() and meaning_of(name) == "page")
    )
    return ParsedUrl(address.host, tuple(segments), parameters)


def folder_of(url: str) -> tuple[str, ...]:
    """Return the path's segments, without a page number or a last one that names a file."""
    segments = list_of(parse_url(url)).segments
    names_a_file = bool(segments) and "." in segments[-1] and not url.partition("?")[0].endswith("/")
    return segments[:-1] if names_a_file and segments[-1].rpartition(".")[2].isalpha() else segments


def is_later_page(address: ParsedUrl) -> bool:
    """Whether the address has a page number, or an offset, above 1."""
    bare = list_of(address)
    parts = [
        *address.segments[len(bare.segments) :],
        *(pair[1] for pair in set(address.parameters) - set(bare.parameters)),
    ]
    return any(digits.lstrip("0") not in ("", "1") for part in parts for digits in re.findall(r"\d+", part))


def further_pages(page: Page, urls: list[str]) -> list[str]:
    """Those of the page's links that are pages of the same list."""
    this, following = list_of(parse_url(page.url or "")), next_page(page)
    return [url for url in urls if url == following or list_of(parse_url(url)) == this]


class ItemFinder:
    """Finds the links of a list's items, without the filters, recommendations and advertisements around them."""

    def __init__(self) -> None:
        self._places: set[int] = set()

    def items_of(
        self, page: Page, segments: Segments, candidates: Iterable[str], likely: Iterable[str] = ()
    ) -> list[str]:
        """Return the longest run of like links, and on a whole index its other sections too.

        If some are `likely` to be items, the others count only as cards in a run with those.

        On a short last page the longest may be another run, so the list's place is remembered.
        """
        here = parse_url(page.url or "")
        wanted, likely = set(candidates), set(likely)
        references, are_items = (
            {place: list(links) for place, links in segments.card_links.items()},
            set(segments.card_links),
        )
        for piece in segments.pieces:
            if piece.href and piece.zone != "boilerplate":
                references.setdefault(piece.place, []).append(piece.href)
                are_items |= {piece.place} if piece.tag in HEADINGS else set()
        urls = {place: dict.fromkeys(page.link_to(link) for link in links) for place, links in references.items()}
        runs = {}
        for place, found in urls.items():
            run = [url for url in found if url and url in wanted]
            run = [url for url in run if place in are_items or not _narrows(parse_url(url), here)]
            if likely and not (place in are_items and likely.intersection(run)):
                run = [url for url in run if url in likely]
            if run:
                runs[place] = run
        main = max(runs, key=lambda place: (place in self._places, place in are_items, len(runs[place])), default=None)
        if main is None or (self._places and main not in self._places and not (is_later_page(here) or next_page(page))):
            return []  # an item that holds no record is no page of the list
        if not self._places:
            self._places = {
                place for place, run in runs.items() if set(run) <= set(runs[main]) and 2 * len(run) > len(runs[main])
            }
        places = {main, *self._places}
        if not (filters_of(here) or is_later_page(here) or next_page(page)):
            folders = set(map(_folder_above, runs[main]))
            alike = {place for place, run in runs.items() if folders.issuperset(map(_folder_above, run))}
            places |= alike & _sections_in(segments)
        # A card that is alone in its section, or plainer than the rest, is in no run. Its link stands as theirs do.
        items = {url for place in places & runs.keys() for url in runs[place]}
        in_cards = (piece for piece in segments.pieces if piece.zone == "card" and piece.href)
        places |= {piece.place for piece in in_cards if page.link_to(piece.href or "") in items}
        return list(dict.fromkeys(url for place in runs if place in places for url in runs[place]))


def _folder_above(url: str) -> tuple[str, ...]:
    return parse_url(url).segments[:-1]


def _sections_in(segments: Segments) -> set[int]:
    """Return the places of links that each start a line, and that no name or heading marks as recommendations."""
    pieces = segments.pieces
    aside = {at for names, start, end in segments.names if is_aside(names) for at in range(start, end)}
    starting, others, heading = Counter[int](), Counter[int](), ""
    for at, piece in enumerate(pieces):
        if piece.href:
            is_first = not at or pieces[at - 1].line != piece.line
            (starting if is_first and at not in aside and not is_aside(heading) else others)[piece.place] += 1
        elif piece.tag in HEADINGS:
            heading = piece.text
    return {place for place, count in starting.items() if count > max(1, others[place])}


def _narrows(address: ParsedUrl, this: ParsedUrl) -> bool:
    """Whether the address is this list again, with another filter or order."""
    names, ours = ({name for name, _ in filters_of(other)} for other in (address, this))
    return is_reordered(address) or (address.segments == this.segments and names >= ours)


def looks_filtered(url: str) -> bool:
    """The URL picks one part of a site: by a parameter, a folder within a folder (`/rent/north/`), or a file's name."""
    address = list_of(parse_url(url_key(url)))
    if len(folder_of(url)) < len(address.segments) and not _FRONT_PAGE.match(address.segments[-1]):
        return True
    return bool(filters_of(address)) or sum(not LANGUAGE_TAG.fullmatch(segment) for segment in address.segments) > 1


def names_a_part(folder: Sequence[str]) -> bool:
    """Whether a folder may be one category of a site: its name is no language, and no word for a whole catalogue."""
    if not folder or LANGUAGE_TAG.fullmatch(folder[-1]) or _FRONT_PAGE.match(folder[-1]):
        return False
    words = f" {' '.join(words_of(folder[-1]))} "
    return not any(f" {' '.join(words_of(word))} " in words for word in word_table("folders")["whole"])


def is_one_of_several(page: Page, urls: list[str]) -> bool:
    """The page is one choice among others. A front page may have a parameter, or stand in a folder, too."""
    this = list_of(parse_url(page.url or ""))
    if filters_of(this) and this.segments:
        return True
    lists = {list_of(parse_url(url)) for url in urls} - {this}
    has_siblings = bool(this.segments) and any(other.segments[:-1] == this.segments[:-1] for other in lists)
    return has_siblings or next_page(page) is not None
