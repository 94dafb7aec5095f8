"""Drives a survey and a crawl over a site in memory, as a harvest does over the network."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from gleanery.explore.guide.guide import Guide
from gleanery.explore.options import CrawlOptions
from gleanery.explore.survey.survey import Survey
from gleanery.page import Page
from gleanery.page.links import links_of
from gleanery.page.urls import url_key

ORIGIN = "https://site.test"


@dataclass
class Run:
    """`site` gives the HTML at a path with its query, or None."""

    site: object
    schema: object
    start: str = "/"
    options: CrawlOptions = field(default_factory=CrawlOptions)
    sitemap: tuple = ()
    limit: int = 50_000

    def __post_init__(self):
        self.pages, self.requested, self.targets, self.empty = {}, [], [], {}
        self.dropped = Counter()
        self.verdict = self.guide = None

    def fetch(self, url):
        if url_key(url) not in self.pages:
            self.requested.append(url.removeprefix(ORIGIN))
            html = self.site(url.removeprefix(ORIGIN))
            self.pages[url_key(url)] = (
                None if html is None else (url, html if isinstance(html, bytes) else html.encode())
            )
        if (stored := self.pages[url_key(url)]) is None:
            return None, []
        page = Page(stored[1], stored[0])
        return page, [link for link in links_of(page) if link.url.startswith(ORIGIN + "/")]

    def survey(self):
        survey = Survey(self.schema, [ORIGIN + self.start], self.options)
        survey.offer(ORIGIN + path for path in self.sitemap)
        while urls := survey.next_urls(8):
            for url in urls:
                survey.add(url, *self.fetch(url))
        self.verdict = survey.verdict()
        return self

    def crawl(self, recipe=None, memory=None):
        if self.verdict:
            recipe, memory = self.verdict.recipe, memory or self.verdict.memory
        guide = self.guide = Guide(recipe, [ORIGIN + self.start], self.options, memory)
        self.targets, self.empty = [], {}
        waiting, known, done, order = [], {}, set(), count()

        def queue(placement):
            if placement.dropped:
                self.dropped[placement.dropped] += 1
            else:
                known[url_key(placement.url)] = placement
                heapq.heappush(waiting, (-placement.priority, next(order), placement))

        for url in (ORIGIN + self.start, *self.options.like):
            queue(guide.place(url, 0))
        for path in () if guide.list_only else self.sitemap:
            queue(guide.place(ORIGIN + path, 1))
        revision = guide.revision
        while waiting and len(self.requested) < self.limit:
            placement = heapq.heappop(waiting)[2]
            if url_key(placement.url) in done:
                continue
            if url_key(placement.url) not in self.pages and (
                reason := guide.place(placement.url, placement.depth).dropped
            ):
                self.dropped[reason] += 1
                continue
            done.add(url_key(placement.url))
            page, links = self.fetch(placement.url)
            if page is None:
                continue
            visit = guide.see(page, links, placement.depth)
            if visit.is_target:
                self.targets.append(page.url.removeprefix(ORIGIN))
            if visit.empty:
                self.empty[page.url.removeprefix(ORIGIN)] = visit.empty
            for link in visit.links:
                if url_key(link.url) not in known:
                    queue(link)
            if guide.revision != revision:
                revision, waiting[:] = guide.revision, []
                for key in [key for key in known if key not in done]:
                    queue(guide.place(known[key].url, known[key].depth))
        return self

    def harvest(self):
        return self.survey().crawl()
