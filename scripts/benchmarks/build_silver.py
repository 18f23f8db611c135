"""Build a data folder for the paper's regime, from sentences that no person labelled.

Train and dev hold sentences of open notes, labelled by `rules`, and sentences written out from prescription rows.
"""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from zlib import crc32

import medslot
from medslot.document import NAME, Document, Entity, Relation
from medslot.errors import MedslotError
from medslot.files import check_output
from medslot.formats.jsonl import read_documents
from medslot.preprocessing.corpora.corpus import Corpus, write_corpus
from medslot.preprocessing.segments import Segmenter
from medslot.preprocessing.targets import slots_of
from medslot.preprocessing.tokens import regex_tokens

ONE_IN_DEV = 20
MAX_TOKENS = 100

OPENINGS = ["", "", "", "", "- ", "2. ", "Start ", "Continue ", "Resume ", "She takes ", "He was given ", "Now on "]
CLOSINGS = ["", "", ".", ".", ".", " as before.", ", which was tolerated well."]
JOINTS = [", ", " and ", "; "]
ORDERS = [
    *[(NAME, "dose", "route", "frequency", "duration")] * 5,
    (NAME, "route", "dose", "frequency", "duration"),
    ("route", NAME, "dose", "frequency", "duration"),
    ("dose", "route", NAME, "frequency", "duration"),
]
IN_WORDS = {
    "PO": ["by mouth", "orally", "p.o."],
    "IV": ["intravenously", "i.v."],
    "SC": ["subcutaneously", "subq"],
    "IM": ["intramuscularly"],
    "IH": ["inhaled"],
    "TP": ["topically"],
    "PR": ["per rectum"],
    "SL": ["sublingually"],
    "DAILY": ["once a day", "once daily"],
    "BID": ["twice a day", "twice daily", "b.i.d."],
    "TID": ["three times a day", "t.i.d."],
    "QID": ["four times a day", "q.i.d."],
    "HS": ["at bedtime", "nightly"],
    "QAM": ["every morning"],
    "QPM": ["every evening"],
    "PRN": ["as needed", "p.r.n."],
    **{f"Q{hours}H": [f"every {hours} hours"] for hours in (2, 3, 4, 6, 8, 12, 24)},
}

Keyed = tuple[str, Document]
"""A sentence, with what decides its split: the id of its note, or its first drug."""


def note_sentences(notes: Sequence[Document], rng: random.Random) -> list[Keyed]:
    """Return the sentences in which `rules` finds a drug, and as many in which it finds nothing."""
    segmenter = Segmenter(regex_tokens, MAX_TOKENS)
    with_drug, without = [], []
    for note in medslot.load("rules").pipe(notes):
        for number, segment in enumerate(segmenter.split_labelled(note)):
            gold = segment.gold
            entities = [replace(entity, score=None) for entity in gold.entities]
            sentence = Document(f"{note.id}#{number}", segment.text, entities, gold.relations, gold.slots)
            if any(entity.label == NAME for entity in entities):
                with_drug.append((note.id, sentence))
            elif not entities:
                without.append((note.id, sentence))
    return with_drug + rng.sample(without, min(len(without), len(with_drug)))


def written_sentences(rows: Sequence[Document], rng: random.Random) -> Iterator[Keyed]:
    """Write sentences without end. Drugs are drawn evenly, as a few of them fill most rows."""
    by_drug: dict[str, list[dict[str, str]]] = {}
    for row in rows:
        values = {slot.label: slot.value for slot in row.slots}
        by_drug.setdefault(values[NAME].lower(), []).append(values)
    sides = {side: [drug for drug in by_drug if is_dev(drug) == side] for side in (False, True)}
    for number in count(1):
        first = rng.choice(sides[False] + sides[True])
        drugs = [first, *rng.choices(sides[is_dev(first)], k=rng.choice([0, 0, 0, 1, 2]))]
        yield first, write_sentence(f"written-{number}", [rng.choice(by_drug[drug]) for drug in drugs], rng)


def write_sentence(key: str, rows: Sequence[dict[str, str]], rng: random.Random) -> Document:
    text, joint = rng.choice(OPENINGS), rng.choice(JOINTS)
    entities: list[Entity] = []
    relations = []
    for number, row in enumerate(rows):
        labels = [label for label in rng.choice(ORDERS) if label in row and (label == NAME or rng.random() < 0.85)]
        head = len(entities) + labels.index(NAME)
        for position, label in enumerate(labels):
            text += " " if position else joint if number else ""
            value = wording(label, row[label], rng)
            relations += [] if label == NAME else [Relation(label, head, len(entities))]
            entities.append(Entity(label, len(text), len(text) + len(value), value))
            text += value
    return Document(key, text + rng.choice(CLOSINGS), entities, relations, slots_of(entities, relations))


def wording(label: str, value: str, rng: random.Random) -> str:
    """Write a table's value as a note might."""
    if label == "duration":
        return f"{rng.choice(['for', 'x'])} {value.lower()}"
    if label in ("route", "frequency"):
        value = " ".join(rng.choice([code, *IN_WORDS.get(code.upper(), ())]) for code in value.split(":"))
    return rng.choice([value, value.lower()])


def is_dev(key: str) -> bool:
    return crc32(key.encode()) % ONE_IN_DEV == 0


def build(notes: Sequence[Document], rows: Sequence[Document], test: Sequence[Document], size: int) -> Corpus:
    """Add written sentences to those of the notes until train has `size` distinct ones."""
    rng = random.Random(0)
    corpus = Corpus({"train": [], "dev": [], "test": list(test)})
    seen = set()
    from_notes = note_sentences(notes, rng)
    # A few rows give only so many distinct sentences, so the writing has an end.
    for number, (key, sentence) in enumerate(chain(from_notes, islice(written_sentences(rows, rng), 10 * size))):
        if number >= len(from_notes) and len(corpus.splits["train"]) >= size:
            break
        if sentence.text not in seen:
            seen.add(sentence.text)
            split = "dev" if is_dev(key) else "train"
            corpus.splits[split].append(sentence)
            corpus.warnings[f"{split}, {'from notes' if number < len(from_notes) else 'written from rows'}"] += 1
    return corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=Path, nargs="+", required=True, help="data folders with unpaired_text.jsonl")
    parser.add_argument("--rows", type=Path, nargs="+", required=True, help="data folders with unpaired_slots.jsonl")
    parser.add_argument("--test", type=Path, required=True, help="a document file of labelled notes")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=20_000, help="how many to train on")
    parser.add_argument("--force", action="store_true", help="replace the data files that are in --out")
    options = parser.parse_args()
    check_output(options.out, [*options.notes, *options.rows, options.test], force=options.force)
    notes = [note for folder in options.notes for note in read_documents(folder / "unpaired_text.jsonl")]
    rows = [row for folder in options.rows for row in read_documents(folder / "unpaired_slots.jsonl")]
    corpus = build(notes, rows, list(read_documents(options.test)), options.sentences)
    write_corpus(corpus, options.out)
    print("\n".join(f"{name}: {number:,}" for name, number in sorted(corpus.warnings.items())))


if __name__ == "__main__":
    try:
        main()
    except MedslotError as error:
        sys.exit(f"error: {error}")
