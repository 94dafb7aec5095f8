"""What a site's own markup says of the fields: the words that it labels them with, and the values that they take.

A class such as `price-label` names a label in any language. A filter lists the values that cards show with no label.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from gleanery.learn.align.choose_pages import spread
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.normalise import COUNT
from gleanery.learn.precedents import knowing
from gleanery.learn.vocabulary import Vocabulary, meanings_of
from gleanery.page import Page
from gleanery.page.text import squeeze
from gleanery.page.tree import Element
from gleanery.schema import Field, Schema

_PAGES = 3
_NAMED = 0.8
_LONGEST_LABEL = 30
_MAX_CHOICES = 300
_LABELS = "[class*=label i], label[for], :is(dt, th)[class], :is(h2, h3, h4)[id]"
_FILTERS = "select, fieldset:has(input:is([type=checkbox], [type=radio]))"
_CHOICES = "option:not([value='']), label"
_TEXT_AFTER = "following-sibling::node()[normalize-space()]"
_LABEL_OF_FILTER = "normalize-space(legend | option[@value=''] | preceding-sibling::label[1] | //label[@for=$id])"
_OF_MARKUP = re.compile(r"(?i)^.*__|[-_]?(?:label|filter|select)[-_]?|\[\]$")  # all but `price` in `card__price-label`


def with_site_hints(schema: Schema, pages: Sequence[Page], language: str) -> Schema:
    """Return the schema with those labels and values known to its plain fields."""
    fields = [field for field in schema.fields.values() if not field.fields]
    vocabulary, some = Vocabulary.of(fields, schema.name, language), spread(pages, _PAGES)

    def field_named(names: Sequence[str]) -> Field | None:
        likeness = vocabulary.best(vocabulary.of_label(_OF_MARKUP.sub(" ", name)) for name in names if name)[0]
        return fields[likeness.argmax()] if fields and likeness.max() >= _NAMED else None

    labels: dict[str, set[str]] = defaultdict(set)
    for (text, names), count in Counter(pair for page in some for pair in _labels_on(page)).items():
        field = field_named(names.split()) if count > 1 and vocabulary.strongest(text) < _NAMED else None
        if field and "title" not in meanings_of(field.name):  # `h2#title` is a title, and no label of one
            labels[field.name].add(text)
    values = {field.name: _usual_values(field, schema) for field in fields}
    lists = some if schema.per_page == "many" else ()  # on a record's own page, the choices are its variants
    for said, choices in (pair for page in lists for pair in _filters_on(page)):
        if (field := field_named(said)) and field.type == "text":
            values[field.name].update(choices)
    known = {field.name: knowing(field, labels[field.name], [*values[field.name]]) for field in fields}
    return schema.model_copy(update={"fields": schema.fields | known})


def _usual_values(field: Field, schema: Schema) -> set[str]:
    """Some fields take the same few values on any site, and often only one of them on all its pages."""
    if field.type != "text" or field.choices:
        return set()
    concepts = meanings_of(f"{schema.name} {field.name}") or meanings_of(field.name)
    return {value for concept in concepts for value in language_words("values").get(concept, ())}


def _labels_on(page: Page) -> Iterator[tuple[str, str]]:
    """Yield each short text that the markup calls a label, with what the code names it."""
    for element in page.document.select(_LABELS):
        text = squeeze(element.text).rstrip(" *:：")
        if not text or len(text) > _LONGEST_LABEL or any(map(str.isdigit, text)) or not _leads_to_a_value(element):
            continue
        classes = [name for name in (element.attr("class") or "").split() if element.tag[0] != "h"]
        own = classes if element.tag in ("dt", "th") else [name for name in classes if "label" in name.lower()]
        yield text, " ".join([*own, element.attr("for") or element.attr("id") or ""])


def _leads_to_a_value(label: Element) -> bool:
    """A badge such as `<span class="label-category">News</span>` is itself the value, and often stands alone."""
    is_badge = any(name.lower().startswith("label") for name in (label.attr("class") or "").split())
    return not (is_badge or label.select_one("a")) and bool(label.xpath(_TEXT_AFTER))


def _filters_on(page: Page) -> Iterator[tuple[list[str], list[str]]]:
    """Yield what each filter is called, by the page or its code, with its choices."""
    for control in page.document.select(_FILTERS):
        choices = [COUNT.sub("", squeeze(item.text)) for item in control.select(_CHOICES)[:_MAX_CHOICES]]
        inputs = (control, *control.select("input")[:1])
        said = [element.attr(name) or "" for element in inputs for name in ("name", "id", "aria-label")]
        said.append(str(control.xpath(_LABEL_OF_FILTER, id=control.attr("id") or "")).rstrip(" *:："))
        yield [name for name in said if len(name) <= _LONGEST_LABEL], choices
