"""The errors that Gleanery raises on purpose. Each message says what happened, where, and what to do."""


class GleaneryError(Exception):
    """The work failed. The command line exits with 1."""


class InputError(GleaneryError):
    """A wrong call or a bad input file. The command line exits with 2."""


class MissingExtraError(GleaneryError):
    """A feature needs an optional part of the package that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f"{feature} needs the '{extra}' extra. In Gleanery's folder, run: pip install '.[{extra}]'")
