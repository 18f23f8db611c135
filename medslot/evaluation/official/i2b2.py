"""The i2b2 2009 medication challenge: exact and inexact, horizontal and vertical, system and patient level."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

from medslot.document import Document
from medslot.errors import FormatError
from medslot.evaluation.counts import Counts, flatten, mean_measures, total
from medslot.evaluation.official.sides import by_name, check_coverage
from medslot.formats.i2b2 import format_entries
from medslot.formats.i2b2_entries import (
    FIELDS,
    NOTES,
    I2b2Entry,
    TokenGrid,
    entry_files,
    note_files,
    parse_entries,
    read_entries,
)
from medslot.formats.jsonl import read_documents
from medslot.formats.plain import read_note

TokenSets = dict[str, set[int]]
"""An entry as the scorer sees it: the tokens of each field."""
NoteCounts = dict[tuple[str, str], Counts]
"""Counts by mode and field."""

_MODES = ("exact", "inexact")


def score_i2b2(gold: Path, predicted: Path, notes: Path | None = None) -> dict[str, float]:
    """Return the 84 official figures. Each side is a folder of entries or a document file."""
    right, given = _read_side(gold), _read_side(predicted)
    if not right:
        raise FormatError(f"{gold} holds no gold entries. Give the release, or a folder of <id>.i2b2.entries files.")
    check_coverage(right, given, predicted, "scored as empty")
    texts = _read_notes(right, given, notes or _release_notes(gold))
    counts = []
    for key, source in right.items():
        grid = TokenGrid(texts[key])
        found = _token_sets(_entries(given[key]), grid) if key in given else []
        counts.append(_count_note(_token_sets(_entries(source), grid), found))
    return _figures(counts)


def _read_side(path: Path) -> dict[str, Path | Document]:
    if path.is_file():
        return by_name(((document.id, document) for document in read_documents(path)), path)
    return dict(entry_files(path))


def _entries(source: Path | Document) -> list[I2b2Entry]:
    if isinstance(source, Path):
        return read_entries(source)
    return parse_entries((f"document {source.id}", line) for line in format_entries(source).split("\n"))


def _release_notes(gold: Path) -> Path | None:
    """Find the notes of the release that a gold folder is, or lies in."""
    nearby = [gold.resolve(), *gold.resolve().parents][:4] if gold.is_dir() else []
    return next((path for folder in nearby for path in folder.glob(NOTES) if path.is_dir()), None)


def _read_notes(
    gold: dict[str, Path | Document], given: dict[str, Path | Document], folder: Path | None
) -> dict[str, str]:
    files = note_files(folder) if folder else {}
    texts = {}
    for key in gold:
        carried = [source.text for source in (gold[key], given.get(key)) if isinstance(source, Document)]
        if key not in files and not carried:
            raise FormatError(f"Note {key} is needed to count its tokens. Pass --notes with the folder that holds it.")
        texts[key] = read_note(files[key]) if key in files else carried[0]
    return texts


def _token_sets(entries: Iterable[I2b2Entry], grid: TokenGrid) -> list[TokenSets]:
    """Entries that name the same fields at the same offsets, as written, count once."""
    distinct = {frozenset(entry.parts.items()): entry for entry in entries}
    for entry in distinct.values():
        if not all(grid.has_lines(part) for code in FIELDS for part in entry.parts.get(code, ())):
            raise FormatError(
                f"{entry.place}: a line number lies outside the note, which has {grid.line_count} lines. "
                "Lines count from 1; check that --notes holds the notes that were annotated."
            )
    return [
        {code: {token for part in entry.parts.get(code, ()) for token in grid.tokens(part)} for code in FIELDS}
        for entry in distinct.values()
    ]


def _pair(gold: Sequence[TokenSets], system: Sequence[TokenSets]) -> list[tuple[TokenSets, TokenSets]]:
    """Pair entries whose names share a token, from the most alike down, each once; ties keep file order."""
    named_at = defaultdict(list)
    for index, entry in enumerate(system):
        for token in entry["m"]:
            named_at[token].append(index)
    candidates = {(i, j) for i, entry in enumerate(gold) for token in entry["m"] for j in named_at[token]}
    pairs: dict[int, int] = {}
    taken = set()
    for i, j in sorted(candidates, key=lambda pair: (-_weight(gold[pair[0]], system[pair[1]]), pair)):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return [(gold[i], system[j]) for i, j in pairs.items()]


def _weight(gold: TokenSets, system: TokenSets) -> float:
    return total(Counts.of_sets(gold[code], system[code]) for code in FIELDS).measures()["f1"]


def _count_note(gold: Sequence[TokenSets], system: Sequence[TokenSets]) -> NoteCounts:
    pairs = _pair(gold, system)
    counts = {}
    for code in FIELDS:
        counts["exact", code] = Counts(
            sum(bool(right[code]) and right[code] == given[code] for right, given in pairs),
            sum(bool(entry[code]) for entry in system),
            sum(bool(entry[code]) for entry in gold),
        )
        counts["inexact", code] = Counts(
            sum(len(right[code] & given[code]) for right, given in pairs),
            sum(len(entry[code]) for entry in system),
            sum(len(entry[code]) for entry in gold),
        )
    return counts


def _figures(notes: Sequence[NoteCounts]) -> dict[str, float]:
    rows = {}
    for mode in _MODES:
        horizontal = [total(note[mode, code] for code in FIELDS) for note in notes]
        rows[f"{mode}/horizontal/system"] = _rounded(total(horizontal))
        rows[f"{mode}/horizontal/patient"] = mean_measures(map(_rounded, horizontal))
        vertical = {code: [note[mode, code] for note in notes] for code in FIELDS}
        for code, counts in vertical.items():
            rows[f"{mode}/vertical/system/{code}"] = _rounded(total(counts))
        for code, counts in vertical.items():
            rows[f"{mode}/vertical/patient/{code}"] = mean_measures(_rounded(note) for note in counts if note.gold)
    return flatten(rows)


def _rounded(counts: Counts) -> dict[str, float]:
    """Round to four decimals with halves going up, in exact arithmetic so that a half is known to be one."""

    def ratio(part: int, whole: int) -> float:
        return int(Fraction(part * 10_000, whole) + Fraction(1, 2)) / 10_000 if whole else 0.0

    return {
        "precision": ratio(counts.correct, counts.predicted),
        "recall": ratio(counts.correct, counts.gold),
        "f1": ratio(2 * counts.correct, counts.predicted + counts.gold),
    }
