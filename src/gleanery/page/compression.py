"""Undoes HTTP's content codings, for answers from the network and from WARC files alike."""

import zlib

import brotli
import zstandard

_GZIP_START = b"\x1f\x8b"
_UNDECLARED_GZIP_LAYERS = 3
_CHUNK = 2**16


class DamagedBody(ValueError):
    """The body is not in the coding that its header names."""


def decompressed(body: bytes, content_encoding: str, largest: int, *, sniff: bool = True) -> bytes:
    """Return the content. Decoding stops soon after `largest` bytes, so a longer result may be incomplete."""
    try:
        for coding in reversed(content_encoding.lower().split(",")):
            # Browsers pass over a name that they don't know, such as `none` or `utf-8`.
            if body and len(body) <= largest and (decoder := _DECODERS.get(coding.strip())):
                body = decoder(body, largest + 1)
        # No header mentions the gzip of a .gz sitemap, or the second one of a server that compresses twice.
        for _ in range(_UNDECLARED_GZIP_LAYERS if sniff else 0):
            if body.startswith(_GZIP_START) and len(body) <= largest:
                body = _gunzip(body, largest + 1)
    except (zlib.error, brotli.error, zstandard.ZstdError) as error:
        raise DamagedBody from error
    return body


def _gunzip(body: bytes, size: int) -> bytes:
    """Decode each member (RFC 1952), and ignore what follows the last, as browsers do and `gzip` does not."""
    content, at = bytearray(), 0
    while len(content) < size and (at == 0 or body.startswith(_GZIP_START, at)):
        member = zlib.decompressobj(wbits=31)
        while not member.eof and len(content) < size and at < len(body):
            chunk = body[at : at + _CHUNK]
            content += member.decompress(chunk, size - len(content))
            at += len(chunk) - len(member.unused_data)
    return bytes(content)


def _inflate(body: bytes, size: int) -> bytes:
    has_zlib_header = body[0] & 0x0F == 8  # RFC 9110 notes that some servers leave it out
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS)
    content = stream.decompress(body, size)
    if len(content) < size and not stream.eof:
        raise DamagedBody
    return content


def _unbrotli(body: bytes, size: int) -> bytes:
    stream = brotli.Decompressor()
    content: bytes = stream.process(body, output_buffer_limit=size)
    if len(content) < size and not stream.is_finished():
        raise DamagedBody
    return content


def _unzstd(body: bytes, size: int) -> bytes:
    content, reader = bytearray(), zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True)
    while len(content) < size and (chunk := reader.read(_CHUNK)):
        content += chunk
    return bytes(content)


_DECODERS = {"gzip": _gunzip, "x-gzip": _gunzip, "deflate": _inflate, "br": _unbrotli, "zstd": _unzstd}
