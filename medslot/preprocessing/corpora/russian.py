"""Two corpora of Russian drug reviews: RDRS, which has relations, and RuDReC, which has concepts."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from medslot.document import Concept, Document, Entity
from medslot.formats.annotations import annotated, entity_at
from medslot.preprocessing.corpora.corpus import Corpus, complete_splits
from medslot.preprocessing.corpora.sources import expecting, find, json_records, split_named_by

_UMLS_IDS = re.compile(r"C\d{7}(?:\W+C\d{7})*")


def read_rdrs(path: Path) -> Corpus:
    """Read a JSON file of reviews, or those of one folder: the open sample, or the first fold of the full corpus."""
    files = [path] if path.is_file() else sorted(find(path, "*.json").parent.glob("*.json"))
    warnings: Counter[str] = Counter()
    found: dict[str | None, list[Document]] = defaultdict(list)
    seen = set()
    for file in files:
        split = split_named_by(file, file.parent) if len(files) > 1 else None
        for place, record in json_records(file):
            with expecting("RDRS", place):
                review = _review(record, warnings)
            if review.id in seen:
                warnings["reviews dropped: second copies"] += 1
            else:
                seen.add(review.id)
                found[split].append(review)
    return Corpus(complete_splits(found), warnings)


def read_rudrec(path: Path) -> Corpus:
    """Read the annotated sentences. Those of one review stay in one split."""
    warnings: Counter[str] = Counter()
    numbers: Counter[str] = Counter()
    sentences = []
    for place, record in json_records(path if path.is_file() else find(path, "rudrec*.json")):
        with expecting("RuDReC", place):
            review = Path(record["file_name"]).stem
            numbers[review] += 1
            sentences.append(_sentence(f"{review}#{numbers[review]}", record, warnings))
            sentences[-1].meta["group"] = review
    return Corpus(complete_splits({None: sentences}, group=lambda sentence: sentence.meta["group"]), warnings)


def _review(record: dict[str, Any], warnings: Counter[str]) -> Document:
    text = record["text"]
    mentions = [_mention(text, mention) for mention in record["entities"].values()]
    related = [relation for relation in record["relations"] if relation["relation_class"]]
    pairs = [(_mention(text, link["first_entity"]), _mention(text, link["second_entity"])) for link in related]
    links = [(f"{head.label}-{tail.label}", head, tail) for head, tail in pairs if head and tail]
    entities = [*filter(None, mentions), *(entity for link in links for entity in link[1:])]
    document = annotated(str(record["text_id"]), text, entities, links)
    warnings["spans dropped: offsets miss their text"] += mentions.count(None)
    warnings["spans dropped: duplicates"] += len(mentions) - mentions.count(None) - len(set(mentions) - {None})
    warnings["pairs marked as unrelated, which need no entry"] += len(record["relations"]) - len(related)
    warnings["relations dropped: duplicates, or of no span"] += len(related) - len(document.relations)
    return document


def _mention(text: str, mention: dict[str, Any]) -> Entity | None:
    label = mention.get("MedType") or mention.get("DisType") or mention["MedEntityType"]
    return _checked(text, label, [(span["begin"], span["end"]) for span in mention["spans"]], mention["text"])


def _sentence(key: str, record: dict[str, Any], warnings: Counter[str]) -> Document:
    text = record["text"]
    entities = []
    for mention in record["entities"]:
        # An absent code or name is NaN.
        code, name = (v if isinstance(v, str) else None for v in map(mention.get, ("concept_id", "concept_name")))
        concept = Concept("UMLS", code.strip(), name) if code and _UMLS_IDS.fullmatch(code.strip()) else None
        warnings['concepts dropped: not a UMLS id, such as "None" or "?"'] += bool(code and not concept)
        pieces = [(mention["start"], mention["end"])]
        entities.append(_checked(text, mention["entity_type"], pieces, mention["entity_text"], concept))
    document = annotated(key, text, filter(None, entities))
    warnings["spans dropped: offsets miss their text"] += entities.count(None)
    warnings["spans dropped: duplicates"] += len(entities) - entities.count(None) - len(document.entities)
    return document


def _checked(
    text: str, label: str, pieces: list[tuple[int, int]], quoted: str, concept: Concept | None = None
) -> Entity | None:
    inside = all(0 <= start < end <= len(text) for start, end in pieces)
    held = "".join(text[start:end] for start, end in pieces)
    return (
        entity_at(text, label, pieces, concept) if inside and "".join(held.split()) == "".join(quoted.split()) else None
    )
