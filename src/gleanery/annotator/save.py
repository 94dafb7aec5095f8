"""Marks to the project's schema file and recipe, and the records again from the stored pages."""

from collections import Counter
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from gleanery.annotator.marks.model import Marks
from gleanery.annotator.marks.saved_rules import carried_recipe
from gleanery.annotator.marks.schema import marks_of, schema_of
from gleanery.annotator.pages import draft_of, has_targets, pages_like
from gleanery.errors import InputError
from gleanery.pipeline.process.extract import mark_for_extraction
from gleanery.pipeline.process.inputs import learning_inputs, needs_learning, survey_inputs
from gleanery.pipeline.rebuild import rebuild
from gleanery.project.add_sites import change_site
from gleanery.project.config import SiteEntry
from gleanery.project.project import Project
from gleanery.project.recipe_files import reconcile
from gleanery.project.schema_files import add_schema, check_name_is_free, replace_schema, schema_files, text_for
from gleanery.project.settings import Settings
from gleanery.project.site import Site, entries_named, sites_of
from gleanery.recipe import Recipe
from gleanery.schema import Schema, schema_to_data
from gleanery.schema.layout import layout_of
from gleanery.store.follows import count_unfetched
from gleanery.store.keys import key_of
from gleanery.store.pages import facts_at, save_facts
from gleanery.store.rebuild.effect import Effect
from gleanery.store.rebuild.renaming import rename_fields
from gleanery.store.records import DataLossError, RecordTables, prepare_tables, stored_schemas


@dataclass(frozen=True)
class Saving:
    is_saved: bool
    losses: list[str]
    """If it is not saved: the stored data that saving would drop."""
    table: str
    records: int = 0
    links_to_fetch: int = 0
    """Followed links whose pages the next harvest has to fetch."""
    notices: tuple[str, ...] = ()


def save_marks(site: Site, marks: Marks, *, allow_loss: bool = False) -> Saving:
    """The project must be open for writing. The other sites with the schema take over its changes."""
    others = _others_sharing_schema(site)
    for each in (site, *others):
        reconcile(each)
    if (recipe := draft_of(site, marks).recipe) is None:
        raise InputError("There is nothing to save yet. Name a field, and click it on the page.")
    schema, former = recipe.schema, site.schema
    if marks.root.many and not recipe.records:
        raise InputError(f'Each page has many records, but none is marked. Choose "{schema.name}", and click one.')
    others = others if schema != former else []
    check_name_is_free(site.project, schema, but_for=_entries_sharing_schema(site.project, site.name))
    recipes = {site: _with_targets(site, marks, recipe)}
    recipes |= {other: carried_recipe(marks, other.recipe, schema) for other in others if other.recipe}
    added = [mark for mark in marks.under(marks.root) if mark.saved_as is None]
    for each in recipes:
        _take_schema(each, recipes[each], seeks=any(each is not site or not mark.is_marked for mark in added))

    def change(connection: Connection) -> None:
        if former and stored_schemas(connection).get(former.name) == former:
            _rename_in_place(connection, former, marks)
        prepare_tables(connection, schema, allow_loss)
        for each, its_recipe in recipes.items():
            _save_recipe(connection, each, its_recipe)

    def keep(_: Effect) -> bool:
        if schema != former:  # last, so that if it fails the rest is undone
            _write_schema(site.project, site.name, schema)
        return True

    try:
        rebuild(list(recipes), change, keep=keep)
    except DataLossError as error:
        return Saving(False, error.losses, schema.name)
    with site.database.reading() as connection:
        records = RecordTables(schema).count(connection, site.name)
        links = count_unfetched(connection, site.id, list(recipe.site_schema.followed()))
    return Saving(True, [], schema.name, records, links, tuple(notice for each in recipes for notice in each.notices))


def _entries_sharing_schema(project: Project, name: str) -> list[SiteEntry]:
    [own] = entries_named(project, [name])
    return [entry for entry in project.file.sites() if own.schema and entry.schema == own.schema]


def _others_sharing_schema(site: Site) -> list[Site]:
    names = {entry.name for entry in _entries_sharing_schema(site.project, site.name)} - {site.name}
    return [other for other in sites_of(site.project) if other.name in names and has_targets(other)]


def _with_targets(site: Site, marks: Marks, recipe: Recipe) -> Recipe:
    """For a site that has none yet, they are the pages like the first of the sample."""
    if has_targets(site):
        return recipe
    verdict = pages_like(site, marks.pages[0], recipe.records)
    sample = list(map(key_of, verdict.targets))
    site.state = site.state.surveyed(survey_inputs(site, recipe.schema, recipe), sample, verdict.memory)
    return replace(recipe, pages=verdict.patterns, site=site.name)


def _take_schema(site: Site, recipe: Recipe, *, seeks: bool) -> None:
    """What the preview showed is what is saved, unless the learner `seeks` a field that was named and not clicked."""
    former, schema = site.schema, recipe.schema
    if former and site.state.surveyed_with == survey_inputs(site, former, site.recipe):
        site.state = site.state.survey_kept(survey_inputs(site, schema, recipe))
    was_learned = not former or not (site.recipe is None or needs_learning(site, former))
    site.schema = schema
    vars(site).pop("examples", None)  # they are checked against the schema when they are read
    inputs = learning_inputs(site, schema)
    site.state = site.state.learned(inputs if was_learned and not seeks else None)


def _rename_in_place(connection: Connection, former: Schema, marks: Marks) -> None:
    """The plain cases. Any other counts as a field dropped and one added, which asks first."""
    before = Marks(marks=tuple(marks_of(former)), pages=())
    places = {place.path: place for place in layout_of(former).root.walk()}
    uses = Counter(table.name for place in places.values() for table in (place.table, place.link) if table)
    now = {mark.saved_as: mark.name for mark in marks.marks if mark.kind == "field"}
    renamed = []
    for mark in before.under(before.root):
        place, name = places[before.parent_of(mark).saved_as or ""], now.get(mark.saved_as, mark.name)
        is_plain = mark.kind == "field" and not mark.key and not mark.follow and uses[place.table.name] == 1
        if is_plain and name.lower() not in map(str.lower, place.fields) and name not in ("url", "site"):
            renamed.append(mark.but(name=name))
    if renamed and (schema := schema_of(before.having(*renamed), former)):
        rename_fields(connection, schema, {mark.saved_as or "": mark.name for mark in renamed})


def _save_recipe(connection: Connection, site: Site, recipe: Recipe) -> None:
    if site.state.judged_with is None:
        sample = facts_at(connection, site.id, site.state.sample).values()
        save_facts(connection, [replace(facts, kind="target") for facts in sample])
    site.save_recipe(connection, recipe, "edited")
    site.save_state(connection, site.state)
    mark_for_extraction(connection, site)


def _write_schema(project: Project, site_name: str, schema: Schema) -> None:
    data = schema_to_data(schema)
    files = (file for file in schema_files(project).values() if site_name in (entry.name for entry in file.sites))
    if file := next(files, None):
        replace_schema(project, file, text_for(data, file.text))
    else:
        change_site(project, site_name, add_schema(project, text_for(data)).id, Settings())
