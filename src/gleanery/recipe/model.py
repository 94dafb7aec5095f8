"""A recipe: all that was learned about one site."""

from dataclasses import dataclass, field
from functools import cached_property

from gleanery.recipe.api import ApiCall
from gleanery.recipe.pages import PagePatterns
from gleanery.recipe.rule import Rule
from gleanery.schema import Field, Schema
from gleanery.schema.layout import PAGE


@dataclass(frozen=True)
class Recipe:
    schema: Schema
    fields: dict[str, Rule]
    site: str | None = None
    language: str = "en"
    records: Rule | None = None
    """Where pages list records, selects each record's node; the fields' paths are then relative to it."""
    linked: dict[str, dict[str, Rule]] = field(default_factory=dict)
    """For each followed field, by its dotted path, the rules for the pages behind it."""
    pages: PagePatterns = field(default_factory=PagePatterns)
    api: dict[str, ApiCall] = field(default_factory=dict)
    """For each shape of address whose pages are built by scripts, the request that brings their data."""

    @property
    def is_list(self) -> bool:
        """Whether the target pages list records, rather than show one each."""
        return self.schema.per_page == "many" or (self.schema.per_page is None and self.records is not None)

    @cached_property
    def site_schema(self) -> Schema:
        """The schema with this site's shape filled in."""
        return shaped(self.schema, is_list=self.is_list, has_link=PAGE in self.fields, follows=PAGE in self.linked)


def shaped(schema: Schema, *, is_list: bool, has_link: bool = False, follows: bool = False) -> Schema:
    """Return the schema with `per_page` set, and with a listed record's link to its own page as one more field."""
    link = Field(name=PAGE, type="url", labels=("link", "url"), follow=follows)
    fields = schema.fields | ({PAGE: link} if is_list and has_link else {})
    return schema.model_copy(update={"per_page": "many" if is_list else "one", "fields": fields})
