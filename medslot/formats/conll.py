"""CoNLL: a token and its tag on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from medslot.document import Document, Entity
from medslot.errors import FormatError
from medslot.formats.plain import read_lines

Row = tuple[str, str]
"""A token and its tag."""

SUFFIXES = (".conll", ".bio", ".iob", ".iob2", ".bmes")
TAG = re.compile(r"O|[BIESLUM]-\S+")

_HAN = re.compile(r"[\u3400-\u9fff]")
_COLUMN = re.compile(r"[^ \t]+")


def read_conll(path: Path, warnings: Counter[str] | None = None) -> Iterator[Document]:
    """Yield each sentence as a document. The first column is the token and the last its tag, in IOB1, IOB2 or BIOES.

    Tokens are joined by spaces, except in a file of single characters that holds Chinese.
    """
    lines = [(place, _COLUMN.findall(line)) for place, line in read_lines(path)]
    blocks = groupby(lines, key=lambda line: bool(line[1]) and line[1][0] != "-DOCSTART-")
    sentences = [rows for is_sentence, block in blocks if is_sentence and (rows := list(_rows(block)))]
    tokens = {token for rows in sentences for token, _ in rows}
    by_character = all(len(token) == 1 for token in tokens) and any(map(_HAN.match, tokens))
    for number, rows in enumerate(sentences, start=1):
        yield _document(
            f"{path.name}#{number}", rows, "" if by_character else " ", Counter() if warnings is None else warnings
        )


def format_conll(sentences: Iterable[Iterable[Row]]) -> str:
    """Return tagged sentences as two columns with a tab between them."""
    return "".join(["".join([token + _line_end(tag) for token, tag in sentence]) + "\n" for sentence in sentences])


@lru_cache
def _line_end(tag: str) -> str:
    return f"\t{'_'.join(tag.split())}\n"


def _rows(lines: Iterable[tuple[str, list[str]]]) -> Iterator[Row]:
    for place, columns in lines:
        if len(columns) > 1 and TAG.fullmatch(columns[-1]):
            yield columns[0], columns[-1]
        # "#" is a token when a tag follows it, and only otherwise opens a comment.
        elif not columns[0].startswith("#"):
            raise FormatError(
                f"{place}: expected a token and, in the last column, a tag such as O, B-name or I-name. "
                "Separate the columns by tabs or spaces, and sentences by a blank line."
            )


def _document(key: str, rows: Sequence[Row], separator: str, warnings: Counter[str]) -> Document:
    text = separator.join(token for token, _ in rows)
    spans: list[tuple[str, int, int]] = []
    start, open_label = 0, None
    for token, tag in rows:
        prefix, label, end = tag[0], tag[2:], start + len(token)
        if prefix in "IMEL" and label == open_label:
            spans[-1] = label, spans[-1][1], end
        elif prefix != "O":
            spans.append((label, start, end))
            warnings["spans opened by an I- tag with no B-"] += prefix in "IMEL"
        start, open_label = end + len(separator), label if prefix in "BIM" else None
    return Document(key, text, [Entity(label, start, end, text[start:end]) for label, start, end in spans])
