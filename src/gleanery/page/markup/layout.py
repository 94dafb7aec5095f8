"""A page's layout, known by the tags and classes that its markup uses. It is read without parsing the page."""

import re

Layout = frozenset[bytes]

# Apart, because a pattern that starts with fixed text is sought several times faster.
_TAG, _CLASSES = re.compile(rb"<([a-z][a-z0-9]*)"), re.compile(rb"""class=(?<=\sclass=)["']?([\w -]+)""")


def layout_of(body: bytes) -> Layout:
    return frozenset((*_TAG.findall(body), *b" ".join(set(_CLASSES.findall(body))).split()))


def adds_to_layout(body: bytes, former: bytes) -> bool:
    """Tell whether a page uses a tag or class that it did not before. Only the tags that differ are read."""
    tags, former_tags = set(body.split(b"<")), set(former.split(b"<"))
    added, removed = (layout_of(b"<".join((b"", *some))) for some in (tags - former_tags, former_tags - tags))
    return not (added <= removed or added <= layout_of(former))
