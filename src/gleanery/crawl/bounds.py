"""Refuses a page that would cost too much to read, before it is parsed."""

import re
from collections import Counter

import numpy as np

from gleanery.crawl.http.transport import too_large
from gleanery.crawl.results import Fetched, FetchError, Reason
from gleanery.crawl.settings import Limits
from gleanery.page.links import links_of

_TAG = re.compile(rb"<(/?)([a-z][a-z0-9-]*)")
_VOID = frozenset(b"area base br col embed hr img input link meta param path source track use wbr".split())
_ENDED_BY_THE_NEXT = frozenset(b"a dd dt li option p td th tr".split())


def within_limits(fetched: Fetched, limits: Limits) -> Fetched:
    if len(fetched.body) > limits.body_bytes:
        raise too_large(limits.body_bytes)
    tags = np.count_nonzero(np.frombuffer(fetched.body, np.uint8) == ord("<"))  # in a fifth of the time of `count`
    if tags > limits.elements and tags - fetched.body.count(b"</") > limits.elements:
        raise FetchError(Reason.TOO_LARGE, f"it has more than {limits.elements:,} elements, which is limits.elements")
    if tags > limits.nesting and _nests_deeper(fetched.body, limits.nesting):
        raise FetchError(Reason.TOO_DEEP, f"its elements nest deeper than the limit of {limits.nesting:,}")
    if tags > limits.links and len(links_of(fetched.page)) > limits.links:
        raise FetchError(Reason.TOO_MANY_LINKS, f"it has more links than the limit of {limits.links:,}")
    return fetched


def _nests_deeper(body: bytes, limit: int) -> bool:
    """An estimate from the tags alone. The parser's time grows with the square of the depth."""
    stack: list[bytes] = []
    unclosed: Counter[bytes] = Counter()
    for tag in _TAG.finditer(body.lower()):
        is_end, name = tag.groups()
        if (is_end or name in _ENDED_BY_THE_NEXT) and unclosed[name]:
            closed = None
            while closed != name:
                closed = stack.pop()
                unclosed[closed] -= 1
        if not is_end and name not in _VOID:
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > limit:
                return True
    return False
