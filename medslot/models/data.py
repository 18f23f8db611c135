"""What a model may learn from: a data folder, less its test file."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from pathlib import Path

from medslot.document import MEDICATION_LABELS, Document
from medslot.errors import ConfigError, FormatError, suggest
from medslot.formats.annotations import labels_in
from medslot.formats.jsonl import format_document, read_documents
from medslot.preprocessing.corpora.corpus import UNPAIRED, split_by_share
from medslot.preprocessing.segments import renumbered


@dataclass(slots=True)
class TrainingData:
    """Labelled documents, documents with only text, and documents with only slots."""

    train: list[Document] = field(default_factory=list)
    dev: list[Document] = field(default_factory=list)
    unpaired_text: list[Document] = field(default_factory=list)
    unpaired_slots: list[Document] = field(default_factory=list)
    pairs: list[Document] = field(default_factory=list)
    """Loose pairs of a line and a prescription row, whose slots are incomplete."""
    background_text: list[Document] = field(default_factory=list)
    """Text that is unlike the examples, such as sentences with no drug. Only pretraining learns from it."""

    def parts(self) -> dict[str, list[Document]]:
        """Return each list by the name of its file."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def digest(self) -> str:
        """Return a hash of all the documents, by which a run knows the data that it started on."""
        digest = sha256()
        for name, documents in self.parts().items():
            # Stored studies hold digests of the other parts alone.
            digest.update(name.encode() if documents or name != "background_text" else b"")
            for document in documents:
                digest.update(format_document(document).encode(errors="replace"))
        return digest.hexdigest()

    def with_dev_in_train(self, share: float) -> "TrainingData":
        """Move a share of the dev documents to `train`."""
        parts = split_by_share(self.dev, {"train": share}, rest="dev")
        return replace(self, train=self.train + parts["train"], dev=parts["dev"])

    def labels(self) -> list[str]:
        """List the labels of `train`: medication labels in their usual order, then the rest."""
        found = labels_in(self.train)
        return [label for label in MEDICATION_LABELS if label in found] + sorted(found.difference(MEDICATION_LABELS))


def read_training_data(
    folder: Path, unpaired: Path | None = None, labels: Collection[str] | None = None
) -> TrainingData:
    """Read a data folder, with the unpaired files of another if given, keeping only `labels` if given."""
    for path in filter(None, (folder, unpaired)):
        if not path.is_dir():
            raise FormatError(f"{path}: no such folder. Give a data folder, as written by 'medslot prepare'.")

    def read(source: Path, name: str) -> list[Document]:
        path = source / f"{name}.jsonl"
        return list(read_documents(path)) if path.exists() else []

    text, slots, pairs, background = (read(unpaired or folder, name) for name in UNPAIRED)
    if unpaired and not (text or slots or pairs):
        raise FormatError(f"{unpaired} has no unpaired_text.jsonl or unpaired_slots.jsonl. Check unpaired=.")
    background += read(folder, "background_text") if unpaired and not unpaired.samefile(folder) else []
    data = TrainingData(read(folder, "train"), read(folder, "dev"), text, slots, pairs, background)
    return _with_only(labels, data, folder) if labels else data


def _with_only(labels: Collection[str], data: TrainingData, folder: Path) -> TrainingData:
    """A misspelt label would silently go unlearnt. One list of medication labels may serve corpora that lack some."""
    known = labels_in(data.train + data.dev)
    if known and (unknown := sorted(set(labels).difference(known, MEDICATION_LABELS))):
        raise ConfigError(f"labels: the data in {folder} has no label '{unknown[0]}'. {suggest(unknown[0], known)}")
    return TrainingData(*([only_labels(document, labels) for document in part] for part in data.parts().values()))


def only_labels(document: Document, labels: Collection[str]) -> Document:
    """Return the document's entities, relations and slots of the given labels."""
    document = document.with_entities()
    kept = [index for index, entity in enumerate(document.entities) if entity.label in labels]
    relations = renumbered(document.relations, {old: new for new, old in enumerate(kept)})
    entities = [document.entities[index] for index in kept]
    slots = [slot for slot in document.slots if slot.label in labels]
    return replace(document, entities=entities, relations=relations, slots=slots, medications=[])
