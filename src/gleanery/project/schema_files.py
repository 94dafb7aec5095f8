"""The schemas that a project's sites may use: the built-in ones, those in schemas/, and any that a site names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from gleanery.errors import InputError, NotFound, likely_fix
from gleanery.files.text import read_text, write_text
from gleanery.files.yaml import Entry, parse_yaml, to_yaml
from gleanery.files.yaml.comments import Comment, comments_in, with_comments
from gleanery.page.urls import url_key
from gleanery.project.config import SiteEntry
from gleanery.project.project import Project
from gleanery.project.settings import Settings
from gleanery.schema import Field, Schema, builtin_names, load_schema, schema_from_data, schema_to_data
from gleanery.schema.file import schema_from_entry
from gleanery.store.records import losses_of

Model = TypeVar("Model", Schema, Field)

_FOLDER = "schemas"
_WHERE = "The schema"


@dataclass(frozen=True)
class SchemaFile:
    """`id` is a built-in name or the file's name, and `source` is what `load_schema` takes."""

    id: str
    source: str
    sites: list[SiteEntry]

    @property
    def is_builtin(self) -> bool:
        return self.source in builtin_names()

    @cached_property
    def text(self) -> str:
        """Empty if the file can't be read."""
        try:
            return to_yaml(schema_to_data(load_schema(self.source))) if self.is_builtin else read_text(self.source)
        except InputError:
            return ""

    @cached_property
    def loaded(self) -> Schema | InputError:
        """A file with a mistake can still be listed and mended."""
        try:
            return load_schema(self.source)
        except InputError as error:
            return error


def schema_files(project: Project) -> dict[str, SchemaFile]:
    sites = project.file.sites()
    own = [str(path) for path in sorted((project.folder.resolve() / _FOLDER).glob("*.yaml"))]
    found: dict[str, SchemaFile] = {}
    for source in dict.fromkeys([*builtin_names(), *own, *(site.schema for site in sites if site.schema)]):
        users = [site for site in sites if site.schema == source]
        id = f"{users[0].name}-{Path(source).name}" if Path(source).name in found else Path(source).name
        found[id] = SchemaFile(id, source, users)
    return found


def schema_file(project: Project, id: str) -> SchemaFile:
    if id not in (files := schema_files(project)):
        raise NotFound(f'There is no schema "{id}". {likely_fix(id, files)}')
    return files[id]


def losses_in(project: Project, schema: Schema) -> list[str]:
    """Return what the stored records would lose if they took this schema."""
    with project.database.reading() as connection:
        return losses_of(connection, schema)


def remarks_in(text: str) -> dict[str, str]:
    """Return the comment beside each field. In a draft it is a sample of the field's values."""
    beside = (comment for comment in comments_in(text) if comment.path and not comment.is_above)
    return {c.path[1]: c.text.lstrip("# ") for c in beside if c.path and c.path[0] == "fields" and len(c.path) == 2}


def text_for(definition: Mapping[str, Any], former: str = "") -> str:
    """Return the definition as YAML, with those comments of the former text whose fields are still there."""
    data = schema_to_data(schema_from_entry(_extending_no_file(Entry.of(definition, _WHERE))))
    if former.strip():
        parse_yaml(former, _WHERE)  # comments can be lifted only out of valid YAML
    return with_comments(to_yaml(data), _comments_for(data, former))


def _comments_for(data: Mapping[str, Any], former: str) -> list[Comment]:
    return [c for c in comments_in(former) if len(c.path or ()) < 2 or (c.path and c.path[1] in data["fields"])]


def schema_in(text: str) -> Schema:
    return schema_from_entry(_extending_no_file(parse_yaml(text, _WHERE)))


def add_schema(project: Project, text: str) -> SchemaFile:
    schema = schema_in(text)
    check_name_is_free(project, schema)
    write_text(path := _new_path(project, schema), text)
    return schema_file(project, path.name)


def keep_schema(project: Project, schema: Schema, roots: list[str]) -> Path:
    """Write a schema that came from no file into schemas/, for the sites at these roots or else for all.

    What the user has since added to that file, such as labels and comments, stays.
    """
    path, former = _path_for(project, schema), ""
    if path.exists():
        former, written = read_text(path), load_schema(path)
        if (schema := _with_additions(schema, written)) == written:
            return path
    keys = set(map(url_key, roots))
    check_name_is_free(
        project, schema, [site for site in project.file.sites() if not keys or url_key(site.url) in keys]
    )
    if losses := losses_in(project, schema):
        raise InputError(
            f'These fields differ from those of the stored table "{schema.name}": {"; ".join(losses)}. '
            "Use another project; or, to change this one, edit its schema file and run: gleanery reextract"
        )
    data = schema_to_data(schema_from_data(schema_to_data(schema), str(path)))  # the additions may no longer fit
    write_text(path, with_comments(to_yaml(data), _comments_for(data, former)))
    return path


def _with_additions(given: Model, written: Model) -> Model:
    """Take from `written` each key that `given` leaves at its default, but for a field's type."""
    stated = given.model_dump(exclude_defaults=True).keys() | {"type", "many"}
    update = {key: value for key, value in written if key not in stated and key != "fields"}
    if fields := {
        name: _with_additions(field, written.fields[name]) if name in written.fields else field
        for name, field in given.fields.items()
    }:
        update["fields"] = fields
    return given.model_copy(update=update)


def replace_schema(project: Project, former: SchemaFile, text: str) -> SchemaFile:
    """Save a schema's new text.

    A built-in schema gets a copy in the project, and its sites move to that: they share its table.
    """
    schema = schema_in(text)
    check_name_is_free(project, schema, but_for=former.sites)
    path = _new_path(project, schema) if former.is_builtin else Path(former.source)
    write_text(path, text)
    if former.is_builtin and former.sites:
        project.file.enrol([site.url for site in former.sites], path, Settings())
        project.file.save()
    return schema_file(project, path.name if former.is_builtin else former.id)


def check_name_is_free(project: Project, schema: Schema, but_for: list[SiteEntry] | None = None) -> None:
    """Schemas of one name share a table, so they must be the same."""
    for file in schema_files(project).values():
        others = [site.name for site in file.sites if site not in (but_for or ())]
        if others and isinstance(other := file.loaded, Schema) and other.name == schema.name and other != schema:
            raise InputError(
                f'{others[0]} uses another schema that is named "{schema.name}", and the two would share a table. '
                f"Use {file.id}, or choose another name."
            )


def _path_for(project: Project, schema: Schema) -> Path:
    stem = re.sub(r"[^\w-]+", "_", schema.name).strip("_")[:60] or "schema"
    return project.folder.resolve() / _FOLDER / f"{stem}.yaml"


def _new_path(project: Project, schema: Schema) -> Path:
    if (path := _path_for(project, schema)).exists():
        raise InputError(f'The project has a schema "{path.name}" already. Choose another name, or edit that one.')
    return path


def _extending_no_file(entry: Entry) -> Entry:
    """Whoever sends a schema may not be one who can read this machine's files."""
    extends = entry.mapping("the schema").get("extends")
    if extends and extends.value is not None and extends.value not in builtin_names():
        raise extends.error(f"here it can only extend a built-in schema. Choose from: {', '.join(builtin_names())}.")
    return entry
