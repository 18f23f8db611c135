"""Files that are not text: gzip is unpacked, and the others are refused by name."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from medslot.errors import FormatError

_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word (docx), Excel or zip file",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Word or Excel file",
    b"\x89PNG": "a binary image file",
    b"\xff\xd8\xff": "a binary image file",
}
_CONTROL = re.compile(r"[\x00\x02-\x08\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.04


@contextmanager
def unzipped(stream: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    """Yield the content of a seekable stream, decompressed if it is gzip."""
    is_gzip = stream.read(2) == b"\x1f\x8b"
    stream.seek(0)
    try:
        yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if is_gzip else stream
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise FormatError(f"{name} is a damaged or incomplete gzip file. Copy it again.") from None


def refuse_binary(content: bytes, text: str | None, name: str) -> str:
    """Return `text`, which the start of `content` was decoded to, unless the content is of another kind."""
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            raise FormatError(f"{name} is {kind}, not text. Save its notes as .txt, .csv or .xlsx.")
    if text is None or len(_CONTROL.findall(text, 0, 4096)) > max(1, _MOST_CONTROLS * min(len(text), 4096)):
        raise FormatError(
            f"{name} is a binary file, or text in an encoding other than UTF-8, UTF-16 with a byte order mark and "
            "Windows-1252. Save it as UTF-8 text, or set --encoding (such as utf-16-le)."
        )
    return text
