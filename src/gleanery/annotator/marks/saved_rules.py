"""Carries a saved recipe's rules over to marks that were renamed, retyped or deleted."""

from collections.abc import Mapping
from dataclasses import replace

from gleanery.annotator.marks.model import ROOT, Mark, Marks
from gleanery.annotator.marks.schema import saved_name
from gleanery.files.yaml import Entry, parse_yaml
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.rule_data import read_rule
from gleanery.schema import Field, Schema
from gleanery.schema.layout import PAGE


def carried_rules(marks: Marks, link: Mark | None, recipe: Recipe | None) -> dict[str, Rule]:
    """The rules for one kind of page, by their marks' present names."""
    if recipe is None:
        return {}
    if link is None:
        return _carried(marks, marks.root, recipe.fields, recipe.schema.fields)
    followed = recipe.schema.followed().get(link.saved_as or "")
    rules = recipe.linked.get(link.saved_as or "", {})
    return _carried(marks, marks.parent_of(link), rules, followed.fields) if followed else {}


def carried_recipe(marks: Marks, recipe: Recipe, schema: Schema) -> Recipe:
    """For another site with the same schema, on which nothing was clicked."""
    links = {marks.dotted(mark): mark for mark in marks.marks if mark.follow and mark.saved_as in recipe.linked}
    linked = {path: carried_rules(marks, link, recipe) for path, link in links.items()}
    marks = marks.having(*(mark.cleared(ROOT) for mark in marks.marks))
    carried = replace(recipe, schema=schema, fields=carried_rules(marks, None, recipe), linked=linked)
    return fitted(with_own_pages(carried, marks, recipe))


def with_own_pages(recipe: Recipe, marks: Marks, former: Recipe | None) -> Recipe:
    """Add the rules for listed records' own pages, which have no mark. Saved ones last as long as the list's rule."""
    if not recipe.records:
        return recipe
    if imported := marks.root.imported_rule(ROOT):
        link = pinned(rule_from_json(imported, PAGE))
        given = {mark.name: text for mark in marks.children(marks.root) if (text := mark.imported_rule(ROOT))}
        rules = {name: pinned(rule_from_json(text, name)) for name, text in given.items()}
    elif former and PAGE in former.fields and former.records and former.records.xpath == recipe.records.xpath:
        link = former.fields[PAGE]
        rules = _carried(marks, marks.root, former.linked.get(PAGE, {}), former.schema.fields)
    else:
        return recipe
    return replace(recipe, fields=recipe.fields | {PAGE: link}, linked=recipe.linked | ({PAGE: rules} if rules else {}))


def fitted(recipe: Recipe) -> Recipe:
    """With a rule for each field of its schema, and no other."""
    followed = recipe.site_schema.followed()
    return replace(
        recipe,
        fields=_fitted(recipe.fields, recipe.site_schema.fields),
        records=recipe.records if recipe.is_list else None,
        linked={
            path: _fitted(rules, followed[path].fields) for path, rules in recipe.linked.items() if path in followed
        },
    )


def rule_to_json(rule: Rule) -> str:
    return rule.model_dump_json(exclude_defaults=True, exclude={"confidence", "pinned"})


def rule_from_json(text: str, name: str) -> Rule:
    entry = parse_yaml(text, "The imported page")
    return read_rule(entry, f'the rule for "{name}"', _fields_named_in(entry), is_alternative=True)


def pinned(rule: Rule) -> Rule:
    return rule.model_copy(update={"pinned": True, "confidence": None})


def _fields_named_in(rule: Entry) -> dict[str, Field]:
    """The marks may have been renamed since the rule was written, so any name is let pass here."""
    keys = rule.value if isinstance(rule.value, dict) else {}
    inner = keys["fields"].value if "fields" in keys and isinstance(keys["fields"].value, dict) else {}
    fields = {name: Field(name=name, fields=_fields_named_in(entry)) for name, entry in inner.items()}
    for other in keys["alternatives"].items() if "alternatives" in keys else ():
        fields |= _fields_named_in(other)
    return fields


def _carried(marks: Marks, node: Mark, rules: Mapping[str, Rule], fields: Mapping[str, Field]) -> dict[str, Rule]:
    carried = {}
    for mark in marks.children(node):
        name = saved_name(marks, mark) or ""
        rule, field = rules.get(name), fields.get(name)
        if rule and field and bool(field.fields) == (mark.kind == "node"):
            first, *others = (
                layout.model_copy(update={"fields": _carried(marks, mark, layout.fields, field.fields)})
                if layout.fields
                else layout
                for layout in (rule, *rule.alternatives)
            )
            rule = first.model_copy(update={"alternatives": tuple(others)})
            # Under another name or type the learner might not find it again.
            is_changed = (mark.name, mark.type or "text", mark.many) != (name, field.type, field.many)
            carried[mark.name] = pinned(rule) if is_changed and not rule.is_blank else rule
    return carried


def _fitted(rules: Mapping[str, Rule], fields: Mapping[str, Field]) -> dict[str, Rule]:
    def fit(layout: Rule, field: Field) -> Rule:
        alternatives = tuple(fit(other, field) for other in layout.alternatives)
        children = _fitted(layout.fields, field.fields) if layout.fields else {}
        return layout.model_copy(update={"fields": children, "alternatives": alternatives})

    return {name: fit(rules.get(name, Rule()), field) for name, field in fields.items()}
