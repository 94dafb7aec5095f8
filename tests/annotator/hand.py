"""Marking pages as a user does: by name, and by pointing at an element."""

from functools import partial

import pytest

from gleanery.annotator.marks.click import click
from gleanery.annotator.marks.draft import Draft, Saved
from gleanery.annotator.marks.html_export import annotated_html
from gleanery.annotator.marks.html_import import imported
from gleanery.annotator.marks.model import ROOT, Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import MarkablePage, path_of
from gleanery.annotator.marks.questions import question_on_click, question_on_mark
from gleanery.annotator.marks.schema import marks_of
from gleanery.page.tree import Text
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import recipe_from_text, recipe_to_text

ORIGIN = "https://site.test"


def page_of(html, path="/0"):
    return MarkablePage(html.encode(), ORIGIN + path)


class Hand:
    """`bodies` become the pages /0, /1 and so on. `others` are by path, and are not in the sample."""

    def __init__(self, bodies, recipe=None, others=None, many=False):
        self.pages = [page_of(body, f"/{at}") for at, body in enumerate(bodies)]
        at_hand = [*self.pages, *(page_of(body, path) for path, body in (others or {}).items())]
        start = marks_of(recipe.schema) if recipe else [Mark(id=ROOT, name="item", kind="node", many=many)]
        marks = Marks(marks=tuple(start), pages=tuple(page.url for page in self.pages))
        self.draft = Draft(marks, Saved(recipe and recipe.schema, recipe), {page.url: page for page in at_hand}.get)

    def __getitem__(self, name):
        marks = self.draft.marks
        return next(mark for mark in marks.marks if marks.dotted(mark) == name)

    def mark(self, name, selector, *, on=0, link=None, **options):
        marks = self.draft.marks
        mark = Mark(id=marks.new_id(), parent=ROOT, name=name, **options)
        self.draft = self.draft.redrawn(marks.having(mark))
        return self._click(mark, selector, on, link)

    def click(self, name, selector, *, on=0, link=None):
        return self._click(self[name], selector, on, link)

    def change(self, dotted, **changes):
        mark = self[dotted].but(**changes)
        self.draft = self.draft.redrawn(self.draft.marks.having(mark))
        self._ask = partial(question_on_mark, self.draft, mark.id, None)
        return self

    @property
    def question(self):
        """About the last click or change."""
        return self._ask()

    def answer(self, label):
        [choice] = [choice for choice in self.question.choices if label in choice.label]
        self.draft = self.draft.redrawn(choice.marks)
        return self

    def exported(self, link=None):
        kind = self.draft.kind(link and self[link].id)
        return annotated_html(self.draft, kind, kind.pages[0])

    def imports(self, html, *, on="/0", report=pytest.fail):
        marks, _ = imported(self.draft, page_of(html, on), self.draft.load(ORIGIN + on), None, report)
        self.draft = self.draft.redrawn(marks)
        return self

    def delete(self, name):
        kept = tuple(mark for mark in self.draft.marks.marks if mark != self[name])
        self.draft = self.draft.redrawn(self.draft.marks.model_copy(update={"marks": kept}))

    @property
    def recipe(self):
        """As it comes back from its file."""
        return recipe_from_text(recipe_to_text(self.draft.recipe))

    def records(self, body=None):
        pages = [page_of(body)] if body else self.pages
        return [record.data for page in pages for record in Extractor(self.recipe).records(page)]

    def values(self, name):
        """For each page, also one that has no record."""
        return [next((r.data[name] for r in Extractor(self.recipe).records(page)), None) for page in self.pages]

    def _click(self, mark, selector, on, link):
        """A selector that ends in `::text` is the element's last loose text."""
        page = self.pages[on] if isinstance(on, int) else self.draft.load(ORIGIN + on)
        node = page.document.select_one(selector.removesuffix("::text"))
        if selector.endswith("::text"):
            node = [child for child in node.children if type(child) is Text][-1]
        spot = Spot(page=page.url, path=path_of(node), link=link and self[link].id)
        self._ask = partial(question_on_click, self.draft, mark.id, spot)
        self.draft = self.draft.redrawn(click(self.draft, mark.id, spot))
        return self
