"""A draft: the schema and the recipe that some marks stand for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from gleanery.annotator.marks.induce import generalise
from gleanery.annotator.marks.locate import Scope, records_in, span_for
from gleanery.annotator.marks.model import Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import MarkablePage
from gleanery.annotator.marks.saved_rules import carried_rules, fitted, pinned, rule_from_json, with_own_pages
from gleanery.annotator.marks.schema import schema_of
from gleanery.annotator.marks.value_format import with_reading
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
        return fitted(with_own_pages(marked, recipe))

    def redrawn(self, marks: Marks) -> "Draft":
        return Draft(marks, self.saved, self.load)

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
        def here(spots: Iterable[Spot]) -> tuple[Spot, ...]:
            return tuple(spot for spot in spots if spot.link == (link.id if link else None))

        local = mark.but(clicked=here(mark.clicked), excluded=here(mark.excluded))
        rule = Rule() if mark.saved_rule == "drop" else saved.model_copy(update={"fields": {}})
        if mark.imported_rule and mark.saved_rule != "drop":
            rule = rule_from_json(mark.imported_rule, mark.name)
        if local.spots:  # a click outranks what the rule expected
            rule = generalise(local, scopes, without_expectations(rule))
        if mark.kind == "node":
            inner = [spot for child in self.marks.under(mark) for spot in here(child.clicked)]
            rule = self._with_fields(span_for(rule, scopes, inner) if mark.many else rule, mark, link, scopes, saved)
        elif local.clicked:
            first, *others = (with_reading(way, local, scopes, self.language) for way in (rule, *rule.alternatives))
            rule = first.model_copy(update={"alternatives": tuple(others)})
        # A blank is pinned too, or the learner would seek on these pages what was marked on others.
        is_decided = bool(local.spots or (mark.spots and rule.is_blank)) or mark.saved_rule != "keep"
        return pinned(rule) if is_decided else rule

    def _with_fields(self, rule: Rule, node: Mark, link: Mark | None, scopes: Sequence[Scope], saved: Rule) -> Rule:
        """A saved layout with fields of its own keeps them, but for those that were marked anew."""
        records = [record for scope in scopes for record in records_in(rule, scope, many=node.many)]
        fields = self._rules_within(node, link, records, saved)
        anew = {name: found for name, found in fields.items() if found.pinned and saved.fields.get(name) != found}
        others = tuple(
            other.model_copy(update={"fields": other.fields | anew}) if other.fields else other
            for other in rule.alternatives
        )
        return rule.model_copy(update={"fields": rule.fields | anew if rule.fields else fields, "alternatives": others})
