"""Labelled sentences written out from prescription rows, as a note might put them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from medslot.document import NAME, Document, Entity, Relation
from medslot.preprocessing.targets import slots_of

_OPENINGS = ["", "", "", "", "- ", "2. ", "Start ", "Continue ", "Resume ", "She takes ", "He was given ", "Now on "]
_CLOSINGS = ["", "", ".", ".", ".", " as before.", ", which was tolerated well."]
_JOINTS = [", ", " and ", "; "]
_ORDERS = [
    *[(NAME, "dose", "route", "frequency", "duration")] * 5,
    (NAME, "route", "dose", "frequency", "duration"),
    ("route", NAME, "dose", "frequency", "duration"),
    ("dose", "route", NAME, "frequency", "duration"),
]
_IN_WORDS = {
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


def written_sentences(rows: Iterable[Document], rng: random.Random) -> Iterator[Document]:
    """Write sentences without end, if there is a row. Drugs are drawn evenly, as a few of them fill most rows."""
    by_drug: dict[str, list[dict[str, str]]] = {}
    for row in rows:
        values = {slot.label: slot.value for slot in row.slots}
        by_drug.setdefault(values[NAME].lower(), []).append(values)
    drugs = list(by_drug.values())
    for number in count(1) if drugs else ():
        drawn = rng.choices(drugs, k=rng.choice([1, 1, 1, 2, 3]))
        yield _write_sentence(f"written-{number}", list(map(rng.choice, drawn)), rng)


def _write_sentence(key: str, rows: Sequence[dict[str, str]], rng: random.Random) -> Document:
    text, joint = rng.choice(_OPENINGS), rng.choice(_JOINTS)
    entities: list[Entity] = []
    relations = []
    for number, row in enumerate(rows):
        labels = [label for label in rng.choice(_ORDERS) if label in row and (label == NAME or rng.random() < 0.85)]
        head = len(entities) + labels.index(NAME)
        for position, label in enumerate(labels):
            text += " " if position else joint if number else ""
            value = _wording(label, row[label], rng)
            relations += [] if label == NAME else [Relation(label, head, len(entities))]
            entities.append(Entity(label, len(text), len(text) + len(value), value))
            text += value
    return Document(key, text + rng.choice(_CLOSINGS), entities, relations, slots_of(entities, relations))


def _wording(label: str, value: str, rng: random.Random) -> str:
    """Write a table's value as a note might."""
    if label == "duration":
        return f"{rng.choice(['for', 'x'])} {value.lower()}"
    if label in ("route", "frequency"):
        value = " ".join(rng.choice([code, *_IN_WORDS.get(code.upper(), ())]) for code in value.split(":"))
    return rng.choice([value, value.lower()])
