"""A page's layout, known by the tags and classes that its markup uses. It is read without parsing the page."""

import re

Layout = frozenset[bytes]

# Apart, because a pattern that starts with fixed text is sought several times faster.
_TAG, _CLASSES = re.compile(rb"<([a-z][a-z0-9]*)"), re.compile(rb"""class=(?<=\sclass=)["']?([\w -]+)""")


def layout_of(body: bytes) -> Layout:
    return frozenset((*_TAG.findall(body), *b" ".join(set(_CLASSES.findall(body))).split()))
