"""PHEE: case-report sentences whose drug events become the six slots and adverse events."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from medslot.document import NAME, Document, Entity
from medslot.formats.annotations import Link, annotated
from medslot.preprocessing.corpora.corpus import Corpus
from medslot.preprocessing.corpora.sources import expecting, find, json_records
from medslot.preprocessing.targets import slots_of

_LABELS = {
    "Drug": NAME,
    "Dosage": "dose",
    "Route": "route",
    "Freq": "frequency",
    "Duration": "duration",
    "Disorder": "reason",
}
_EDGES = " .,;:"


def read_phee(folder: Path) -> Corpus:
    """Read train.json, dev.json and test.json."""
    corpus = Corpus()
    for split in ("train", "dev", "test"):
        documents = corpus.splits[split] = []
        for place, record in json_records(find(folder, f"{split}.json")):
            with expecting("PHEE", place):
                documents.append(_document(record, corpus.warnings))
    return corpus


def _document(record: dict[str, Any], warnings: Counter[str]) -> Document:
    text = record["context"]
    entities: list[Entity] = []
    links: list[Link] = []
    for event in (event for annotation in record["annotations"] for event in annotation["events"]):
        found = [e for label, argument in _arguments(event) for e in _entities(text, label, argument, warnings)]
        names = [entity for entity in found if entity.label == NAME]
        # An event does not say which of its drugs an argument belongs to, so it goes to each.
        links += [(entity.label, name, entity) for name in names for entity in found if entity.label != NAME]
        entities += found
    document = annotated(str(record["id"]), text, entities, links)
    warnings["spans dropped: duplicates"] += len(entities) - len(document.entities)
    document.slots = slots_of(document.entities, document.relations)
    return document


def _arguments(event: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    treatment = event.get("Treatment", {})
    yield from ((label, treatment[key]) for key, label in _LABELS.items() if key in treatment)
    yield from ((NAME, part["Drug"]) for part in treatment.get("Combination", ()) if "Drug" in part)
    if event["event_type"] == "Adverse_event" and "Effect" in event:
        yield "adverse_event", event["Effect"]


def _entities(text: str, label: str, argument: dict[str, Any], warnings: Counter[str]) -> Iterator[Entity]:
    for values, starts in zip(argument["text"], argument["start"], strict=True):
        for value, start in zip(values, starts, strict=True):
            if start < 0 or text[start : start + len(value)] != value:
                warnings["spans dropped: offsets miss their text"] += 1
            elif trimmed := value.strip(_EDGES):
                first = start + len(value) - len(value.lstrip(_EDGES))
                yield Entity(label, first, first + len(trimmed), trimmed)
            else:
                warnings["spans dropped: only punctuation"] += 1
