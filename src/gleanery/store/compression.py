"""Pages and texts are stored as Zstandard frames."""

import threading

import zstandard


class _Codecs(threading.local):
    """Making one costs as much as using it, and threads can't share one."""

    def __init__(self) -> None:
        # The default level takes half as long again, to save a fiftieth.
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compressed(data: bytes) -> bytes:
    # A copy, because the library's result keeps as much memory as the data took.
    return bytes(memoryview(_codecs.compressor.compress(data)))


def decompressed(frame: bytes) -> bytes:
    return _codecs.decompressor.decompress(frame)
