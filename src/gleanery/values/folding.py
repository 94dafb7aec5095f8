"""One spelling for the characters that pages write in several ways."""

import unicodedata

_SAME = {
    " ": "\t\n\r\f\v\xa0\u2002\u2003\u2007\u2008\u2009\u200a\u202f\u3000\u200b\u200e\u200f\ufeff",
    "-": "‐‑‒–—―−─",
    "~": "〜∼",
    "'": "’‘ʼ´",
    "/": "⁄∕",
    ".": "٫",
    ",": "٬",
    "¥": "￥",
    "£": "￡",
    "₩": "￦",
    "ケ": "ｹ",
    "カ": "ｶ",
    "Đ": "Ð",
    "I": "İ",  # The one letter whose lower case is longer than itself.
}
_ZEROS = "٠۰०০๐"
_TABLE = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **{ord(zero) + digit: ord("0") + digit for zero in _ZEROS for digit in range(10)},
    **{ord(variant): ord(plain) for plain, variants in _SAME.items() for variant in variants},
}


def fold(text: str) -> str:
    """Plain digits, letters, spaces and dashes. Each character keeps its position."""
    return text if text.isascii() and text.isprintable() else text.translate(_TABLE)


def phrase_of(text: str) -> str:
    """A short text as the word tables spell it."""
    return " ".join(fold(unicodedata.normalize("NFC", text)).lower().split()).strip(" .!*:()")
