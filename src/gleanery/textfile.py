"""Reads the text files that users write, and replaces files whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from turbohtml.detect import detect

from gleanery.errors import GleaneryError, InputError

_JAPANESE = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e㎡]+")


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
    except UnicodeDecodeError:
        text = _legacy_text(content)
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file. Save it as UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _legacy_text(content: bytes) -> str:
    """A few Japanese words among much ASCII are too little for the detector, which then assumes a Latin encoding."""
    found = detect(content)
    if found.language is None and not found.bom:
        as_japanese = content.decode("cp932", "replace")
        runs = re.findall(r"[^\x00-\x7f]+", as_japanese)
        if all(map(_JAPANESE.fullmatch, runs)) and 2 * sum(len(run) > 1 for run in runs) > len(runs):
            return as_japanese
    return content.decode(found.codec or "utf-8", "replace")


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
