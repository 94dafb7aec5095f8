"""JSON's plain values. Numbers stay text, so that no price passes through a float."""

import html
import json
import re
from decimal import Decimal
from typing import Any


class Number(str):
    """A number as it was written."""


def _number(text: str) -> Number:
    _, _, exponent = text.lower().partition("e")
    return Number(f"{Decimal(text):f}" if 0 < len(exponent) < 4 else text)


AS_TEXT: dict[str, Any] = {
    "strict": False,
    "parse_float": _number,
    "parse_int": Number,
    "parse_constant": lambda _: None,
}


def parse_json(text: str) -> Any:
    return json.loads(text, **AS_TEXT)


def leaf_text(item: Any) -> str:
    """A plain value as text, without the markup that sites leave in it. Objects have none."""
    if isinstance(item, bool):
        return str(item).lower()
    if not isinstance(item, str):
        return ""
    if "&" in item or "<" in item:
        item = re.sub(r"</?[A-Za-z][^<>]*>", "\n", html.unescape(item))
    if not item.isascii():
        item = item.encode(errors="replace").decode()  # JSON can spell half a character, which nothing can store
    return "\n".join(line for part in item.replace("\0", "").splitlines() if (line := " ".join(part.split())))
