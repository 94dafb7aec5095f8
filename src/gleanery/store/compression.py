"""Pages and texts are stored as Zstandard frames.

A dictionary is itself such a frame, of one page that the others resemble. It is used as raw content, so a frame that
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
)

# The quickest level, with a table that is large enough to find a whole page's phrases again.
_WITH_A_DICTIONARY = ZstdCompressionParameters.from_level(1, hash_log=16, window_log=21, write_content_size=True)
_CODECS_KEPT = 12  # making one costs more than using it, but each holds up to a megabyte, and threads can't share one


def compressed(data: bytes, dictionary: bytes | None = None) -> bytes:
    # A copy, because the library's result keeps as much memory as the data took.
    return bytes(memoryview(_compressor(dictionary, get_ident()).compress(data)))


def decompressed(frame: bytes, dictionary: bytes | None = None) -> bytes:
    return _decompressor(dictionary, get_ident()).decompress(frame)


@lru_cache(maxsize=_CODECS_KEPT)
def _compressor(dictionary: bytes | None, _thread: int) -> ZstdCompressor:
    if dictionary is None:
        return ZstdCompressor(level=1)  # the default level takes half as long again, to save a fiftieth
    content = _content_of(dictionary)
    content.precompute_compress(compression_params=_WITH_A_DICTIONARY)
    return ZstdCompressor(dict_data=content, compression_params=_WITH_A_DICTIONARY)


@lru_cache(maxsize=_CODECS_KEPT)
def _decompressor(dictionary: bytes | None, _thread: int) -> ZstdDecompressor:
    return ZstdDecompressor(_content_of(dictionary) if dictionary else None)


def _content_of(dictionary: bytes) -> ZstdCompressionDict:
    return ZstdCompressionDict(decompressed(dictionary), dict_type=DICT_TYPE_RAWCONTENT)
