"""All that a harvest takes from one page. It needs no network and no database, so another process can do it."""

from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gleanery.explore.pages.main_text import main_text_of
from gleanery.explore.pages.soft_errors import may_be_empty
from gleanery.explore.urls.classifier import UrlClassifier
from gleanery.explore.urls.patterns import PatternSet, parse_url
from gleanery.page import Page
from gleanery.page.links import Link, links_of
from gleanery.page.urls import host_of
from gleanery.pipeline.runtime.crash_journal import PAGE_FAULTS
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.pages import PagePatterns
from gleanery.repair.routine import all_text_of
from gleanery.store.db.compression import compressed, decompressed

Parts = dict[str, Any]
"""Properties of a `PageReading` by their names, as worked out elsewhere."""

_DECLARED_MAIN = "//main | //*[@role='main']"


class ParserCrash(Exception):
    """The page has crashed the process that was reading it."""


class ReadTask(NamedTuple):
    body: bytes
    url: str | None
    content_type: str | None
    parts: tuple[str, ...]
    dictionary: bytes | None
    is_compressed: bool = False
    fetched_at: datetime | None = None


class PageReader:
    def __init__(self, recipe: Recipe | None, model: Path | None) -> None:
        self.recipe, self.model = recipe, model
        self.extractor = Extractor(recipe) if recipe else None
        self.patterns = recipe.pages if recipe else PagePatterns()
        self.urls, self.own_pages = UrlClassifier(self.patterns), PatternSet(self.patterns.own_pages)

    def parts_of(self, task: ReadTask) -> Parts:
        """Read the parts; return none for a page that can't be read, whose error is raised when a part is used."""
        body = decompressed(task.body, task.dictionary) if task.is_compressed else task.body
        page = Page(body, task.url, content_type=task.content_type, fetched_at=task.fetched_at)
        reading = PageReading(page, self, task.dictionary)
        try:
            return {name: getattr(reading, name) for name in task.parts}
        except PAGE_FAULTS:
            return {}


class PageReading:
    """Each property is worked out when it is first asked for, unless `take` has supplied it."""

    def __init__(self, page: Page, reader: PageReader, dictionary: bytes | None = None) -> None:
        self.page, self._reader, self._dictionary = page, reader, dictionary

    def task(self, parts: tuple[str, ...]) -> ReadTask:
        page = self.page
        return ReadTask(page.body, page.url, page.content_type, parts, self._dictionary, fetched_at=page.fetched_at)

    def take(self, parts: Parts) -> None:
        vars(self).update(parts)

    @cached_property
    def title(self) -> str:
        return self.page.title

    @cached_property
    def language(self) -> str:
        return self.page.language.partition("-")[0]

    @cached_property
    def links(self) -> list[Link]:
        return links_of(self.page)

    @cached_property
    def compressed(self) -> bytes:
        return compressed(self.page.body, self._dictionary)

    @cached_property
    def may_be_empty(self) -> bool:
        return may_be_empty(self.page)

    @cached_property
    def records(self) -> list[Record]:
        return self._reader.extractor.records(self.page) if self._reader.extractor else []

    @cached_property
    def all_text(self) -> str:
        return all_text_of(self.page)

    @cached_property
    def target_text(self) -> str:
        """The main text, if this is a target."""
        recipe = self._reader.recipe
        if not recipe:
            return self.other_text
        other_record = None if recipe.is_list else cache(self._other_record)  # a card has each link several times
        return main_text_of(self.page, recipe.pages.main_content, self._reader.model, other_record)

    def _other_record(self, link: str) -> str | None:
        url = self.page.link_to(link) or ""
        is_other = url not in ("", self.page.url) and host_of(url) == host_of(self.page.url or "")
        return url if is_other and self._reader.urls.is_target(parse_url(url)) else None

    @cached_property
    def other_text(self) -> str:
        """The recipe's or the page's word for where its content is saves the model, which costs more than all else."""
        reader = self._reader
        own = reader.own_pages.match(parse_url(self.page.url or ""))
        return main_text_of(self.page, [reader.patterns.own_pages[own] if own else _DECLARED_MAIN], reader.model)
