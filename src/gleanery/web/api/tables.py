"""The project's tables: their fields, how full those are, and which of their sites are in doubt."""

from fastapi import APIRouter

from gleanery.api.tables import catalogue
from gleanery.project.status import RunState
from gleanery.project.verdict import Verdict
from gleanery.schema import FieldType
from gleanery.schema.layout import Place
from gleanery.web.api.shapes import Answer, OnSite
from gleanery.web.workspace import Served

router = APIRouter(prefix="/tables", tags=["tables"])


class TableField(Answer):
    name: str
    path: str
    """Dotted, from the schema's top."""
    type: FieldType | None
    """Null for a nested record."""
    many: bool
    follow: bool
    on_link: bool
    table: str | None
    """For a nested record with a key, the table in which it stands on its own."""
    fields: list["TableField"]


class Table(Answer):
    name: str
    nested_in: str | None
    """The schema's main table, unless this is it."""
    has_groups: bool
    """Whether likely duplicates are grouped."""
    sites: list[str]
    fields: list[TableField]


class Tables(Answer):
    tables: list[Table]


class FillRates(Answer):
    fill_rates: dict[str, float]


class SiteVerdict(Answer):
    name: str
    state: RunState
    verdict: Verdict


class Doubts(Answer):
    sites: list[SiteVerdict]


@router.get("")
def list_tables(workspace: Served) -> Tables:
    """Each schema's main table, and the tables of its nested records that have a key."""
    with workspace.reading() as project:
        return Tables(tables=[_table(table, sites) for table, sites in catalogue.project_tables(project)])


@router.get("/{table:path}/fill-rates")
def get_fill_rates(table: str, workspace: Served, site: OnSite = None) -> FillRates:
    """For each field, the share of the records that have it."""
    with workspace.reading() as project:
        return FillRates(fill_rates=catalogue.fill_rates(project, table, site))


@router.get("/{table:path}/doubts")
def list_doubts(table: str, workspace: Served, site: OnSite = None) -> Doubts:
    """The table's sites whose latest run is not complete."""
    with workspace.reading() as project:
        return Doubts.model_validate({"sites": catalogue.doubtful_sites(project, table, site)})


def _table(table: catalogue.Table, sites: list[str]) -> Table:
    return Table(
        name=table.name,
        nested_in=None if table.is_main else table.tables.root.table.name,
        has_groups=table.is_main and table.tables.schema.duplicates is not None,
        sites=sites,
        fields=[field for field in _fields(table.place) if not field.on_link],
    )


def _fields(place: Place) -> list[TableField]:
    return [
        TableField(
            name=name,
            path=place.path_of(name),
            type=None if child else field.type,
            many=field.many,
            follow=field.follow,
            on_link=field.on_link,
            table=child.table.name if child and child.table.kind == "records" else None,
            fields=_fields(child) if child else [],
        )
        for name, field in place.fields.items()
        for child in [place.children.get(name)]
    ]
