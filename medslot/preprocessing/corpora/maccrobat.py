"""MACCROBAT: full case reports, of whose 41 span types the drugs and their modifiers become medication labels."""

import re
from collections import Counter
from pathlib import Path

from medslot.document import NAME, Document, Entity
from medslot.formats.annotations import Link, annotated, entity_at
from medslot.formats.brat import read_brat
from medslot.preprocessing.corpora.corpus import Corpus, stable_hash

_MODIFIERS = {"Dosage": "dose", "Administration": "route", "Frequency": "frequency", "Duration": "duration"}

_COUNT = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
_FREQUENCY = re.compile(
    rf"\b(?:once|twice|thrice|{_COUNT}\s+times|every|daily|weekly|monthly|nightly|per\s+(?:day|week)|a\s+day"
    r"|[bt]\.?i\.?d|q\.?i?\.?d|q\s?\d+)(?![a-z]{2})",
    re.IGNORECASE,
)
_AMOUNT = re.compile(rf"\d|\b{_COUNT}\b", re.IGNORECASE)
_COURSES = re.compile(rf"{_COUNT}\s+(?:cycle|course|round)s?", re.IGNORECASE)
_FORM = re.compile(r"(?:pill|tablet|capsule|ointment|cream|concentrate|suppositor(?:y|ie))s?", re.IGNORECASE)
_LEAD_WORD = re.compile(r"\b(?:for|over)\s$", re.IGNORECASE)


def read_maccrobat(folder: Path) -> Corpus:
    """Read the brat files. A report's id alone decides its split, so a part of the corpus splits as the whole does."""
    corpus = Corpus({"train": [], "dev": [], "test": []})
    for report in read_brat(folder):
        report.id = Path(report.id).name
        tenth = int(stable_hash(report.id), 16) % 10
        split = "test" if tenth < 2 else "dev" if tenth == 2 else "train"
        corpus.splits[split].append(_medications_only(report, corpus.warnings))
    return corpus


def _medications_only(report: Document, warnings: Counter[str]) -> Document:
    text = report.text
    names = {
        index: entity_at(text, NAME, entity.fragments or [(entity.start, entity.end)])
        for index, entity in enumerate(report.entities)
        if entity.label == "Medication"
    }
    links: list[Link] = []
    used = set(names)
    for relation in report.relations:
        modifier = report.entities[relation.head]
        if relation.label == "MODIFY" and relation.tail in names and modifier.label in _MODIFIERS:
            parts = _in_our_conventions(text, modifier)
            links += [(part.label, names[relation.tail], part) for part in parts]
            used.add(relation.head)
            warnings["dosages split into dose and frequency"] += len(parts) == 2
            warnings["spans dropped: a form, or a dosage with no amount"] += not parts
    for index, entity in enumerate(report.entities):
        if index not in used:
            reason = "modify no drug" if entity.label in _MODIFIERS else "types that are not about drugs"
            warnings[f"spans dropped: {reason}"] += 1
    return annotated(report.id, text, [*names.values(), *(tail for _, _, tail in links)], links)


def _in_our_conventions(text: str, entity: Entity) -> list[Entity]:
    label, start, end = _MODIFIERS[entity.label], entity.start, entity.end
    if label == "route" and _FORM.fullmatch(entity.text):
        return []
    if label == "duration" or _COURSES.fullmatch(entity.text):
        lead = _LEAD_WORD.search(text, max(0, start - 5), start)
        return [entity_at(text, "duration", [(lead.start() if lead else start, end)])]
    if label != "dose":
        return [entity_at(text, label, [(start, end)])]
    # A Dosage runs on into its frequency: "10 mg twice daily".
    cues = (cue for cue in _FREQUENCY.finditer(text, start, end) if not text.startswith(" dos", cue.end()))
    cut = next((cue.start() for cue in cues), end)
    dose = text[start:cut].rstrip().rstrip(",")
    parts = [entity_at(text, "dose", [(start, start + len(dose))])] if _AMOUNT.search(dose) else []
    return [*parts, entity_at(text, "frequency", [(cut, end)])] if cut < end else parts
