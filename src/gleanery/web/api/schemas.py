"""Schemas: the built-in ones, and the project's own files."""

from typing import Any, Self

from fastapi import APIRouter
from pydantic import model_validator

from gleanery import schema as model
from gleanery.project import schema_files
from gleanery.project.project import Project
from gleanery.project.schema_files import SchemaFile
from gleanery.web.api.shapes import Answer, Body
from gleanery.web.workspace import Served

router = APIRouter(prefix="/schemas", tags=["schemas"])


class SchemaContent(Answer):
    text: str
    """YAML."""
    definition: dict[str, Any] | None
    """The same as JSON, with what it extends worked in. Null if the file has a mistake."""
    remarks: dict[str, str]
    """The comment beside each field. In a draft it is a sample of the field's values."""


class Schema(SchemaContent):
    id: str
    """A built-in name, or the name of a file."""
    builtin: bool
    error: str | None
    sites: list[str]
    losses: list[str]
    """What the stored records would lose if they were extracted again with it."""


class Schemas(Answer):
    schemas: list[Schema]


class SchemaSource(Body):
    """`text` alone is stored as it is. With both, `definition` is stored, with the comments of `text`."""

    text: str | None = None
    definition: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if self.text is None and self.definition is None:
            raise ValueError("give text or definition")
        return self

    def as_text(self) -> str:
        text = self.text or ""
        return text if self.definition is None else schema_files.text_for(self.definition, text)


def content_of(text: str) -> SchemaContent:
    definition = model.schema_to_data(schema_files.schema_in(text))
    return SchemaContent(text=text, definition=definition, remarks=schema_files.remarks_in(text))


@router.get("")
def list_schemas(workspace: Served) -> Schemas:
    with workspace.reading() as project:
        return Schemas(schemas=[_schema(project, file) for file in schema_files.schema_files(project).values()])


@router.post("", status_code=201)
def add_schema(source: SchemaSource, workspace: Served) -> Schema:
    """It becomes a file in the project's schemas/."""
    with workspace.editing() as project:
        return _schema(project, schema_files.add_schema(project, source.as_text()))


@router.post("/check")
def check_schema(source: SchemaSource) -> SchemaContent:
    """Gives it in both forms, or says what is wrong with it. Nothing is stored."""
    return content_of(source.as_text())


@router.get("/{schema_id}")
def get_schema(schema_id: str, workspace: Served) -> Schema:
    with workspace.reading() as project:
        return _schema(project, schema_files.schema_file(project, schema_id))


@router.put("/{schema_id}")
def replace_schema(schema_id: str, source: SchemaSource, workspace: Served) -> Schema:
    """A built-in schema gets a copy in the project, with a new id, and its sites move to that."""
    with workspace.editing() as project:
        former = schema_files.schema_file(project, schema_id)
        return _schema(project, schema_files.replace_schema(project, former, source.as_text()))


def _schema(project: Project, file: SchemaFile) -> Schema:
    schema = file.loaded if isinstance(file.loaded, model.Schema) else None
    return Schema(
        id=file.id,
        builtin=file.is_builtin,
        text=file.text,
        definition=model.schema_to_data(schema) if schema else None,
        remarks=schema_files.remarks_in(file.text) if schema and not file.is_builtin else {},
        error=None if schema else str(file.loaded),
        sites=[site.name for site in file.sites],
        losses=schema_files.losses_in(project, schema) if schema and file.sites else [],
    )
