"""The errors that Gleanery raises on purpose. Each message says what happened, where, and what to do."""

import re
import sys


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
