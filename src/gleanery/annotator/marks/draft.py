"""A draft: the schema and the recipe that some marks stand for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from gleanery.annotator.marks.locate import Scope, records_in, span_for
from gleanery.annotator.marks.model import Mark, Marks
from gleanery.annotator.marks.node_paths import MarkablePage
from gleanery.annotator.marks.rules.expectations import expecting
from gleanery.annotator.marks.rules.induce import generalise
from gleanery.annotator.marks.rules.value_format import with_reading
from gleanery.annotator.marks.saved_rules import carried_rules, fitted, pinned, rule_from_json, with_own_pages
from gleanery.annotator.marks.schema import fields_by_path, schema_of
from gleanery.errors import InputError
from gleanery.learn.features.sample import language_of
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import readings
from gleanery.recipe.rule_data import without_expectations
from gleanery.schema import Field, Schema

PageLoader = Callable[[str], MarkablePage | None]
"""The same object for the same page, since what was worked out about a page is remembered by that."""

_LINKED_SAMPLE = 6
_MAX_LINKS_TRIED = 40


@dataclass(frozen=True)
class Saved:
    """What the site has before the marks are saved."""

    schema: Schema | None = None
    recipe: Recipe | None = None


@dataclass(frozen=True)
class Kind:
    """A kind of page: the targets, or those behind a followed link. Each holds a record of the mark `node`."""

    link: Mark | None
    node: Mark
    pages: list[MarkablePage]
    rule: Rule
    """The record's own, with the rules of its fields."""
    addresses: list[str]
    """What the link leads to on the sample, whether those pages are at hand or not."""

    @property
    def link_id(self) -> int | None:
        return self.link.id if self.link else None


class Draft:
    """`kinds` is by the id of the link that leads to each, and has the targets under None."""

    def __init__(self, marks: Marks, saved: Saved, load: PageLoader) -> None:
        self.marks, self.saved, self.load = marks, saved, load
        self.schema = schema_of(marks, saved.schema)
        self.fields = dict(fields_by_path(self.schema.fields)) if self.schema else {}
        self._saved_fields = dict(fields_by_path(saved.schema.fields)) if saved.schema else {}
        if not (pages := self._pages(marks.pages, None)):
            raise InputError("None of the sample's pages is stored any more. Open the annotator again.")
        self.language = saved.recipe.language if saved.recipe else language_of(pages)
        self.kinds: dict[int | None, Kind] = {}
        self._add_kind(None, pages, [])
        links = [mark for mark in marks.under(marks.root) if mark.follow]
        for link in sorted(links, key=lambda link: marks.dotted(link).count(".")):
            addresses = list(islice(dict.fromkeys(self._addresses(link)), _MAX_LINKS_TRIED))
            at_hand = islice(filter(load, addresses), _LINKED_SAMPLE)
            self._add_kind(link, self._pages(at_hand, link.id), addresses)

    @property
    def recipe(self) -> Recipe | None:
        if self.schema is None:
            return None
        own = self.kinds[None].rule
        records = own.model_copy(update={"fields": {}})
        linked = {
            self.marks.dotted(kind.link): kind.rule.fields
            for kind in self.kinds.values()
            if kind.link and kind.rule.fields
        }
        recipe = replace(self.saved.recipe or Recipe(self.schema, {}), schema=self.schema, language=self.language)
        marked = replace(recipe, fields=own.fields, records=None if records.is_blank else records, linked=linked)
        return fitted(with_own_pages(marked, self.marks, self.saved.recipe))

    def redrawn(self, marks: Marks) -> "Draft":
        return Draft(marks, self.saved, self.load)

    def mark(self, id: int) -> Mark:
        if (mark := next((mark for mark in self.marks.marks if mark.id == id), None)) is None:
            raise InputError(f"There is no mark with the id {id}.")
        return mark

    def kind(self, link: int | None) -> Kind:
        if link not in self.kinds:
            raise InputError(f"There is no followed link with the id {link} among the marks.")
        return self.kinds[link]

    def first_page(self, link: int | None) -> str:
        if not (pages := self.kind(link).pages):
            raise InputError("No page behind this link has been fetched yet.")
        return pages[0].url or ""

    def members(self, node: Mark, link: Mark | None) -> list[Mark]:
        """The node's children that a page of that kind can show."""
        children = self.marks.children(node)
        is_linked_record = link is not None and link.parent == node.id
        return [mark for mark in children if not (is_linked_record and (mark.follow or mark.on_link))]

    def walk(self, kind: Kind, page: MarkablePage) -> Iterator[tuple[Mark, Rule, Scope]]:
        """Each mark with its rule, once for each scope of the page that the rule is applied to."""

        def within(node: Mark, rule: Rule, scope: Scope) -> Iterator[tuple[Mark, Rule, Scope]]:
            yield node, rule, scope
            for layout in (rule, *rule.alternatives) if node.kind == "node" else ():
                records = records_in(layout.model_copy(update={"alternatives": ()}), scope, many=node.many)
                for mark in self.members(node, kind.link):
                    for record in records:
                        yield from within(mark, (layout.fields or rule.fields).get(mark.name, Rule()), record)
                if records:
                    return

        return within(kind.node, kind.rule, Scope.whole(page))

    def applied(self, id: int, link: int | None) -> tuple[Rule, list[Scope]]:
        """Give a mark's rule for one kind of page, and the scopes of the sample that it is applied to."""
        kind = self.kind(link)
        found = [(rule, scope) for page in kind.pages for mark, rule, scope in self.walk(kind, page) if mark.id == id]
        return found[0][0] if found else Rule(), [scope for _, scope in found]

    def _pages(self, sample: Iterable[str], link: int | None) -> list[MarkablePage]:
        spotted = (spot.page for mark in self.marks.marks for spot in mark.spots if spot.link == link)
        return list(dict.fromkeys(filter(None, map(self.load, dict.fromkeys([*sample, *spotted])))))

    def _addresses(self, link: Mark) -> Iterator[str]:
        """First those on the page on which the link was clicked."""
        field, clicked_on = Field(name=link.name, type="url"), {spot.page for spot in link.clicked}
        for kind in list(self.kinds.values()):
            for page in sorted(kind.pages, key=lambda page: page.url not in clicked_on):
                for mark, rule, scope in self.walk(kind, page):
                    if mark.id == link.id:
                        yield from (url for url, _ in readings(field, rule, page, scope.node, self.language))

    def _add_kind(self, link: Mark | None, pages: list[MarkablePage], addresses: list[str]) -> None:
        node = self.marks.parent_of(link) if link else self.marks.root
        recipe, scopes = self.saved.recipe, list(map(Scope.whole, pages))
        saved = Rule(fields=carried_rules(self.marks, link, recipe))
        if link or not node.many:
            node = node.but(many=False)
            rule = Rule(fields=self._rules_within(node, link, scopes, saved))
        else:
            records = recipe.records.model_copy(update={"fields": saved.fields}) if recipe and recipe.records else saved
            rule = self._rule(node, None, scopes, records)
        self.kinds[link.id if link else None] = Kind(link, node, pages, rule, addresses)

    def _rules_within(self, node: Mark, link: Mark | None, scopes: Sequence[Scope], saved: Rule) -> dict[str, Rule]:
        members = self.members(node, link)
        rules = {mark.name: self._rule(mark, link, scopes, saved.fields.get(mark.name, Rule())) for mark in members}
        return {} if all(rule == Rule() for rule in rules.values()) else rules

    def _rule(self, mark: Mark, link: Mark | None, scopes: Sequence[Scope], saved: Rule) -> Rule:
        link_id = link.id if link else None
        local, imported = mark.on_kind(link_id), mark.imported_rule(link_id)
        former = Rule() if mark.saved_rule == "drop" else saved.model_copy(update={"fields": {}})
        rule = former = rule_from_json(imported, mark.name) if imported else former
        if local.spots:  # a click outranks what the rule expected
            rule = generalise(local, scopes, without_expectations(rule))
        if mark.kind == "node":
            inner = [spot for child in self.marks.under(mark) for spot in child.on_kind(link_id).clicked]
            rule = self._with_fields(span_for(rule, scopes, inner) if mark.many else rule, mark, link, scopes, saved)
        else:
            if local.clicked or local.cut:
                first, *others = (with_reading(way, local, scopes, self.language) for way in (rule, *rule.alternatives))
                rule = first.model_copy(update={"alternatives": tuple(others)})
            if local.spots or local.cut or (former.expect and not imported and self._is_retyped(mark)):
                field = self.fields[self.marks.dotted(mark)]
                rule = pinned(expecting(field, rule, former, scopes, local.clicked, self.language))
        # A blank is pinned too, or the learner would seek on these pages what was marked on others.
        is_decided = local.spots or imported or (mark.is_marked and rule.is_blank)
        return pinned(rule) if is_decided or mark.saved_rule != "keep" else rule

    def _is_retyped(self, mark: Mark) -> bool:
        now, saved = self.fields[self.marks.dotted(mark)], self._saved_fields.get(mark.saved_as or "")
        return not saved or (now.type, now.many, bool(now.months_of)) != (saved.type, saved.many, bool(saved.months_of))

    def _with_fields(self, rule: Rule, node: Mark, link: Mark | None, scopes: Sequence[Scope], saved: Rule) -> Rule:
        """A saved or imported layout with fields of its own keeps them, but for those that were marked anew."""
        records = [record for scope in scopes for record in records_in(rule, scope, many=node.many)]
        fields = self._rules_within(node, link, records, saved)
        anew = {name: found for name, found in fields.items() if found.pinned and saved.fields.get(name) != found}
        if node.imported_rule(link.id if link else None):
            anew = {
                mark.name: anew[mark.name] for mark in self.marks.children(node) if mark.spots and mark.name in anew
            }
        others = tuple(
            other.model_copy(update={"fields": other.fields | anew}) if other.fields else other
            for other in rule.alternatives
        )
        return rule.model_copy(update={"fields": rule.fields | anew if rule.fields else fields, "alternatives": others})
