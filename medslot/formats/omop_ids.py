"""Keys for OMOP's tables, which hold only integers."""

import hashlib
import re

_LARGEST = 2**31 - 1
_ROOM = 2**28
# Sites with larger ids have widened their columns to 64 bits.
_INTEGER = re.compile(r"[0-9]{1,18}")


def integer_id(source: str) -> int:
    """Return an id as a number. One that is none gets a negative stand-in, which can join to nobody else's row."""
    return int(source) if _INTEGER.fullmatch(source) else -1 - _hashed(source.encode(errors="replace")) % _LARGEST


def first_number(first_record: bytes) -> int:
    """Return where a file's row numbers start, so that files of different notes can share a table.

    There is room below for the rows that the table has from elsewhere, and above for the file's own.
    """
    return _ROOM + _hashed(first_record) % (_LARGEST - 2 * _ROOM)


def _hashed(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())
