"""Pages and texts are stored as Zstandard frames.

A dictionary is itself such a frame, of a few pages that the others resemble. It is used as raw content, so a frame that
was made without it can be read with it too.
"""

from functools import lru_cache
from threading import get_ident

from zstandard import (
    DICT_TYPE_RAWCONTENT,
    ZstdCompressionDict,
    ZstdCompressionParameters,
    ZstdCompressor,
    ZstdDecompressor,
    ZstdError,
)

from gleanery.errors import GleaneryError

_THOROUGH = 5  # a level that takes twice as long as the quickest, and saves a tenth
# The table is large enough to find whole pages' phrases again.
_WITH_A_DICTIONARY = ZstdCompressionParameters.from_level(
    _THOROUGH, hash_log=16, window_log=21, write_content_size=True, write_checksum=True
)
_CODECS_KEPT = 12  # making one costs more than using it, but each holds up to a megabyte, and threads can't share one


class DamagedData(GleaneryError, ValueError):
    """A frame does not decompress, or fails its checksum."""


def compressed(data: bytes, dictionary: bytes | None = None) -> bytes:
    # A copy, because the library's result keeps as much memory as the data took.
    return bytes(memoryview(_compressor(dictionary, get_ident()).compress(data)))


def compressed_thoroughly(data: bytes) -> bytes:
    """For long data. A short text gains nothing by it."""
    return ZstdCompressor(level=_THOROUGH, write_checksum=True).compress(data)


def decompressed(frame: bytes, dictionary: bytes | None = None) -> bytes:
    try:
        return _decompressor(dictionary, get_ident()).decompress(frame)
    except (ZstdError, MemoryError, OverflowError, SystemError, TypeError):  # a frame may state any size
        raise DamagedData(
            "A stored page or text is damaged. Harvest again, or run: gleanery search --rebuild"
        ) from None


def is_whole(frame: bytes, dictionary: bytes | None = None) -> bool:
    try:
        decompressed(frame, dictionary)
    except DamagedData:
        return False
    return True


@lru_cache(maxsize=_CODECS_KEPT)
def _compressor(dictionary: bytes | None, _thread: int) -> ZstdCompressor:
    if dictionary is None:
        # The default level takes half as long again, to save a fiftieth.
        return ZstdCompressor(level=1, write_checksum=True)
    content = _content_of(dictionary)
    content.precompute_compress(compression_params=_WITH_A_DICTIONARY)
    return ZstdCompressor(dict_data=content, compression_params=_WITH_A_DICTIONARY)


@lru_cache(maxsize=_CODECS_KEPT)
def _decompressor(dictionary: bytes | None, _thread: int) -> ZstdDecompressor:
    return ZstdDecompressor(_content_of(dictionary) if dictionary else None)


def _content_of(dictionary: bytes) -> ZstdCompressionDict:
    return ZstdCompressionDict(decompressed(dictionary), dict_type=DICT_TYPE_RAWCONTENT)
