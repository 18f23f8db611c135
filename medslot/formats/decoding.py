"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from charset_normalizer import from_bytes

from medslot.errors import ConfigError, FormatError
from medslot.formats.binary import refuse_binary
from medslot.formats.limits import MAX_CELL, Filler

NOT_UNICODE = "it holds bytes that are not in its file's encoding, or half a character. Save it again as UTF-8."

_BLANK = re.compile(r'[\s,;|"]*+')
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """Return the text of a whole file, less its byte order mark, with its line ends as they are."""
    text = _text(content, encoding)
    if text is None and encoding:
        raise FormatError(f"{name} is not {encoding} text. Check --encoding.")
    return refuse_binary(content, text, name)


def text_lines(stream: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of a seekable stream of any size, with their line ends as they are.

    Each line is decoded by itself, so that a stray byte harms only its own. Bytes that fit no encoding become lone
    surrogates, and fail the note that holds them.
    """
    head = stream.read(4096)
    stream.seek(0)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # Its line ends are not single bytes.
        encoding = encoding or "utf-16"
    filler = Filler(name)
    try:
        refuse_binary(head, head.decode(encoding or "ascii", "replace"), name)
        text = io.TextIOWrapper(stream, encoding or "ascii", "surrogateescape", "")
        for number, line in enumerate(iter(partial(text.readline, MAX_CELL), ""), start=1):
            if len(line) == MAX_CELL:
                raise FormatError(f"{name}:{number}: the line is over the limit of 64 MB. Put each note on its own.")
            if _BLANK.fullmatch(line):
                filler.add(len(line), number)
            if not (encoding or line.isascii()):
                line = _text(line.encode("ascii", "surrogateescape"), None) or line
            yield line.removeprefix("\ufeff")
    except UnicodeError:
        raise FormatError(f"{name} is not {encoding} throughout. Save it as UTF-8, or set --encoding.") from None


def has_bad_bytes(text: str) -> bool:
    """Tell whether text holds a lone surrogate, as a byte that did not fit its encoding becomes."""
    return not text.isascii() and _SURROGATE.search(text) is not None


def known_encoding(encoding: str | None) -> str | None:
    """Return the standard name of an encoding that a user gave."""
    try:
        name = encoding and codecs.lookup(encoding).name
        "".encode(name or "utf-8")  # Refuses codecs that are not for text, such as base64.
    except LookupError:
        raise ConfigError(f"--encoding {encoding} is unknown. Give a name such as utf-8, cp1251 or gb18030.") from None
    return "utf-8" if name == "utf-8-sig" else name


def _text(content: bytes, encoding: str | None) -> str | None:
    # Sampling one character turns off the guessing from how the text looks: the first encoding that fits wins.
    candidates = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=100, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    return None if match is None else str(match)
