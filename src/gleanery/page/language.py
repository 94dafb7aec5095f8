"""Which language a page is written in."""

from babel.core import get_global

from gleanery.page.text import squeeze
from gleanery.page.tree import Document, detect_language

_ENOUGH_TEXT = 200
_SURE = 0.9
_FEW_PARAGRAPHS = 30
_ENGLISH_WORDS = (" the ", " and ", " of ", " with ")
_CHARACTERS_TO_A_WORD = 120  # English prose has one of those words in every 50


def declared_language(document: Document) -> str:
    """Return the tag that the page declares, or "" if it declares none."""
    declared = ((document.root.attr("lang") if document.root else None) or "").strip().replace("_", "-")
    primary, _, region = declared.lower().partition("-")
    return primary + (f"-{region.upper()}" if len(region) == 2 else "") if primary.isalpha() else ""


def language_of(document: Document) -> str:
    """The declared tag, unless that is English and the text clearly is not: themes ship with `lang="en"`."""
    declared = declared_language(document)
    primary = declared.partition("-")[0]
    if declared and primary != "en":
        return declared
    if _is_plainly_english(" ".join(node.text for node in document.select("p")[:_FEW_PARAGRAPHS])):
        return declared or "en"
    text = " ".join(squeeze(node.text)[:300] for node in document.select("title, h1, h2, p, th, dt")[:60])
    found = detect_language(text)
    code = str(get_global("language_aliases").get(found.language or "", found.language or "")).split("_")[0]
    if not code or code == primary:
        return declared or "en"
    if declared:
        is_sure = found.confidence >= _SURE and (len(text) >= _ENOUGH_TEXT or found.script != "Latin")
        return code if is_sure else declared
    return code if found.confidence >= 0.5 else "en"


def _is_plainly_english(text: str) -> bool:
    """Detecting a language costs as much as parsing the page."""
    return sum(map(text.count, _ENGLISH_WORDS)) > 2 + len(text.encode(errors="replace")) / _CHARACTERS_TO_A_WORD
