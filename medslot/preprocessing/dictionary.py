"""Labels from typed word lists, for languages that have no rule system (Wei et al. 2023)."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from medslot.document import Document, Entity, Slot
from medslot.errors import ConfigError, FormatError
from medslot.formats.decoding import decode
from medslot.preprocessing.corpora.corpus import Corpus, split_by_share
from medslot.preprocessing.tokens import regex_tokens

MAX_TERM_CHARACTERS = 200

_GARBLED = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]|锟斤拷")
_TABLES = (".csv", ".xlsx", ".xls", ".json", ".jsonl", ".parquet")

Key = tuple[str, ...]


class Dictionary:
    """Finds terms as whole words, whatever their case, character width and spacing."""

    def __init__(self, terms: Mapping[str, Iterable[str]]) -> None:
        """Take the terms of each label. A term in several lists keeps the first one's label."""
        self.terms: dict[str, list[str]] = {label: [] for label in terms}
        self.conflicts = 0
        self._labels: dict[Key, str] = {}
        for label, values in terms.items():
            for term in values:
                key = term_key(term)
                if key in self._labels:
                    self.conflicts += self._labels[key] != label
                elif key:
                    self._labels[key] = label
                    self.terms[label].append(term)
        self._prefixes = {key[:length] for key in self._labels for length in range(1, len(key) + 1)}

    @classmethod
    def read(cls, lists: Mapping[str, Path]) -> Self:
        """Read one word list for each label."""
        return cls({label: read_terms(path) for label, path in lists.items()})

    def find(self, text: str) -> list[Entity]:
        """Return the matches in text order. Of two that overlap the longer stays, or else the earlier."""
        taken = bytearray(len(text))
        entities = []
        for start, end, label in sorted(self._matches(text), key=lambda match: (match[0] - match[1], match[0])):
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                entities.append(Entity(label, start, end, text[start:end]))
        return sorted(entities, key=lambda entity: entity.start)

    def _matches(self, text: str) -> Iterator[tuple[int, int, str]]:
        tokens = regex_tokens(text)
        words = [_fold(text[start:end]) for start, end in tokens]
        for first, (start, _) in enumerate(tokens):
            last = first
            while last < len(tokens) and (key := tuple(words[first : last + 1])) in self._prefixes:
                end = tokens[last][1]
                if key in self._labels and not _inside_word(text, start) and not _inside_word(text, end):
                    yield start, end, self._labels[key]
                last += 1


def term_key(term: str) -> Key:
    """Return what two spellings of one term share."""
    return tuple(_fold(term[start:end]) for start, end in regex_tokens(term))


def word_lists(arguments: Iterable[str]) -> dict[str, Path]:
    """Read `LABEL=FILE` arguments. A bare file is named after its label, and a folder holds such .txt files."""
    lists: dict[str, Path] = {}
    for argument in arguments:
        label, equals, name = argument.partition("=")
        path = Path(argument)
        if equals and not path.exists():
            found = [(label, Path(name))]
        else:
            found = [(file.stem, file) for file in (sorted(path.glob("*.txt")) if path.is_dir() else [path])]
        for label, path in found:
            if not label or label in lists:
                raise ConfigError(f"{path}: the label '{label}' is empty or has a list already. Give one list a label.")
            lists[label] = path
    if not lists:
        raise ConfigError("No word list was found. Give --words LABEL=FILE for each label, or a folder of LABEL.txt.")
    return lists


def read_terms(path: Path) -> list[str]:
    """Read one term a line. What follows a tab, such as a count, is ignored."""
    if path.suffix.lower() in _TABLES:
        raise FormatError(f"{path} is a table. Save its column of terms as a .txt file with one term a line.")
    if not path.is_file():
        raise FormatError(f"{path}: no such file. Give a word list with one term a line.")
    terms = []
    for number, line in enumerate(decode(path.read_bytes(), str(path)).splitlines(), start=1):
        term = line.strip().partition("\t")[0].strip()
        if len(term) > MAX_TERM_CHARACTERS:
            raise FormatError(f"{path}:{number}: over {MAX_TERM_CHARACTERS} characters. Put one term on each line.")
        terms += [term] if term else []
    if not terms:
        raise FormatError(f"{path} holds no terms. Put one on each line.")
    return terms


def label_records(records: Iterable[Document], dictionary: Dictionary) -> Corpus:
    """Clean the records, label them and split them 6:2:2.

    A record with no match may well name what the lists lack, so it becomes unpaired text and not a negative
    example. The terms themselves become unpaired slots.
    """
    warnings = Counter({"terms in several lists, kept in the first": dictionary.conflicts})
    documents = [Document(r.id, r.text, dictionary.find(r.text), meta=r.meta) for r in _cleaned(records, warnings)]
    labelled = [document for document in documents if document.entities]
    if not labelled:
        raise FormatError("No record holds a term of the word lists. Check their language and the records' column.")
    splits = split_by_share(labelled, {"dev": 0.2, "test": 0.2})
    splits["unpaired_text"] = [document for document in documents if not document.entities]
    splits["unpaired_slots"] = [
        Document(f"{label}-{number}", slots=[Slot(label, term)])
        for label, terms in dictionary.terms.items()
        for number, term in enumerate(terms, start=1)
    ]
    return Corpus(splits, +warnings)


def _cleaned(records: Iterable[Document], warnings: Counter[str]) -> Iterator[Document]:
    """Records are kept or dropped whole, so that their text stays as it was written."""
    seen = set()
    for record in records:
        content = "".join(_fold(record.text).split())
        if not content:
            warnings["records dropped: empty"] += 1
        elif _GARBLED.search(content) or not any(map(str.isalpha, content)):
            warnings["records dropped: garbled"] += 1
        elif content in seen:
            warnings["records dropped: duplicates"] += 1
        else:
            seen.add(content)
            yield record


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _inside_word(text: str, position: int) -> bool:
    """Tell an edge such as the one in "B|12". Han characters have no case, and no spaces between their words."""
    around = text[max(0, position - 1) : position + 1]
    return len(around) == 2 and all(sign.isdigit() or sign.lower() != sign.upper() for sign in around)
