"""The check for drift: judges a site's changed pages by its steady ones, and repairs the recipe where it has to."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from gleanery.pipeline.process.inputs import reading_digest, rules_digest
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.recipe_files import publish
from gleanery.project.site import Site
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import PageText, PageValues, Visit, page_values
from gleanery.repair.relearn import review
from gleanery.store.follows import carry_follows_over
from gleanery.store.pages import StoredPage, mark_extracted
from gleanery.store.recipes import recipe_version

KNOWN_PAGES = 40  # of each kind, changed and not, that show what the fields are usually like


class DriftCheck:
    """For the targets, or with a `path` for the pages behind that followed field. `steady` are unchanged ones."""

    def __init__(self, site: Site, journal: CrashJournal, steady: Collection[int], path: str | None = None) -> None:
        self._site, self._journal, self._path = site, journal, path
        self.former_extractor = Extractor(self.recipe)
        """By the rules as they were before any repair."""
        self._steady: list[tuple[PageText, PageValues]] = []
        self._changed: list[tuple[PageText, PageValues]] = []
        for stored in site.pages_at(steady).values():
            with journal.reading(stored.facts.url, site.add_notice) as is_safe:
                page = stored.page()
                if is_safe and (said := page_values(self.former_extractor.records(page))):
                    self._steady.append((PageText(page), said))

    @property
    def recipe(self) -> Recipe:
        assert self._site.recipe
        return Extractor.for_link(self._site.recipe, self._path).recipe if self._path else self._site.recipe

    @property
    def usual_fields(self) -> set[str]:
        """The top-level fields that at least half of the known pages state."""
        known = [{path.partition(".")[0] for path in said} for _, said in (*self._steady, *self._changed)]
        counts = Counter(name for names in known for name in names)
        return {name for name, count in counts.items() if 2 * count >= len(known)}

    def visit(self, stored: StoredPage, before: Sequence[Record], former: bytes | None) -> Visit | None:
        """Pair a page with its `former` compressed content. Give None for a page that can't be read."""
        with self._journal.reading(stored.facts.url, self._site.add_notice) as is_safe:
            if is_safe:
                past = PageText(replace(stored, compressed=former).page()) if former else None
                visit = Visit(PageText(stored.page()), before, past)
                visit.records(self.recipe)  # a page that can't be read shows it here, by itself
                return visit
        return None

    def doubts_about(self, visits: Sequence[Visit]) -> dict[Visit, dict[str, str]]:
        """Repair the site's recipe if these pages call for it; return the fields of each that are still in doubt."""
        site = self._site
        known = ((visit.former or visit.now, visit.before) for visit in visits if visit.before)
        self._changed += islice(known, KNOWN_PAGES - len(self._changed))
        found = review(self.recipe, visits, self._steady, [*self._steady, *self._changed], site.settings.model)
        if found.repaired:
            assert site.recipe
            linked = site.recipe.linked | {self._path or "": found.recipe.fields}
            adopt(site, replace(site.recipe, linked=linked) if self._path else found.recipe, found.repaired)
        return found.doubts


def adopt(site: Site, recipe: Recipe, repaired: dict[str, str]) -> Recipe:
    """Save a repaired recipe, and return it as it was stored. `repaired` has the sign of each field's drift."""
    former = site.recipe
    with site.database.transaction() as connection:
        site.save_recipe(connection, recipe, "repaired")
        stored, version = site.recipe, recipe_version(connection, site.id)
        assert former and stored and version
        mark_extracted(connection, site.id, rules_digest(former), rules_digest(stored))
        for path in stored.site_schema.followed():
            old, new = (rules_digest(Extractor.for_link(each, path).recipe) for each in (former, stored))
            carry_follows_over(connection, site.id, path, old, new)
        site.save_state(connection, site.state.rules_succeeded(reading_digest(former), reading_digest(stored)))
    publish(site)
    for reason in dict.fromkeys(repaired.values()):
        site.add_notice(f"Repaired {', '.join(path for path in repaired if repaired[path] == reason)}: {reason}.")
    site.add_notice(f"To see how: gleanery recipes --site {site.name} --diff {version.version}")
    return stored
