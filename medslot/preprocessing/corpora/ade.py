"""The ADE corpus in SpERT's JSON: sentences with drugs, effects and the relations between them."""

from collections import Counter
from itertools import accumulate
from pathlib import Path
from typing import Any

from medslot.document import Document
from medslot.formats.annotations import annotated, entity_at
from medslot.preprocessing.corpora.corpus import Corpus, complete_splits
from medslot.preprocessing.corpora.sources import expecting, find, json_records


def read_ade(folder: Path) -> Corpus:
    """Read the first fold. It has no dev file, so a tenth of its training file becomes one."""
    warnings: Counter[str] = Counter()
    found: dict[str | None, list[Document]] = {}
    for split in ("train", "test"):
        documents = found[split] = []
        for place, record in json_records(find(folder, f"*{split}.json")):
            with expecting("the ADE corpus", place):
                documents.append(_document(f"{split}-{len(documents) + 1}", record, warnings))
    return Corpus(complete_splits(found), warnings)


def _document(key: str, record: dict[str, Any], warnings: Counter[str]) -> Document:
    text = " ".join(record["tokens"])
    starts = [0, *accumulate(len(token) + 1 for token in record["tokens"])]
    entities = {
        index: entity_at(text, span["type"], [(starts[span["start"]], starts[span["end"]] - 1)])
        for index, span in enumerate(record["entities"])
        if 0 <= span["start"] < span["end"] < len(starts)
    }
    links = [
        (link["type"], entities[link["head"]], entities[link["tail"]])
        for link in record["relations"]
        if link["head"] in entities and link["tail"] in entities
    ]
    document = annotated(key, text, entities.values(), links)
    warnings["spans dropped: offsets outside the sentence"] += len(record["entities"]) - len(entities)
    warnings["spans dropped: duplicates"] += len(entities) - len(document.entities)
    warnings["relations dropped: duplicates, or of no span"] += len(record["relations"]) - len(document.relations)
    return document
