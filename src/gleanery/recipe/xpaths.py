"""The XPath of recipes: XPath 1.0 with `$label` and `has-class()`."""

import re
from functools import lru_cache

from gleanery.page.tree import XPath

_HAS_CLASS = re.compile(r"""has-class\(\s*(['"])(.+?)(\*?)\1\s*\)""")


@lru_cache(maxsize=4096)
def compile_xpath(expression: str) -> XPath:
    """`has-class('price')` tests for a class, and `has-class('Price_*')` for one that starts so. Raises ValueError."""
    return XPath(_HAS_CLASS.sub(_class_test, expression))


def _class_test(call: re.Match[str]) -> str:
    quote, name, is_prefix = call.groups()
    padded = f"{quote} {name}{'' if is_prefix else ' '}{quote}"
    # The first test is the cheap one, and spares most nodes the second.
    return f"(contains(@class,{quote}{name}{quote}) and contains(concat(' ',normalize-space(@class),' '),{padded}))"
