"""The parser is native code. If a page crashes the process, later runs find out which page, and leave it out.

The journal has a line for each page taken in hand (+), put down (-), or in hand at an earlier crash (!). Python's fault
handler writes to the same file, which tells a crash from a kill or a power cut: those are no page's fault.
"""

import asyncio
import faulthandler
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Self

from gleanery.errors import GleaneryError

PAGE_FAULTS = (ValueError, LookupError, ArithmeticError, RecursionError)
"""What an odd page can raise in the code that reads it."""

_JOURNAL = ".gleanery.journal"
_STRIKES = 2
_CRASH_REPORTS = ("Fatal Python error", "Windows fatal exception")
_LONGEST = 20_000  # lines


class CrashJournal:
    def __init__(self, folder: Path, *, forgive: bool = False) -> None:
        self._path = folder / _JOURNAL
        self._strikes = Counter[str]() if forgive else _signed(_lines_in(folder), "!") + blamed_in(folder)
        self._in_hand: list[str] = []
        self._one_suspect = asyncio.Lock()
        self._lines = 0

    def __enter__(self) -> Self:
        try:
            self._file = self._path.open("ab", buffering=0)
        except OSError as error:
            raise GleaneryError(f"{self._path}: cannot be written: {error.strerror}.") from None
        self._rewrite()
        self._was_enabled = faulthandler.is_enabled()
        faulthandler.enable(self._file)
        return self

    def __exit__(self, *_: object) -> None:
        faulthandler.disable()
        if self._was_enabled and sys.__stderr__:
            faulthandler.enable(sys.__stderr__)
        self._file.close()
        if not self._strikes:
            self._path.unlink(missing_ok=True)

    def recall(self, strikes: Counter[str]) -> None:
        """Take the strikes of a worker, which keeps them in the database."""
        self._strikes = strikes

    def turn_of(self, url: str) -> AbstractAsyncContextManager[None]:
        """Suspects were among several in hand at a crash. They take turns, of whichever site, to show which it was."""
        return self._one_suspect if url in self._strikes else nullcontext()

    def is_guilty(self, url: str) -> bool:
        return self._strikes[url] >= _STRIKES

    @contextmanager
    def holding(self, url: str) -> Iterator[None]:
        self._in_hand.append(url)
        self._note(f"+{url}\n")
        try:
            yield
        finally:
            self._in_hand.remove(url)
            self._note(f"-{url}\n")
            self._lines += 2
            if self._lines > _LONGEST:
                self._rewrite()

    @contextmanager
    def reading(self, url: str, notify: Callable[[str], None]) -> Iterator[bool]:
        """Guard work on a stored page; yield whether it is safe to parse. A fault is reported, and stops nothing."""
        try:
            with self.holding(url):
                yield not self.is_guilty(url)
        except PAGE_FAULTS as error:
            notify(f"{url}: {unreadable(error)}.")

    def _note(self, lines: str) -> None:
        with suppress(OSError):  # on a full disk it is the database that has something to say
            self._file.write(lines.encode())

    def _rewrite(self) -> None:
        lines = [f"!{url}\n" for url in self._strikes.elements()] + [f"+{url}\n" for url in self._in_hand]
        self._file.truncate(0)
        self._note("".join(lines))
        self._lines = 0


def unreadable(error: Exception) -> str:
    return f"it could not be read ({error!a:.200})"


def blamed_in(folder: Path) -> Counter[str]:
    """Return the new strikes, if the last process that kept its journal there has crashed."""
    lines = _lines_in(folder)
    if not any(line.startswith(_CRASH_REPORTS) for line in lines):
        return Counter()
    in_hand = _signed(lines, "+") - _signed(lines, "-")
    return Counter(dict.fromkeys(in_hand, _STRIKES if len(in_hand) == 1 else 1))


def _lines_in(folder: Path) -> list[str]:
    path = folder / _JOURNAL
    return path.read_text(encoding="utf-8", errors="replace").split("\n") if path.exists() else []


def _signed(lines: list[str], sign: str) -> Counter[str]:
    return Counter(line[1:] for line in lines if line.startswith(sign))
