"""The rules of one robots.txt, by RFC 9309."""

import re
from urllib.parse import quote

from protego import Protego

_US, _THEM = "us", "them"
_PRODUCT_TOKEN = re.compile(r"[A-Za-z_-]+")
_AS_A_BROWSER = re.compile(r"Mozilla/.*?compatible;\s*")
_AGENT_LINE = re.compile(r"^(\s*user[- ]?agent(?:\s*:\s*|\s+))(\*(?=\s|$)|[A-Za-z_-]+).*", re.IGNORECASE)
_OTHER_RECORD = re.compile(r"\s*(?!(?:user[- ]?agent|allow|d[a-z]+w|crawl[- ]delay|site-?maps?)\s*:)[\w-]+\s*:", re.I)
_ALLOWED_INDEX = re.compile(r"^(\s*(?i:allow)\b[^#]*/index\.h)t(?=ml\s*(?:#|$))")
_BYTE_ORDER_MARK = re.compile(rb"\A\xef(?:\xbb\xbf?)?")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")


class Robots:
    def __init__(self, body: bytes, user_agent: str) -> None:
        token = _PRODUCT_TOKEN.match(_AS_A_BROWSER.sub("", user_agent))
        name = token[0].lower() if token else "*"
        # Escaping the bytes keeps a rule that is not UTF-8 equal to the address that it was written for.
        escaped = _BEYOND_ASCII.sub(lambda found: quote(found[0]).encode(), _BYTE_ORDER_MARK.sub(b"", body))
        # Protego would end a group at a line that it doesn't know, and would match a mere start of our name.
        lines = [line for line in escaped.decode().splitlines() if not _OTHER_RECORD.match(line)]
        # It would also take `Allow: /d/index.html` to allow /d/. A wildcard prevents that and keeps the rule's length.
        lines = [_ALLOWED_INDEX.sub(r"\1*", line) for line in lines]
        groups = {name: _US, "*": "*"}
        self._rules = Protego.parse(
            "\n".join(
                _AGENT_LINE.sub(lambda agent: agent[1] + groups.get(agent[2].lower(), _THEM), line) for line in lines
            )
        )

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, _US)

    @property
    def delay(self) -> float:
        return self._rules.crawl_delay(_US) or 0.0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)
