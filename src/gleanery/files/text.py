"""Reads the text files that users write, and replaces files whole or not at all."""

import codecs
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from turbohtml.detect import detect

from gleanery.errors import GleaneryError, InputError

# A few bytes are too little for the detector. These patterns then tell the two commonest code pages by their look.
_ENOUGH_TO_DETECT = 40
_LOOKS_JAPANESE = re.compile(
    rb"(?:[\x00-\x7f]|(?<![a-z])(?:[\x81-\x83\x87-\x98][\x40-\x7e\x80-\xfc]|[\xa6-\xdf]{2,}+)++"
    rb"(?:[\x99-\x9f\xe0-\xea][\x40-\x7e\x80-\xfc])*+(?![a-z]))*+"
)
_NOT_WESTERN = re.compile(rb"[\x81-\x83\x86-\x90\x98-\x9b\x9d-\x9f]|[\x80-\xff]{4}|[a-z][\xa1-\xb3\xb8-\xbf][a-z]")


def read_text(path: str | Path) -> str:
    return text_of(read_bytes(path), path)


def read_bytes(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


def text_of(content: bytes, path: str | Path) -> str:
    """The text in whichever encoding an editor saved it, with no byte-order mark and with plain line breaks."""
    try:
        text = content.decode()
    except UnicodeDecodeError as error:
        if not (codec := _codec_of(content)):
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}:{line}: the encoding of this line is unclear. Save the file as UTF-8.") from None
        text = content.decode(codec, "replace")
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file. Save it as UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _codec_of(content: bytes) -> str | None:
    """None if it could as well be one as another, or if it is UTF-8 with a line in something else pasted in."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    beyond_ascii = [character for character in content.decode(errors="replace") if not character.isascii()]
    is_japanese, is_western = _LOOKS_JAPANESE.fullmatch(content), not _NOT_WESTERN.search(content)
    if not is_japanese and 2 * beyond_ascii.count("\ufffd") < len(beyond_ascii):
        return None
    if len(beyond_ascii) < _ENOUGH_TO_DETECT:
        if is_japanese and is_western:
            return None
        if is_japanese or is_western:
            return "cp932" if is_japanese else "cp1252"
    return detect(content).codec or "utf-8"  # what is no text at all is refused by its zero bytes


def write_text(path: str | Path, text: str) -> None:
    with replacing(Path(path)) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file.")
    try:
        if path.exists() and not path.is_file():
            yield path  # a pipe or a device must be written, not replaced
        else:
            with _draft_of(path.resolve()) as draft:
                yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GleaneryError(f"{path}: cannot be written: {error.strerror or error}.") from None


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
