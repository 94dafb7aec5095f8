"""Finds a site's pages that only translate its other pages, and so would give each record again."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from statistics import fmean

from gleanery.explore.survey.groups import FEW, NEARLY_ALL, Sampled
from gleanery.explore.urls.languages import language_marks, language_named
from gleanery.explore.urls.patterns import ParsedUrl, parse_url


def translation_marks(start: Sampled, sample: Collection[Sampled], landings: Mapping[str, str]) -> tuple[str, ...]:
    """Return the marks such as `en` whose pages are in that language, and stand in the start page's language too."""
    own = language_marks(parse_url(start.key)).keys()
    marked: dict[str, dict[Sampled, ParsedUrl]] = defaultdict(dict)
    for page in (page for page in sample if not page.empty):
        for mark, rest in language_marks(parse_url(page.key)).items():
            marked[mark][page] = rest
    marked = {mark: pages for mark, pages in marked.items() if mark not in own and len(pages) >= FEW}
    keys = {key for page in sample for key in (page.key, *page.links)} if marked else ()
    # A URL that is dead, or that redirects to a language's folder, is no original.
    addresses = {parse_url(key) for key in keys if landings.get(key, key) == key}
    if any(mark[0].isalpha() or language_named(mark) == start.language for mark in own):  # `-in` may be a mere word
        addresses = {rest for it in addresses for mark, rest in language_marks(it).items() if mark in own}

    def is_translated(mark: str, pages: dict[Sampled, ParsedUrl]) -> bool:
        """A folder such as `ca` or `de` may be a state's, or a shop's for one country."""
        language = language_named(mark)
        if language == start.language or fmean(rest in addresses for rest in pages.values()) < NEARLY_ALL:
            return False
        return any(page.language == language for page in [*pages][: 2 * FEW])  # some may not be translated yet

    return tuple(mark for mark, pages in sorted(marked.items()) if is_translated(mark, pages))
