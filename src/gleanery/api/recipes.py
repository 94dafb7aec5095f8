"""A recipe's versions: what they are, how two differ, and the way back. Also the way to overrule a doubt."""

from collections import defaultdict
from collections.abc import Callable
from difflib import unified_diff
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from gleanery.api.summary import Summary, summary_of
from gleanery.errors import InputError, NotFound
from gleanery.pipeline.process.history import record_changes
from gleanery.pipeline.refresh import refresh
from gleanery.pipeline.runtime.async_tasks import run_to_end
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import Project, open_project, writing_to
from gleanery.project.recipe_files import reconcile
from gleanery.project.site import Site, sites_of
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.file import recipe_from_text
from gleanery.store.quarantine import remove_unchecked
from gleanery.store.recipes import RecipeVersion, recipe_version, versions_after

_BOOKKEEPING = ("checksum:", "confidence:")
_NOT_OF_THE_RULE = {"confidence", "pinned", "fields"}


def recipe_versions(
    project: str | Path = ".", *, site: str | None = None, db: str | None = None
) -> list[RecipeVersion]:
    """The oldest first. `site` may be left out if the project has only one."""
    with open_project(project, db) as opened:
        chosen = _site(opened, site)
        with opened.database.reading() as connection:
            return versions_after(connection, chosen.id, 0)


def recipe_difference(
    project: str | Path = ".", *, site: str | None = None, version: int | None = None, db: str | None = None
) -> str:
    """What that version changed, by default the latest, as a unified diff."""
    with open_project(project, db) as opened:
        chosen = _site(opened, site)
        with opened.database.reading() as connection:
            return difference_of(connection, version_of(connection, chosen, version))


def difference_of(connection: Connection, version: RecipeVersion) -> str:
    def lines(text: str) -> list[str]:
        return [line for line in text.splitlines() if not line.lstrip().startswith(_BOOKKEEPING)]

    former = recipe_version(connection, version.site_id, version.version - 1)
    names = f"version {version.version - 1}", f"version {version.version} ({version.origin})"
    return "\n".join(unified_diff(lines(former.text if former else ""), lines(version.text), *names, lineterm=""))


def changed_fields(connection: Connection, version: RecipeVersion) -> list[str]:
    """Those whose rules differ from the version before, on their own page or behind a link."""
    if (former := recipe_version(connection, version.site_id, version.version - 1)) is None:
        return []
    before, after = (_rules_by_field(recipe_from_text(each.text)) for each in (former, version))
    return [name for name in after | before if before.get(name) != after.get(name)]


def _rules_by_field(recipe: Recipe) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def gather(rules: dict[str, Rule], within: str) -> None:
        for name, rule in rules.items():
            found[within + name].append(rule.model_dump(exclude=_NOT_OF_THE_RULE))
            gather(rule.fields, f"{within}{name}.")

    gather(recipe.fields, "")
    for link, rules in recipe.linked.items():
        gather(rules, link[: link.rfind(".") + 1])
    return found


def restore_recipe(
    project: str | Path = ".",
    *,
    version: int,
    site: str | None = None,
    db: str | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Make that version the latest, and read the stored pages with it. It makes no request."""
    with writing_to(project, db) as opened:
        chosen = _site(opened, site)
        reconcile(chosen)
        schema = chosen.schema
        with opened.database.transaction() as connection:
            text = version_of(connection, chosen, version).text
            if recipe_from_text(text).schema != schema:
                raise InputError(f"{chosen.name}: version {version} is for another schema. Put that schema back first.")
            chosen.save_recipe_text(connection, text, "restored")
        reconcile(chosen)
        return _refreshed(opened, [chosen], progress)


def accept(
    project: str | Path = ".",
    *,
    site: str | None = None,
    db: str | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Store what the recipe reads on the pages that were held back, by default for every site."""
    with writing_to(project, db) as opened:
        sites = [_site(opened, site)] if site else sites_of(opened)
        for each in sites:
            reconcile(each)
            with opened.database.transaction() as connection:
                if not remove_unchecked(connection, each.id) and not each.memory.held_links:
                    each.add_notice("No values were held back.")
            each.accepts_doubts = True
        return _refreshed(opened, sites, progress)


def _refreshed(project: Project, sites: list[Site], progress: Callable[[Progress], None]) -> Summary:
    with CrashJournal(project.folder) as journal:
        for site in sites:
            run_to_end(refresh(site, journal, progress))
            record_changes(site, is_finished=False)
    return Summary(project.folder, [summary_of(site) for site in sites])


def _site(project: Project, name: str | None) -> Site:
    sites = sites_of(project)
    if len(named := [site for site in sites if name in (None, site.name)]) != 1:
        raise InputError(f"Name one of the project's sites: {', '.join(site.name for site in sites) or 'it has none'}.")
    return named[0]


def version_of(connection: Connection, site: Site, number: int | None) -> RecipeVersion:
    if (latest := recipe_version(connection, site.id)) is None:
        raise NotFound(f"{site.name} has no recipe yet. Run harvest, with --schema.")
    number = latest.version if number is None else number
    if not 1 <= number <= latest.version or not (version := recipe_version(connection, site.id, number)):
        raise NotFound(f"{site.name} has no recipe of version {number}. Its latest is {latest.version}.")
    return version
