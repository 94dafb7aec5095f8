"""Keeps the invented sites up, for a user to practise on."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from gleanery.demo import DemoSite, books, films, listings, rentals, served
from gleanery.demo.agency import agency


@contextmanager
def practice_sites(first_port: int, *, later: bool) -> Iterator[list[DemoSite]]:
    """On ports in a row. `later` shows the Japanese flats as they are a week on."""
    builders: tuple[Callable[[str], DemoSite], ...] = (
        partial(rentals, later=later),
        partial(agency, later=later),
        listings,
        films,
        books,
    )
    with ExitStack() as stack:
        yield [stack.enter_context(served(build, port)) for port, build in enumerate(builders, first_port)]
