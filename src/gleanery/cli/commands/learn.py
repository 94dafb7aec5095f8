"""The `learn` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gleanery.cli.log import tell
from gleanery.cli.options import Examples, Model, Pages
from gleanery.errors import GleaneryError


def learn(
    pages: Pages,
    schema: Annotated[str, Option(metavar="NAME|FILE", help="A built-in schema, or a YAML file.")],
    output: Annotated[Path, Option(metavar="FILE", help="The recipe to write or update: YAML, or JSON if so named.")],
    examples: Examples = None,
    model: Model = None,
) -> None:
    """Learn a recipe from one site's saved target pages."""
    from gleanery.api.saved_pages import learn_recipe
    from gleanery.recipe.wording import rules_by_path, where

    recipe = learn_recipe(pages, schema, output=output, examples=examples, model=model, report=tell)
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
