"""A survey's pages, in groups that are judged as one."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from gleanery.explore.listings import list_of
from gleanery.explore.pages.segments import Segments
from gleanery.explore.pages.soft_errors import SoftError
from gleanery.explore.pages.templates import Skeleton
from gleanery.explore.state import GroupVerdict
from gleanery.explore.urls.patterns import ParsedUrl, parse_url
from gleanery.learn.trials import Found, Trial, completeness, telling_fields
from gleanery.page import Page
from gleanery.page.urls import host_of, is_page_path, web_url

FEW = 3
PAGES_COMPARED = 12
WELL_READ = 0.6
FAIR_SHARE, WELL_FOUND, SURE, NEARLY_ALL = 0.4, 0.5, 0.75, 0.9
MIN_FOUND = 0.25
"""A field counts as found where this share of the records is expected to get its value right."""

_MORE_THAN_A_GUESS = 0.5
_MUCH_TEXT = 0.25
_FOR_A_LIST = 0.7  # any page has some list that may pass for a cast


@dataclass(frozen=True, eq=False)
class Sampled:
    url: str
    key: str
    links: tuple[str, ...]
    """The keys of the URLs that it links to."""
    skeleton: Skeleton
    segments: Segments
    empty: SoftError | None
    content: int
    """A hash of what it says outside its boilerplate."""
    packed_body: bytes
    content_type: str | None
    liked: bool

    @cached_property
    def repeated_share(self) -> float:
        """The share of its text, outside the boilerplate, that stands in like blocks."""
        pieces = [piece for piece in self.segments.pieces if piece.zone != "boilerplate"]
        return sum(len(piece.text) for piece in pieces if piece.repeated) / (1 + sum(len(p.text) for p in pieces))

    @cached_property
    def language(self) -> str:
        """Its two letters, without a region."""
        return self.reread().language[:2]

    @property
    def list_url(self) -> ParsedUrl:
        """Its URL without a page number, which all pages of one list share."""
        return list_of(parse_url(self.key))

    def lists(self, keys: set[str]) -> bool:
        """Whether it has like blocks, and links to several of these pages."""
        return self.repeated_share > 0 and len(keys.intersection(self.links)) >= FEW

    def share_linking(self, names: set[str], frame: set[str]) -> float:
        """Return the share of its text, but for the `frame`, that is links with these names."""
        pieces = [piece for piece in self.segments.pieces if piece.zone != "boilerplate" and piece.text not in frame]
        linking = sum(len(piece.text) for piece in pieces if piece.href and piece.text in names)
        return linking / (1 + sum(len(piece.text) for piece in pieces))

    def only_links_to(self, name: str) -> bool:
        """Whether this name stands on it only as a link to another page of the site, as in a list or a teaser."""
        pieces = [piece for piece in self.segments.pieces if piece.text == name and piece.zone != "boilerplate"]
        urls = [web_url(piece.href, self.url) if piece.href else None for piece in pieces]
        return bool(urls) and all(url and self._is_another_page(url) for url in urls)

    def _is_another_page(self, url: str) -> bool:
        """A headline may link to the page itself, or back to the folder that it is in."""
        theirs, own = (urlsplit(each).path.removesuffix("index.html").rstrip("/") for each in (url, self.url))
        return host_of(url) == host_of(self.url) and not f"{own}/".startswith(f"{theirs}/") and is_page_path(theirs)

    def reread(self) -> Page:
        return Page(zlib.decompress(self.packed_body), self.url, content_type=self.content_type)


@dataclass(eq=False)
class Group:
    pages: list[Sampled]
    trial: Trial | None = None
    """The best reading of its pages, if the learner was asked for one."""
    found: Found = field(default_factory=dict)
    """What that reading gives on them."""
    records: float = 0.0
    """How many records the site is expected to have on pages like these."""
    verdict: GroupVerdict = "other"
    note: str = ""
    template: tuple[object, ...] = ()
    """Its markup, and then where it stands. The same for groups that were divided only by how much could be read."""

    @property
    def is_list(self) -> bool:
        return self.trial is not None and self.trial.recipe.is_list

    @property
    def completeness(self) -> float:
        return completeness(self.trial.recipe.schema, self.found) if self.trial else 0.0

    @property
    def telling_fields(self) -> int:
        """How many of the fields were found that pages of other kinds would lack."""
        if not self.trial:
            return 0
        rules = self.trial.recipe.fields
        found = (rules[name] for name in telling_fields(self.trial.recipe.schema) if self.found[name] >= MIN_FOUND)
        return sum(
            rule.confidence is None or rule.confidence >= (_FOR_A_LIST if rule.fields else _MORE_THAN_A_GUESS)
            for rule in found
        )

    @property
    def is_well_read(self) -> bool:
        """Most of a record was found, or, of a long schema, several telling fields."""
        return self.completeness >= WELL_READ or self.telling_fields >= FEW

    def lists(self, other: "Group") -> bool:
        """Whether one of its first pages has like blocks, and links to several of the other's pages."""
        keys = other.keys
        return any(page.lists(keys) for page in self.pages[:PAGES_COMPARED])

    def previews(self, other: "Group") -> bool:
        """Whether most of its first pages are largely links to the other's by their headings, as a tag's page is."""
        headings, pages = {page.segments.heading for page in other.pages}, self.pages[:PAGES_COMPARED]
        frame = set.intersection(*({piece.text for piece in page.segments.pieces} for page in other.pages[:FEW]))
        return 2 * sum(page.share_linking(headings, frame) >= _MUCH_TEXT for page in pages) > len(pages)

    def continues(self, other: "Group") -> bool:
        """Whether one of its pages differs from one of the other's only by its page number."""
        return not {page.list_url for page in self.pages}.isdisjoint(page.list_url for page in other.pages)

    @property
    def keys(self) -> set[str]:
        return {page.key for page in self.pages}
