"""Reading a whole column of texts."""

from collections.abc import Sequence

from gleanery.errors import InputError
from gleanery.values.formats import infer_format
from gleanery.values.locales import known_locale
from gleanery.values.model import Value
from gleanery.values.reading import check_type, parse


def check_request(type: str, language: str) -> None:
    check_type(type)
    if not known_locale(language):
        raise InputError(f'There is no language "{language}". Give a tag such as en, en-GB, de, ja or vi.')


def parse_column(type: str, texts: Sequence[str], language: str = "en", label: str = "") -> list[Value | None]:
    """Each text's value, with separators and the order of day and month decided from all of them."""
    check_request(type, language)
    format = infer_format(type, texts, language, label)
    return [parse(type, text, format) for text in texts]
