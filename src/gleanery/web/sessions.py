"""The browsers that have signed in. They are forgotten when the server ends."""

import hashlib
import hmac
import secrets
from collections import deque
from collections.abc import Mapping

_MAX_SESSIONS = 1000


class Sessions:
    def __init__(self, token: str) -> None:
        digest = hmac.new(token.encode(), b"gleanery session", hashlib.sha512).hexdigest()
        self.cookie_name = f"gleanery_{digest[:8]}"
        """Cookies ignore ports, so the name keeps two apps on one machine apart."""
        self._digests: deque[bytes] = deque(maxlen=_MAX_SESSIONS)

    def begin(self) -> str:
        """Return the value for a new session's cookie."""
        value = secrets.token_urlsafe(32)
        self._digests.append(_digest_of(value))
        return value

    def has(self, cookies: Mapping[str, str]) -> bool:
        return _digest_of(cookies.get(self.cookie_name, "")) in self._digests

    def end(self, cookies: Mapping[str, str]) -> None:
        if self.has(cookies):
            self._digests.remove(_digest_of(cookies[self.cookie_name]))


def _digest_of(value: str) -> bytes:
    """Digests are compared, so that the time of a comparison tells nothing about a value."""
    return hashlib.sha256(value.encode()).digest()
