"""Which language a page is written in."""

from babel.core import get_global

from gleanery.page.tree import Document, detect_language

_ENOUGH_TEXT = 200
_SURE = 0.9


def language_of(document: Document) -> str:
    """The declared tag, unless the text is clearly in another language: themes ship with `lang="en"`."""
    declared = ((document.root.attr("lang") if document.root else None) or "").strip().replace("_", "-")
    primary, _, region = declared.partition("-")
    declared = primary.lower() + (f"-{region.upper()}" if len(region) == 2 else "") if primary.isalpha() else ""
    text = " ".join(" ".join(node.text.split())[:300] for node in document.select("title, h1, h2, p, th, dt")[:60])
    found = detect_language(text)
    code = str(get_global("language_aliases").get(found.language or "", found.language or "")).split("_")[0]
    if not code or code == primary.lower():
        return declared or "en"
    if declared:
        sure = found.confidence >= _SURE and (len(text) >= _ENOUGH_TEXT or found.script != "Latin")
        return code if sure and primary.lower() == "en" else declared
    return code if found.confidence >= 0.5 else "en"
