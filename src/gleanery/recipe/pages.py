"""The part of a recipe that tells a site's pages apart by their addresses."""

from pydantic import BaseModel, ConfigDict


class PagePatterns(BaseModel):
    """In a pattern, `{n}` is a number, `*` anything within one part of the address, and `**` anything at all.

    Of several patterns that match an address, the one that spells out most of it decides.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    targets: tuple[str, ...] = ()
    """Pages that hold records."""
    leads: tuple[str, ...] = ()
    """Pages that lead to targets."""
    others: tuple[str, ...] = ()
    """Pages that are fetched last, and only while they bring something new."""
    skip: tuple[str, ...] = ()
    """Pages that are never fetched. Only a person writes these."""
    main_content: tuple[str, ...] = ()
    """An XPath for each template of the targets."""
    own_pages: dict[str, str] = {}
    """Where the targets are lists: each pattern of their records' own pages, with the XPath of its main content."""
    precision: float | None = None
    recall: float | None = None
    """How well targets were told by their address, on sample pages that were held out."""
    ngrams: dict[str, float] = {}
    """Where no pattern matches: what each run of characters in an address adds to the log-odds of a target."""
