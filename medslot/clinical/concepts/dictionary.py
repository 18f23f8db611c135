"""The coded mentions of a corpus, kept in the folder of a model trained on it."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from medslot.clinical.concepts.terminology import Term, Terminology
from medslot.document import Concept, Document
from medslot.errors import ModelError
from medslot.files import write_text

FILE = "concepts.json"
# PharmaCoNER's label for terms that its annotators could not place. Their codes are not to be indexed.
_DOUBTED = "UNCLEAR"

Entry = tuple[str, str, Concept, int]
"""A label, a mention, its concept, and how often the corpus has them together."""


class MentionDictionary(Terminology):
    """A terminology in which a mention leads to the concept that it was given most often."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = sorted(entries, key=lambda entry: (-entry[3], entry[1], entry[2].code, entry[0]))
        self.labels = frozenset(label for label, *_ in self.entries)
        super().__init__(Term(text, concept, rank) for rank, (_, text, concept, _) in enumerate(self.entries))

    @classmethod
    def from_documents(cls, documents: Iterable[Document]) -> "MentionDictionary":
        counts = Counter(
            (entity.label, " ".join(entity.text.split()), replace(entity.concept, corrected=None))
            for document in documents
            for entity in document.with_entities().entities
            if entity.concept and entity.concept.code and entity.label != _DOUBTED
        )
        return cls((*key, count) for key, count in counts.items())

    def save(self, folder: Path) -> None:
        """Write the dictionary into a model folder. An empty one leaves no file there."""
        if not self.entries:
            (folder / FILE).unlink(missing_ok=True)
            return
        plain = TypeAdapter(list[Entry]).dump_python(self.entries, mode="json", exclude_defaults=True)
        write_text(folder / FILE, json.dumps(plain, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "MentionDictionary":
        """Read a model folder's dictionary, which is empty if the folder has none."""
        path = folder / FILE
        if not path.is_file():
            return cls()
        try:
            return cls(TypeAdapter(list[Entry]).validate_json(path.read_bytes()))
        except ValidationError:
            raise ModelError(f"{path} is damaged. Copy the model folder again, or train it again.") from None
