"""Which URLs were expected to hold a record."""

from itertools import islice

from gleanery.explore.urls.patterns import ParsedUrl, parse_url
from gleanery.explore.urls.shapes import form_of
from gleanery.pipeline.process.classify import guide_for
from gleanery.project.site import Site
from gleanery.store import audit
from gleanery.store.runs import Run

Shape = tuple[tuple[str, ...], ParsedUrl]
"""A URL's folder and its form."""

_SAMPLE = 2000


def shape_of(url: str) -> Shape:
    address = parse_url(url)
    return address.segments if address.parameters else address.segments[:-1], form_of(address)


class Expected:
    """The patterns alone won't do: they are learned from what URLs answer, and so a login wall misleads them."""

    def __init__(self, site: Site, run: Run) -> None:
        self.guide, self.is_list = guide_for(site), bool(site.recipe and site.recipe.is_list)
        with site.database.reading() as connection:
            targets = [] if self.is_list else islice(audit.read_pages(connection, run, "target"), _SAMPLE)
            self.titles = {(shape_of(page.entry.url), page.title) for page in targets}
        self.shapes = {shape for shape, _ in self.titles}

    def is_target(self, url: str) -> bool:
        return self.guide.place(url, 1).role == "target" or self._is_beside_targets(url)

    def is_surely_target(self, url: str) -> bool:
        """A pattern such as `/*` matches the account's page as well as the records', and makes nothing sure."""
        return self.guide.expects_target(url) or self._is_beside_targets(url)

    def is_lead(self, url: str) -> bool:
        placement = self.guide.place(url, 1)
        return placement.role == "lead" or placement.depth == 0

    def _is_beside_targets(self, url: str) -> bool:
        shape = shape_of(url)
        return bool(shape[0]) and shape in self.shapes and not self.is_lead(url)
