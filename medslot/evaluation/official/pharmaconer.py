"""PharmaCoNER: exact entities, and the set of concept codes of each document."""

from collections.abc import Iterable
from pathlib import Path

from medslot.document import Document, Entity
from medslot.errors import FormatError
from medslot.evaluation.counts import Counts, flatten
from medslot.evaluation.official.sides import by_name, check_coverage, check_types, read_side
from medslot.formats.plain import read_lines

_UNSCORED = "UNCLEAR"
_TYPES = ("NORMALIZABLES", "NO_NORMALIZABLES", "PROTEINAS", _UNSCORED)


def score_pharmaconer(gold: Path, predicted: Path) -> dict[str, float]:
    """Return the six official figures. Each side is a folder of .ann and .tsv files, or a document file.

    A document with no .tsv file has the codes of its mentions.
    """
    right, given = read_side(gold), read_side(predicted)
    check_coverage(right, given, predicted, "scored as empty")
    check_types(right.values(), _TYPES, gold)
    check_types(given.values(), _TYPES, predicted)
    right_codes, given_codes = _read_codes(gold, right), _read_codes(predicted, given)
    ner = indexing = Counts()
    for key, document in right.items():
        ner += Counts.of_sets(_spans(document), _spans(given.get(key, Document(key))))
        only_unclear = _codes(document.entities) - _codes(e for e in document.entities if e.label != _UNSCORED)
        indexing += Counts.of_sets(right_codes[key] - only_unclear, given_codes.get(key, set()))
    return flatten({"ner": ner.measures(), "indexing": indexing.measures()})


def _spans(document: Document) -> set[tuple[str, int, int]]:
    return {(entity.label, entity.start, entity.end) for entity in document.entities if entity.label != _UNSCORED}


def _codes(entities: Iterable[Entity]) -> set[str]:
    return {entity.concept.code for entity in entities if entity.concept and entity.concept.code}


def _read_codes(side: Path, documents: dict[str, Document]) -> dict[str, set[str]]:
    tables = by_name(((path.stem, path) for path in side.rglob("[!.]*.tsv")), side) if side.is_dir() else {}
    codes = {key: _codes(document.entities) for key, document in documents.items()}
    return codes | {key: _read_table(path) for key, path in tables.items()}


def _read_table(path: Path) -> set[str]:
    rows = [(place, line.split("\t")) for place, line in read_lines(path) if line.strip()]
    for place, columns in rows:
        if len(columns) < 2:
            raise FormatError(f"{place}: no tab. Write the document's id, a tab and one code on each line.")
    return {columns[1].strip() for _, columns in rows}
