"""Marks. The server keeps none: each call is given all of them, and only saving changes anything."""

from fastapi import APIRouter, Response
from pydantic import Base64Bytes

from gleanery.annotator.assets import fetch_linked_pages
from gleanery.annotator.marks.click import click
from gleanery.annotator.marks.html_export import annotated_html
from gleanery.annotator.marks.model import Marks, Spot
from gleanery.annotator.marks.questions import Question, question_on_click, question_on_mark
from gleanery.annotator.pages import draft_of, merge_marks, shown_page, starting_marks
from gleanery.annotator.preview import Preview, preview_of
from gleanery.annotator.save import save_marks
from gleanery.annotator.upload import import_file
from gleanery.project.site import site_named
from gleanery.values import json
from gleanery.web.api.shapes import Answer, Body
from gleanery.web.workspace import Served

router = APIRouter(prefix="/sites/{site}/marks")


class MarksOnPage(Body):
    marks: Marks
    link: int | None = None
    """The id of a followed link's mark, for the kind of page behind it."""
    page: str | None = None
    """The address of a page of that kind. By default the first of the sample."""


class Click(Body):
    marks: Marks
    mark: int
    """The id of the mark that the click is for."""
    spot: Spot


class Doubt(Body):
    marks: Marks
    """With a `spot`, those before the click."""
    mark: int
    spot: Spot | None = None
    """The click to ask about. Without it, the question is about the mark's part and type."""
    link: int | None = None


class MarksToMerge(Body):
    marks: Marks
    base: Marks
    """The marks as they were given, before any change."""


class MarkedLink(Body):
    marks: Marks
    link: int


class MarksToSave(Body):
    marks: Marks
    allow_loss: bool = False


class AnnotatedFile(MarksOnPage):
    """The file's nodes are sought on the page that it says it was saved from, or else on `page`."""

    name: str
    content: Base64Bytes


class SavedMarks(Answer):
    is_saved: bool
    losses: list[str]
    """If it is not saved: the stored data that saving would drop. Send it again with `allow_loss`."""
    table: str
    records: int
    links_to_fetch: int
    """Followed links whose pages the next harvest has to fetch."""
    notices: list[str]


class ImportedMarks(Answer):
    marks: Marks
    page: str
    link: int | None
    notices: list[str]


class MergedMarks(Answer):
    marks: Marks
    saved: Marks
    """The marks of the present schema and recipe."""
    notices: list[str]


class LinkedPages(Answer):
    fetched: int


@router.get("")
def get_marks(site: str, workspace: Served, page: str | None = None) -> Marks:
    """The schema and the recipe as marks, least certain first. A site with no recipe needs a `page` to start from."""
    with workspace.reading() as project:
        return starting_marks(site_named(project, site), page)


@router.put("")
def put_marks(site: str, body: MarksToSave, workspace: Served) -> SavedMarks:
    """Writes the schema and the recipe, and reads the stored pages with them. It makes no request."""
    with workspace.writing() as project:
        return SavedMarks.model_validate(save_marks(site_named(project, site), body.marks, allow_loss=body.allow_loss))


@router.post("/click")
def click_node(site: str, body: Click, workspace: Served) -> Marks:
    """The marks after a click, which adds a node, excludes one that was found, or takes an earlier click back."""
    with workspace.reading() as project:
        return click(draft_of(site_named(project, site), body.marks), body.mark, body.spot)


@router.post("/question")
def ask_about_mark(site: str, body: Doubt, workspace: Served) -> Question | None:
    """What else a click or a mark may mean, with the marks for each answer. Null if the sample leaves no doubt."""
    with workspace.reading() as project:
        draft = draft_of(site_named(project, site), body.marks)
        if body.spot:
            return question_on_click(draft, body.mark, body.spot)
        return question_on_mark(draft, body.mark, body.link)


@router.post("/merge")
def merge_unsaved_marks(site: str, body: MarksToMerge, workspace: Served) -> MergedMarks | None:
    """Unsaved marks, laid over a schema that has changed since they were made. Null if it has not."""
    with workspace.reading() as project:
        merged = merge_marks(site_named(project, site), body.base, body.marks)
    return MergedMarks.model_validate(merged) if merged else None


@router.post("/preview", response_model=Preview)
def preview_marks(site: str, body: MarksOnPage, workspace: Served) -> Response:
    with workspace.reading() as project:
        found = site_named(project, site)
        preview = preview_of(
            draft_of(found, body.marks), body.link, shown_page(found, body.page) if body.page else None
        )
    return Response(json.dumps(preview.model_dump()), media_type="application/json")


@router.post("/linked-pages")
def fetch_pages_behind_link(site: str, body: MarkedLink, workspace: Served) -> LinkedPages:
    """Fetches up to three pages behind a marked link, if fewer are stored."""
    with workspace.reading() as project:
        found = site_named(project, site)
        return LinkedPages(fetched=fetch_linked_pages(found, draft_of(found, body.marks), body.link))


@router.post("/export", response_class=Response, responses={200: {"content": {"text/html": {}}}})
def export_marks(site: str, body: MarksOnPage, workspace: Served) -> Response:
    """The page, with `webdb` attributes on what the marks find there."""
    with workspace.reading() as project:
        found = site_named(project, site)
        draft = draft_of(found, body.marks)
        html = annotated_html(draft, draft.kind(body.link), shown_page(found, body.page or draft.first_page(body.link)))
    return Response(html, headers={"Content-Disposition": "attachment"}, media_type="text/html")


@router.post("/import")
def import_marks(site: str, body: AnnotatedFile, workspace: Served) -> ImportedMarks:
    """The marks, with those of an HTML file that has `webdb` attributes."""
    with workspace.reading() as project:
        found = site_named(project, site)
        draft = draft_of(found, body.marks)
        page = body.page or draft.first_page(body.link)
        return ImportedMarks.model_validate(import_file(found, draft, body.name, body.content, page, body.link))
