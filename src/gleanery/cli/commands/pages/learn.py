"""The `learn` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gleanery.cli.log import tell
from gleanery.cli.options import Delay, Examples, Fields, Model, Pages, SchemaName, schema_from
from gleanery.errors import GleaneryError, InputError


def learn(
    pages: Pages,
    output: Annotated[Path, Option(metavar="FILE", help="The recipe to write or update: YAML, or JSON if so named.")],
    fields: Fields = None,
    schema: SchemaName = None,
    examples: Examples = None,
    model: Model = None,
    delay: Delay = 1.0,
) -> None:
    """Learn a recipe from one site's pages that show records."""
    from gleanery.api.pages.saved_pages import learn_recipe
    from gleanery.recipe.wording import rules_by_path, where

    if (wanted := schema_from(schema, fields)) is None:
        raise InputError("Say what the pages hold, with --fields or --schema.")
    recipe = learn_recipe(pages, wanted, output=output, examples=examples, model=model, delay=delay, report=tell)
    rules = rules_by_path(recipe.fields)
    found = {path: rule for path, rule in rules.items() if not rule.is_blank}
    width = max(map(len, rules))
    for path, rule in found.items():
        tell(f"  {path:{width}}  {'pinned' if rule.pinned else format(rule.confidence or 0, '6.2f')}  {where(rule)}")
    advice = f"If the pages show them, give one page's values with --examples, or fill in the blanks in {output}."
    if not found:
        raise GleaneryError(f"None of the fields was found. {advice}")
    if missing := [path for path in rules if path not in found]:
        tell(f"Not found: {', '.join(missing)}. {advice}")
    tell(f"Wrote {output}.")
