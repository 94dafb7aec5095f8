"""Gives a schema's file a new text and its sites' records the new fields: both or neither."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from gleanery.api.edits.reextract import has_recipe
from gleanery.api.summary import Summary, summary_of
from gleanery.errors import InputError
from gleanery.pipeline.process.extract import mark_for_extraction
from gleanery.pipeline.process.inputs import survey_inputs
from gleanery.pipeline.rebuild import rebuild
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import Project, writing_to
from gleanery.project.schema_files import check_name_is_free, replace_schema, schema_file, schema_in
from gleanery.project.site import Site, sites_of
from gleanery.schema import Schema
from gleanery.store.rebuild.effect import Effect
from gleanery.store.rebuild.renaming import rename_plain_fields
from gleanery.store.records import losses_of, prepare_tables
from gleanery.store.records.migrate import drop_schema, stored_tables
from gleanery.store.records.removal import withdraw


class SchemaChange:
    """With no `text`, the file stays as it is. `renames` maps former names of the record's own fields to new ones.

    The project must be open for writing. Use an instance once.
    """

    def __init__(self, project: Project, schema_id: str, text: str | None, renames: Mapping[str, str]) -> None:
        self._project, self._file, self._text = project, schema_file(project, schema_id), text
        schema = self._file.loaded if text is None else schema_in(text)
        if isinstance(schema, InputError):
            raise schema
        check_name_is_free(project, schema, but_for=self._file.sites)
        self._schema, self._renames = schema, {old: new for old, new in renames.items() if new in schema.fields}
        self._all_sites, names = sites_of(project), {entry.name for entry in self._file.sites}
        is_mended = isinstance(self._file.loaded, InputError)
        self.sites = [s for s in self._all_sites if s.name in names and (s.recipe if is_mended else has_recipe(s))]
        self._losses: list[str] = []

    def run(self, keep: Callable[[Effect], bool], progress: Callable[[Progress], None] = lambda _: None) -> Effect:
        """Make the change, and keep it only if `keep` agrees to its effect."""

        def finish(effect: Effect) -> bool:
            effect.losses[:0] = self._losses
            if (is_kept := keep(effect)) and self._text is not None:
                replace_schema(self._project, self._file, self._text)  # last, so that if it fails the rest is undone
            return is_kept

        if not self.sites:
            finish(effect := Effect())
            return effect
        for site in self.sites:
            site.schema = self._schema
        return rebuild(self.sites, self._change, keep=finish, progress=progress)

    def _change(self, connection: Connection) -> None:
        for former in {site.schema_name for site in self.sites if site.schema_name} - {self._schema.name}:
            self._leave_table(connection, former)
        rename_plain_fields(connection, self._schema.name, self._renames)
        self._losses += losses_of(connection, self._schema)
        prepare_tables(connection, self._schema, allow_loss=True)
        for site in self.sites:
            self._carry_recipe(connection, site)
            mark_for_extraction(connection, site)

    def _leave_table(self, connection: Connection, name: str) -> None:
        if tables := stored_tables(connection, name):
            if any(connection.scalar(tables.gone_ids(site.name).limit(1)) for site in self.sites):
                self._losses.append(f'the records of "{name}" that are gone are deleted')
            if any(site.schema_name == name and site not in self.sites for site in self._all_sites):
                for site in self.sites:
                    withdraw(connection, tables, site.name)
            else:
                drop_schema(connection, tables, successor=self._schema.name)

    def _carry_recipe(self, connection: Connection, site: Site) -> None:
        """Let the learner start from the former rules, under the new names."""
        assert site.recipe
        former: Schema = site.recipe.schema
        named = former.model_copy(update={"name": self._schema.name})
        if site.state.surveyed_with == survey_inputs(site, former, site.recipe):
            site.save_state(connection, site.state.survey_kept(survey_inputs(site, named, site.recipe)))
        rules = {self._renames.get(name, name): rule for name, rule in site.recipe.fields.items()}
        site.recipe = replace(site.recipe, schema=named, fields=rules)


def change_schema(
    project: Path,
    schema_id: str,
    *,
    text: str | None,
    renames: Mapping[str, str],
    agreed_losses: Sequence[str],
    db: str | None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Apply the change, unless it has a loss that is not among those agreed to."""

    def keep(effect: Effect) -> bool:
        if further := [loss for loss in effect.losses if loss not in agreed_losses]:
            raise InputError(f"Nothing was changed, since more would be lost than was agreed: {'; '.join(further)}.")
        return True

    with writing_to(project, db) as opened:
        change = SchemaChange(opened, schema_id, text, renames)
        change.run(keep, progress)
        return Summary(opened.folder, [summary_of(site) for site in change.sites])
