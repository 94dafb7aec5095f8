"""The errors that Gleanery raises on purpose. Each message says what happened, where, and what to do."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches


class GleaneryError(Exception):
    """The work failed. The command line exits with 1."""


class InputError(GleaneryError):
    """A wrong call or a bad input file. The command line exits with 2."""


class MissingExtraError(GleaneryError):
    """A feature needs an optional part of the package that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f"{feature} needs the '{extra}' extra. Install it with: {_install_command(extra)}"


def _install_command(extra: str) -> str:
    """It names the extra's own packages and this very Python, so it works however Gleanery was installed.

    Gleanery is on no package index, where its name could fetch a stranger's package.
    """
    from importlib import metadata, util  # slow to import

    try:
        declared = [requirement.partition(";") for requirement in metadata.requires("gleanery") or ()]
    except metadata.PackageNotFoundError:
        declared = []
    wanted = [package.strip() for package, _, marker in declared if re.search(f"extra == .{extra}.", marker)]
    # Double quotes serve in every shell.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    pip = f"{python} -m pip install" if util.find_spec("pip") else f"uv pip install --python {python}"
    packages = " ".join(f'"{package}"' for package in wanted)
    return f"{pip} {packages}" if wanted else f'{pip} ".[{extra}]", in Gleanery\'s own folder'


class NotFound(InputError):
    """The project has nothing of that name."""


def likely_fix(word: str, known: Collection[str]) -> str:
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    return f"Choose from: {', '.join(known)}." if known else "There is none to choose from."


def as_known(word: str, known: Collection[str]) -> str:
    """The one known word that it differs from only in case, width or spacing; or else the word itself."""
    if word in known:
        return word
    same = [name for name in known if _folded(name) == _folded(word)]
    return same[0] if len(same) == 1 else word


def _folded(word: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", word).casefold())
