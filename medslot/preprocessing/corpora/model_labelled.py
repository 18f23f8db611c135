"""Our model-labelled drug mentions, joined to the notes of MTSamples and of three smaller corpora."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from medslot.document import ATTRIBUTE_LABELS, Document, Entity, Medication, Span, Step
from medslot.errors import FormatError
from medslot.formats.annotations import AS_NEEDED, DATE_LABELS, STEPS_UNKNOWN, recorded
from medslot.formats.plain import read_note
from medslot.preprocessing.corpora.corpus import SPLITS, Corpus, stable_hash
from medslot.preprocessing.corpora.maccrobat import read_maccrobat
from medslot.preprocessing.corpora.open_notes import read_open_notes
from medslot.preprocessing.corpora.sources import json_records

LABELS = Path(__file__).with_name("labels")
_SHARED_RUN = 20


def read_mtsamples(folder: Path, labels: Path = LABELS) -> Corpus:
    """Return the labelled splits, and the other listed notes as unpaired text. Notes that are not listed stay out."""
    files = (path for path in folder.rglob("[!.]*.txt") if path.is_file())
    copies = (read_note(path).replace("\r\n", "\n") for path in files)
    texts = _listed(copies, labels / "mtsamples_hashes.txt")
    _require(texts, _hashes(labels / "mtsamples_hashes.txt"), f"{folder} is not a whole copy of MTSamples")
    corpus = Corpus({split: _joined(labels / f"{split}.jsonl", texts) for split in SPLITS})
    labelled = {note.id for notes in corpus.splits.values() for note in notes}
    corpus.splits["unpaired_text"] = [Document(key, text) for key, text in texts.items() if key not in labelled]
    held_out = {run for split in ("dev", "test") for note in corpus.splits[split] for run in _runs(note.text)}
    for split in ("train", "unpaired_text"):
        kept = [note for note in corpus.splits[split] if held_out.isdisjoint(_runs(note.text))]
        reason = f"notes dropped from {split}: they share {_SHARED_RUN} words in a row with dev or test"
        corpus.warnings[reason] = len(corpus.splits[split]) - len(kept)
        corpus.splits[split] = kept
    return corpus


def read_other_labelled(aci_bench: Path, primock57: Path, maccrobat: Path, labels: Path = LABELS) -> list[Document]:
    """Return the labelled notes and dialogues of the three corpora in these folders. All are for training."""
    notes = [*read_open_notes(aci_bench, dialogues=True), *read_open_notes(primock57)]
    notes += read_maccrobat(maccrobat).splits["train"]
    texts = _listed((note.text for note in notes), labels / "other_hashes.txt")
    wanted = [record["id"] for _, record in json_records(labels / "other.jsonl")]
    _require(texts, wanted, f"{aci_bench}, {primock57} and {maccrobat} are not whole copies of their corpora")
    return _joined(labels / "other.jsonl", texts)


def text_hash(text: str) -> str:
    return stable_hash(text)[:10]


def _hashes(path: Path) -> dict[str, str]:
    lines = (line.partition(" ") for line in path.read_text(encoding="utf-8").splitlines())
    return {key: digest for digest, _, key in lines}


def _listed(copies: Iterable[str], hashes: Path) -> dict[str, str]:
    """A note is known by its text, so offsets are never laid on another wording, however an archive names it."""
    texts = {text_hash(text): text for text in copies}
    return {key: texts[digest] for key, digest in _hashes(hashes).items() if digest in texts}


def _require(texts: dict[str, str], wanted: Iterable[str], problem: str) -> None:
    if missing := [key for key in wanted if key not in texts]:
        raise FormatError(
            f"{problem}: {len(missing):,} of the notes that our labels need are missing or changed, "
            f"such as '{missing[0]}'. Use what 'medslot fetch' downloads."
        )


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = tuple(re.findall("[a-z0-9]+", text.lower()))
    return (words[start : start + _SHARED_RUN] for start in range(len(words) - _SHARED_RUN + 1))


def _joined(path: Path, texts: dict[str, str]) -> list[Document]:
    return [_document(record, texts[record["id"]]) for _, record in json_records(path)]


def _document(record: dict[str, Any], text: str) -> Document:
    mentions = record["medications"]
    document = recorded(record["id"], text, [_mention(mention, text) for mention in mentions])
    if as_needed := [mention["name"]["start"] for mention in mentions if mention.get("prn")]:
        document.meta[AS_NEEDED] = as_needed
    if "drugs" in record:
        document.meta |= {"drugs": record["drugs"], "drug_of_mention": [mention["drug"] for mention in mentions]}
    else:
        document.meta[STEPS_UNKNOWN] = True
    return document


def _mention(mention: dict[str, Any], text: str) -> tuple[Medication, list[Entity]]:
    start, end = mention["name"]["start"], mention["name"]["end"]
    medication = Medication(
        Span(start, end, text[start:end]),
        steps=[Step(**step) for step in mention.get("steps", ())],
        **{key: mention[key] for key in ("status", "when", "action")},
    )
    attributes = []
    for label in (*ATTRIBUTE_LABELS, *DATE_LABELS):
        for span in mention.get(label, ()):
            role = span.get("role", "dose") if label in ("dose", "frequency") else None
            attributes.append(Entity(label, span["start"], span["end"], text[span["start"] : span["end"]], role=role))
    return medication, attributes
