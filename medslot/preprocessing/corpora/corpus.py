"""A corpus on its way to a data folder, and the ways to split one."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path

from medslot.document import ATTRIBUTE_LABELS, Document
from medslot.errors import ConfigError, suggest
from medslot.formats.annotations import annotated, labels_in, medications_of, name_first
from medslot.formats.jsonl import write_documents
from medslot.preprocessing.segments import Segmenter
from medslot.preprocessing.tokens import regex_tokens

Splits = dict[str, list[Document]]

SPLITS = ("train", "dev", "test")
UNPAIRED = ("unpaired_text", "unpaired_slots", "pairs", "background_text")
DATA_FILES = (*SPLITS, "test_unseen", *UNPAIRED)


@dataclass(slots=True)
class Corpus:
    """Documents by the file they go to, how often each thing was dropped or mended, and what each step left."""

    splits: Splits = field(default_factory=dict)
    warnings: Counter[str] = field(default_factory=Counter)
    steps: dict[str, int] = field(default_factory=dict)


def write_corpus(corpus: Corpus, out: Path) -> None:
    """Write a data folder. Data files of an earlier corpus go, or training would mix the two."""
    for name, documents in corpus.splits.items():
        write_documents(out / f"{name}.jsonl", documents)
    for name in set(DATA_FILES).difference(corpus.splits):
        (out / f"{name}.jsonl").unlink(missing_ok=True)


def stable_hash(key: str) -> str:
    """Return hexadecimal digits to order or split by, the same on any machine."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def split_by_share(
    documents: Sequence[Document],
    shares: Mapping[str, float],
    rest: str = "train",
    group: Callable[[Document], str] = attrgetter("text"),
) -> Splits:
    """Deal documents out in the order of a hash. A group, by default a text, stays whole."""
    groups = sorted(set(map(group, documents)), key=stable_hash)
    homes: dict[str, str] = {}
    for name, share in shares.items():
        count = int(share * len(groups) + 0.5)
        # However small the corpus, something is left for the rest.
        homes |= dict.fromkeys(groups[len(homes) : min(len(homes) + count, len(groups) - 1)], name)
    splits: Splits = {name: [] for name in (rest, *shares)}
    for document in documents:
        splits[homes.get(group(document), rest)].append(document)
    return splits


def complete_splits(
    found: Mapping[str | None, list[Document]], group: Callable[[Document], str] = attrgetter("text")
) -> Splits:
    """Keep the splits that a corpus names. A tenth of train makes up a missing dev; with none named, test too."""
    shares = {} if "dev" in found else {"dev": 0.1} if any(found) else {"dev": 0.1, "test": 0.1}
    splits = split_by_share([*found.get("train", []), *found.get(None, [])], shares, group=group)
    return {name: splits.get(name, found.get(name, [])) for name in SPLITS}


def keep_labels(train: Sequence[Document], dev: Sequence[Document], fraction: float) -> Splits:
    """Keep the labels of evenly spaced documents: at 0.1, of every tenth one of train and of dev.

    The other training documents become unpaired data.
    """
    if not 0 < fraction <= 1:
        raise ConfigError(f"The labelled share is {fraction}. Give a fraction above 0 and up to 1, such as 0.1.")

    def kept(index: int) -> bool:
        return round(index * fraction, 9) // 1 > round((index - 1) * fraction, 9) // 1

    return {
        "train": [document for index, document in enumerate(train) if kept(index)],
        "dev": [document for index, document in enumerate(dev) if kept(index)],
        **unpair([document for index, document in enumerate(train) if not kept(index)]),
    }


def unpair(documents: Sequence[Document]) -> Splits:
    """Alternate documents give only their text and the rest only their slots, so that no pair can be rebuilt."""
    return {
        "unpaired_text": [Document(document.id, document.text) for document in documents[::2]],
        "unpaired_slots": [slots for document in documents[1::2] for slots in _slot_sets(document)],
    }


def rename_labels(splits: Splits, names: Mapping[str, str]) -> Splits:
    """Give entities and slots other labels. Relations between a drug and an attribute then take the usual form."""
    known = labels_in(document for documents in splits.values() for document in documents)
    for label in names:
        if label not in known:
            raise ConfigError(f"The corpus has no label '{label}' to rename. {suggest(label, known)}")
    return {name: [_renamed(document, names) for document in documents] for name, documents in splits.items()}


def _renamed(document: Document, names: Mapping[str, str]) -> Document:
    entities = [replace(entity, label=names.get(entity.label, entity.label)) for entity in document.entities]
    links = [name_first((link.label, entities[link.head], entities[link.tail])) for link in document.relations]
    result = annotated(document.id, document.text, entities, links)
    result.slots = [replace(slot, label=names.get(slot.label, slot.label)) for slot in document.slots]
    result.meta = document.meta
    if any(record.status for record in document.medications):
        linked = {record.name: record for record in medications_of(result, {})}
        result.medications = [
            replace(record, **{label: getattr(linked[record.name], label) for label in ATTRIBUTE_LABELS})
            for record in document.medications
            if record.name in linked
        ]
    return result


def _slot_sets(document: Document) -> Iterator[Document]:
    """A model writes a sentence at a time, so a note gives one set of slots for each sentence that has any."""
    if document.slots:
        yield Document(document.id, slots=document.slots)
        return
    sentences = Segmenter(regex_tokens, max_tokens=len(document.text)).split_labelled(document)
    for number, sentence in enumerate(sentences, start=1):
        if sentence.gold.slots:
            yield Document(f"{document.id}#{number}", slots=sentence.gold.slots)
