"""Corpora in brat files: a user's own, n2c2 2018 track 2 and PharmaCoNER."""

from collections import Counter, defaultdict
from pathlib import Path

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.brat import annotation_files, fits, read_pair, to_document
from medslot.formats.plain import read_note
from medslot.formats.standoff import Standoff
from medslot.preprocessing.corpora.corpus import Corpus, complete_splits
from medslot.preprocessing.corpora.sources import split_named_by


def read_brat_corpus(path: Path) -> Corpus:
    """Read a user's annotations, where a bad offset is an error. A text with no .ann file is unpaired text."""
    corpus = Corpus()
    found: dict[str | None, list[Document]] = defaultdict(list)
    for key, file in annotation_files(path).items():
        document = to_document(key, *read_pair(file), corpus.warnings)
        found[_split_of(file, path)].append(document)
    corpus.splits = complete_splits(found)
    for file in sorted(path.rglob("[!.]*.txt")):
        if file.with_suffix(".ann").exists():
            continue
        if _split_of(file, path) in ("dev", "test"):
            corpus.warnings["texts dropped: held out, with no .ann file"] += 1
        else:
            key = file.relative_to(path).with_suffix("").as_posix()
            corpus.splits.setdefault("unpaired_text", []).append(Document(key, read_note(file)))
    return corpus


def read_n2c2(folder: Path) -> Corpus:
    """Read the training and test folders of the release. Types and relations keep the challenge's names."""
    return _read_published(folder, notes_are_codes=False)


def read_pharmaconer(folder: Path) -> Corpus:
    """Read the train, dev and test folders. A mention's note becomes its concept, `<null>` included."""
    return _read_published(folder, notes_are_codes=True)


def _add_codes(standoff: Standoff) -> None:
    for mark, code in standoff.notes.items():
        if code:
            standoff.references[mark] = "ChEBI" if code.startswith("CHEBI") else "SNOMED-CT", code, None


def _read_published(folder: Path, *, notes_are_codes: bool) -> Corpus:
    """A user cannot mend a published corpus, so its few bad offsets are dropped and counted."""
    warnings: Counter[str] = Counter()
    found: dict[str | None, list[Document]] = defaultdict(list)
    seen: dict[str, Path] = {}
    for file in annotation_files(folder).values():
        if (first := seen.setdefault(file.stem, file)) != file:
            if first.read_bytes() != file.read_bytes():
                raise FormatError(f"{first} and {file} annotate one document differently. Keep only the gold copy.")
            warnings["documents dropped: second copies"] += 1
            continue
        text, standoff = read_pair(file)
        if notes_are_codes:
            _add_codes(standoff)
        marks = {name: mark for name, mark in standoff.marks.items() if fits(mark, text)}
        warnings["spans dropped: offsets miss their text"] += len(standoff.marks) - len(marks)
        standoff.marks = marks
        found[_split_of(file, folder)].append(to_document(file.stem, text, standoff, warnings))
    return Corpus(complete_splits(found), warnings)


def _split_of(file: Path, root: Path) -> str | None:
    """Only folders name splits: a note may well be called `stress-test`."""
    return split_named_by(file.parent, root) if root.is_dir() else None
