"""A mistake in a schema, found after it was read."""

from gleanery.errors import InputError

KeyPath = tuple[str, ...]


class SchemaMistake(InputError):
    """`path` leads to the wrong key, so that whoever read the file can name its line."""

    def __init__(self, path: KeyPath, message: str) -> None:
        super().__init__(message)
        self.path = path
