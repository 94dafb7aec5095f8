"""The part of a recipe that says which request to the site's API brings a page's data."""

from pydantic import BaseModel, ConfigDict


class NextRequest(BaseModel):
    """The request for a list's next page, where `{next-page}` is a cursor or a number.

    With no `url`, the answer itself says where that page is.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str | None = None
    body: str | None = None
    cursor: str | None = None
    """The path of the cursor in the answer before. In an array, the last one counts."""
    second: int = 2
    step: int = 1
    """With no cursor: the number for the second page, and what each further page adds."""


class ApiCall(BaseModel):
    """In `url` and `body`, `{1}` is the first folder of the page's address and `{?q}` is its parameter `q`.

    In `headers`, `{meta:NAME}` is a meta tag of the page and `{cookie:NAME}` a cookie.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str
    body: str | None = None
    """With a body, the request is a POST."""
    headers: dict[str, str] = {}
    next: NextRequest | None = None
    only_for: str | None = None
    """The page that it was learned on, until it has foretold the request of a second one."""
    most: int | None = None
    """Of a list with no `next`, how many records it had. With more it may have gained a pager."""
    shown: tuple[str, ...] = ()
    """The paths of the values that each record showed. An answer without them has changed."""
    formats: dict[str, str] = {}
    """The unit or currency sign that scripts give each number."""
    links: dict[str, str] = {}
    """The address that scripts link each kind of object to."""
    menu: dict[str, str] = {}
    """The other links that scripts add to each page, with their texts."""
