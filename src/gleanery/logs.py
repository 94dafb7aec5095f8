"""Loggers whose lines hold no secret. They are children of the standard logger `gleanery`."""

import logging
import re
from urllib.parse import quote, quote_plus

_SECRET_PARAMETER = re.compile(
    r"([?&;#][\w.\[\]%-]{0,40}?(?:pass|pwd|secret|token|key|auth|sig|session|sessid|credential)[\w.\[\]%-]{0,40}=)[^&#\s]+",
    re.IGNORECASE,
)
_MASK = "***"
_secrets: set[str] = set()


def logger(name: str) -> logging.Logger:
    found = logging.getLogger(name)
    found.addFilter(_mask)
    return found


def hide(secret: str) -> None:
    """Keep this text out of all later lines, also as a URL spells it."""
    if secret:
        _secrets.update((secret, quote(secret), quote(secret, safe=""), quote_plus(secret)))


def _mask(record: logging.LogRecord) -> bool:
    line = record.getMessage()
    for secret in sorted(_secrets, key=len, reverse=True):
        line = line.replace(secret, _MASK)
    record.msg, record.args = _SECRET_PARAMETER.sub(rf"\1{_MASK}", line), None
    return True
