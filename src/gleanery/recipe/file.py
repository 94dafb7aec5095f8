"""The recipe file: YAML, or JSON if its name ends in .json."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from gleanery.errors import InputError, as_known, likely_fix
from gleanery.files.text import read_text, write_text
from gleanery.files.yaml import Entry, Inline, parse_yaml, to_yaml
from gleanery.files.yaml.comments import Comment, comments_in, with_comments
from gleanery.recipe.api import ApiCall
from gleanery.recipe.model import Recipe, shaped
from gleanery.recipe.pages import PagePatterns
from gleanery.recipe.rule import Rule
from gleanery.recipe.rule_data import read_rule, read_rules, rule_to_data, rules_to_data, xpath_complaint
from gleanery.schema import Schema, builtin_names, load_schema, schema_to_data
from gleanery.schema.file import schema_from_entry
from gleanery.schema.layout import PAGE

FORMAT = 1

_KEYS = ("format", "site", "language", "records", "fields", "linked", "pages", "api", "schema")
_HEADING = "# A Gleanery recipe. Edit any rule: one that no longer fits its checksum is pinned, and never relearned."
_TO_FILL_IN = "# not found: write an XPath here"


def load_recipe(path: str | Path) -> Recipe:
    return recipe_from_text(read_text(path), str(path))


def save_recipe(recipe: Recipe, path: str | Path) -> None:
    """Replace the file, keeping the comments that a person wrote in it."""
    path = Path(path)
    if path.suffix.lower() == ".json":
        write_text(path, json.dumps(_to_data(recipe), ensure_ascii=False, indent=2) + "\n")
    else:
        write_text(path, recipe_to_text(recipe, read_text(path) if path.is_file() else None))


def recipe_to_text(recipe: Recipe, previous_text: str | None = None) -> str:
    """As YAML, with the comments of the previous text."""
    data = _to_data(recipe)
    sections = [{key: data.pop(key) for key in _KEYS[:3] if key in data}, *({key: data[key]} for key in data)]
    text = "\n".join(map(to_yaml, sections))
    blanks = [Comment(path, _TO_FILL_IN) for path in _blanks(data, ())]
    return with_comments(text, [Comment(("format",), _HEADING, is_above=True), *blanks, *_remarks(previous_text or "")])


def recipe_from_text(text: str, where: str = "recipe") -> Recipe:
    """From YAML or JSON. `where` names the text in messages."""
    entry = parse_yaml(text, where)
    entry.check_format("recipe", FORMAT)
    keys = entry.keys("the recipe", _KEYS)
    if "schema" not in keys:
        raise entry.error('the recipe has no "schema". Add the schema, or the name of a built-in one.')
    schema = _schema(keys["schema"])
    nothing = Entry(None, where)
    if "records" in keys and schema.per_page == "one":
        raise keys["records"].error('"records" is for lists, but the schema has "per_page: one". Remove one of them.')
    own = shaped(
        schema,
        is_list="records" in keys or schema.per_page == "many",
        has_link=PAGE in keys.get("fields", nothing).mapping('"fields"'),
        follows=PAGE in keys.get("linked", nothing).mapping('"linked"'),
    )
    followed = own.followed()
    linked = {}
    for path, rules in keys.get("linked", nothing).respelled('"linked"', followed).items():
        if path not in followed:
            raise rules.error(f'"{path}" is not a followed field of the schema. {likely_fix(path, followed)}')
        linked[path] = read_rules(rules, followed[path].fields)
    records = read_rule(keys.get("records", nothing), '"records"', own.fields)
    return Recipe(
        schema=schema,
        fields=read_rules(keys.get("fields", nothing), own.fields),
        site=_word(keys, "site"),
        language=_language(keys),
        records=None if records == Rule() else records,
        linked=linked,
        pages=_pages(keys.get("pages", nothing)),
        api={
            shape: call.build(ApiCall, f'the call for "{shape}"')
            for shape, call in keys.get("api", nothing).mapping('"api"').items()
        },
    )


def _to_data(recipe: Recipe) -> dict[str, Any]:
    schema = recipe.site_schema
    followed = schema.followed()
    pages = recipe.pages.model_dump(mode="json", exclude_defaults=True)
    data = {
        "format": FORMAT,
        "site": recipe.site,
        "language": recipe.language,
        "records": rule_to_data(recipe.records or Rule(), {}) if recipe.is_list else None,
        "fields": rules_to_data(recipe.fields, schema.fields),
        "linked": {
            path: rules_to_data(rules, followed[path].fields)
            for path, rules in recipe.linked.items()
            if path in followed
        },
        "pages": {key: Inline(value) if isinstance(value, dict) else value for key, value in pages.items()},
        "api": {shape: call.model_dump(mode="json", exclude_defaults=True) for shape, call in recipe.api.items()},
        "schema": schema_to_data(recipe.schema),
    }
    return {key: value for key, value in data.items() if value}


def _blanks(data: dict[str, Any], path: tuple[str, ...]) -> list[tuple[str, ...]]:
    found = [(*path, key) for key, value in data.items() if value is None and not data.get("pinned")]
    for key, value in data.items():
        if isinstance(value, dict):
            found += _blanks(value, (*path, key))
    return found


def _remarks(text: str) -> list[Comment]:
    """The comments that a person wrote."""
    try:
        parse_yaml(text, "")
    except InputError:
        return [Comment(None, line.strip()) for line in text.split("\n") if _is_remark(line.strip())]
    return [comment for comment in comments_in(text) if _is_remark(comment.text)]


def _is_remark(text: str) -> bool:
    return text.startswith("#") and text not in (_HEADING, _TO_FILL_IN)


def _schema(entry: Entry) -> Schema:
    if not isinstance(entry.value, str):
        return schema_from_entry(entry)
    if (name := as_known(entry.value, builtin_names())) not in builtin_names():
        raise entry.error(f'there is no built-in schema "{entry.value}". {likely_fix(entry.value, builtin_names())}')
    return load_schema(name)


def _pages(entry: Entry) -> PagePatterns:
    pages = entry.build(PagePatterns, '"pages"')
    for index, xpath in enumerate(pages.main_content):
        if complaint := xpath_complaint(xpath):
            raise entry.at(["main_content", index]).error(f'"main_content" {complaint}')
    for pattern, xpath in pages.own_pages.items():
        if complaint := xpath_complaint(xpath):
            raise entry.at(["own_pages", pattern]).error(f'"own_pages" {complaint}')
    return pages


def _language(keys: dict[str, Entry]) -> str:
    tag = unicodedata.normalize("NFKC", _word(keys, "language") or "en").strip()
    if not (parts := re.fullmatch(r"(\w+?)(?:[-_](\S+))?", tag)):
        raise keys["language"].error(f'"{tag}" is not a language. Write a tag such as ja, de or en-GB.')
    return parts[1].lower() + (f"-{parts[2]}" if parts[2] else "")


def _word(keys: dict[str, Entry], key: str) -> str | None:
    if key not in keys:
        return None
    if not isinstance(word := keys[key].value, str):
        raise keys[key].error(f'"{key}" must be a single word.')
    return word
