"""A recipe's versions: what they are, how two differ, and the way back. Also the way to overrule a doubt."""

from collections import defaultdict
from collections.abc import Callable
from difflib import unified_diff
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from gleanery.api.edits.reextract import report_losses
from gleanery.api.summary import Summary, summary_of
from gleanery.errors import InputError, NotFound
from gleanery.pipeline.rebuild import rebuild
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import Project, open_project, writing_to
from gleanery.project.site import Site, sites_of
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.file import recipe_from_text
from gleanery.store.quarantine import remove_unchecked
from gleanery.store.rebuild.effect import Effect
from gleanery.store.recipes import RecipeVersion, recipe_version, versions_after

_BOOKKEEPING = ("checksum:", "confidence:")
_NOT_OF_THE_RULE = {"confidence", "pinned", "fields"}


def recipe_versions(
    project: str | Path = ".", *, site: str | None = None, db: str | None = None
) -> list[RecipeVersion]:
    """Return the versions of a site's recipe, the oldest first. `site` may be left out if the project has only one."""
    with open_project(project, db) as opened:
        chosen = _site(opened, site)
        with opened.database.reading() as connection:
            return versions_after(connection, chosen.id, 0)


def recipe_difference(
    project: str | Path = ".", *, site: str | None = None, version: int | None = None, db: str | None = None
) -> str:
    """Return what that version changed, by default the latest, as a unified diff."""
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
    """Return the fields whose rules differ from the version before, on their own page or behind a link."""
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
    confirm: Callable[[list[str]], bool] = lambda losses: False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Make that version the latest, and read the stored pages with it, as it is. It makes no request.

    If that would lose records, or most values, `confirm` is shown the losses and must agree.
    """

    def keep(effect: Effect) -> bool:
        if effect.is_ruinous and not confirm(effect.losses):
            listed = "".join(f"  - {loss}\n" for loss in effect.losses)
            raise InputError(
                f"{chosen.name}: version {version} does not fit the pages as they are now. With it:\n{listed}"
                "Nothing was changed. To go back all the same, add --yes."
            )
        return True

    with writing_to(project, db) as opened:
        chosen = _site(opened, site)
        report_losses(try_restoring(chosen, version, keep, progress), chosen.add_notice)
        return Summary(opened.folder, [summary_of(chosen)])


def try_restoring(
    site: Site, version: int, keep: Callable[[Effect], bool], progress: Callable[[Progress], None] = lambda _: None
) -> Effect:
    """Restore that version, if `keep` agrees with the effect. The project must be open for writing."""

    def change(connection: Connection) -> None:
        if not is_restorable(site, found := version_of(connection, site, version)):
            raise InputError(f"{site.name}: version {version} is for another schema. Put that schema back first.")
        site.save_recipe_text(connection, found.text, "restored")
        _stop_doubting(connection, site)  # or the check for drift would repair it again

    return rebuild([site], change, keep=keep, progress=progress)


def is_restorable(site: Site, version: RecipeVersion) -> bool:
    """Tell whether it is for the site's present schema."""
    try:
        return recipe_from_text(version.text).schema == site.schema
    except InputError:  # the schema's file has a mistake
        return False


def accept(
    project: str | Path = ".",
    *,
    site: str | None = None,
    db: str | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Store what the recipe reads on the pages that were held back, by default for every site.

    Each site's notices say which values that has emptied or changed.
    """
    with writing_to(project, db) as opened:
        sites = [_site(opened, site)] if site else sites_of(opened)
        for each in sites:
            effect = try_accepting(each, lambda effect: True, progress)
            for sentence in (*effect.losses, *effect.others):
                each.add_notice(f"Now {sentence}.")
        return Summary(opened.folder, [summary_of(each) for each in sites])


def try_accepting(
    site: Site, keep: Callable[[Effect], bool], progress: Callable[[Progress], None] = lambda _: None
) -> Effect:
    """Store the values that are held back, if `keep` agrees with the effect. The project must be open for writing."""

    def change(connection: Connection) -> None:
        if not _stop_doubting(connection, site):
            site.add_notice("No values were held back.")

    return rebuild([site], change, keep=keep, site_has_changed=True, progress=progress)


def _stop_doubting(connection: Connection, site: Site) -> bool:
    """Let the rules' readings be stored unchecked; return whether any were held back."""
    site.accepts_doubts = True
    return bool(remove_unchecked(connection, site.id) or site.state.held_links)


def _site(project: Project, name: str | None) -> Site:
    sites = sites_of(project)
    if len(named := [site for site in sites if name in (None, site.name)]) != 1:
        raise InputError(f"Name one of the project's sites: {', '.join(site.name for site in sites) or 'it has none'}.")
    return named[0]


def version_of(connection: Connection, site: StoredSite, number: int | None) -> RecipeVersion:
    if (latest := recipe_version(connection, site.id)) is None:
        raise NotFound(f"{site.name} has no recipe yet. Run harvest, with --schema.")
    number = latest.version if number is None else number
    if not 1 <= number <= latest.version or not (version := recipe_version(connection, site.id, number)):
        raise NotFound(f"{site.name} has no recipe of version {number}. Its latest is {latest.version}.")
    return version
