"""Reads the text files that users write, and replaces files whole or not at all."""

import logging
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from gleanery.errors import GleaneryError, InputError

# What editors and spreadsheets save: Unicode, or a Windows code page.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "cp874", "cp932", "gb18030", "cp949", "big5", *(f"cp{n}" for n in range(1250, 1259))
)  # fmt: skip
_DATABASE_HEADER = b"SQLite format 3\0"
_log = logging.getLogger(__name__)


def read_text(path: str | Path) -> str:
    return text_of(read_bytes(path), path)


def read_bytes(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


def text_of(content: bytes, path: str | Path) -> str:
    """Return the text in whichever encoding an editor saved it, with no byte-order mark and with plain line breaks."""
    # Among many words that are UTF-8 or plain ASCII, the few that tell a code page would count for too little.
    # With no such word, the detector does not load its models, which take 25 MB.
    telling = (word for word in content.split() if word.decode(errors="ignore").encode() != word)
    sample = content if b"\0" in content else b" ".join(telling)
    found = chardet.detect(sample, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    text = content.decode(encoding := found["encoding"] or "utf-8", "replace")
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file. Save it as UTF-8.")
    if not content.isascii() and not encoding.lower().startswith("utf"):
        _log.warning("%s is not UTF-8, and was read as %s. If that is wrong, save it as UTF-8.", path, encoding)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: str | Path, text: str) -> None:
    with replacing(Path(path)) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` only if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file.")
    try:
        if path.exists() and not path.is_file():
            yield path  # a pipe or a device must be written, not replaced
        elif _is_database(path):
            raise InputError(f"{path} is a database, and was left as it is. Name another file.")
        else:
            with _draft_of(path.resolve()) as draft:
                yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GleaneryError(f"{path}: cannot be written: {error.strerror or error}.") from None


def _is_database(path: Path) -> bool:
    """Tell whether it is an SQLite file, or a journal of one."""
    real = path.resolve()
    if real.name.endswith(("-wal", "-shm", "-journal")):
        real = real.with_name(real.name.rpartition("-")[0] or real.name)
    if not real.is_file():
        return False
    with real.open("rb") as file:
        return file.read(len(_DATABASE_HEADER)) == _DATABASE_HEADER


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
