"""ExECT: clinic letters with their current anti-seizure prescriptions. It is only ever scored."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from medslot.document import Document
from medslot.formats.brat import annotation_files
from medslot.formats.plain import read_lines, read_note
from medslot.languages.drugs import identify
from medslot.preprocessing.corpora.corpus import Corpus
from medslot.preprocessing.corpora.sources import expecting

PRESCRIPTIONS = "prescriptions"
"""A key of a letter's `meta`: each distinct `drug`, with `dose_mg` and `per_day`, which are None if it is as needed."""


def read_exect(folder: Path) -> Corpus:
    """The letters' spelling was corrected after they were labelled, so we take the values and no offsets."""
    corpus = Corpus({"test": []})
    for file in annotation_files(folder).values():
        with expecting("ExECT", str(file)):
            marked = [_prescription(values) for values in _prescription_values(file)]
        found = [entry for index, entry in enumerate(marked) if entry and entry not in marked[:index]]
        corpus.warnings["prescriptions kept"] += len(found)
        corpus.warnings["prescriptions dropped: repeated, or with no dose or known drug"] += len(marked) - len(found)
        text = read_note(file.with_suffix(".txt"))
        corpus.splits["test"].append(Document(file.stem, text, meta={PRESCRIPTIONS: found}))
    return corpus


def _prescription_values(file: Path) -> list[dict[str, str]]:
    marks: list[str] = []
    values: dict[str, dict[str, str]] = defaultdict(dict)
    for _, line in read_lines(file):
        match line.split():
            case [mark, "Prescription", *_]:
                marks.append(mark)
            case [attribute, key, mark, value, *_] if attribute.startswith("A"):
                values[mark][key] = value
    return [values[mark] for mark in marks]


def _prescription(values: dict[str, str]) -> dict[str, Any] | None:
    names = (values.get(key, "").replace("_", " ") for key in ("CUIPhrase", "DrugName"))
    drug = next((concept.name for concept in map(identify, names) if concept), None)
    if drug and values.get("Frequency") == "As_Required":
        return {"drug": drug, "dose_mg": None, "per_day": None}
    if drug and "DrugDose" in values:
        milligrams = float(values["DrugDose"]) * (1000 if values.get("DoseUnit") == "g" else 1)
        return {"drug": drug, "dose_mg": milligrams, "per_day": float(values.get("Frequency", 1))}
    return None
