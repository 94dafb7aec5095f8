"""The hashes that stand for addresses and contents. They are stored, so they must never change."""

from functools import lru_cache
from hashlib import blake2b, sha256

from gleanery.page.urls import url_key


@lru_cache(maxsize=16_384)
def key_of(url: str) -> int:
    """The same for all spellings of an address. Two of a site's ten million share one with odds of 1 in 370,000."""
    return number_of(url_key(url))


def number_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def digest_of(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]
