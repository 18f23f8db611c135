"""Invented patients, written as marked-up notes by date."""

from dataclasses import replace

from medslot.clinical.eras import patient_eras
from medslot.clinical.observations import observe
from medslot.clinical.regimens import read_medications
from medslot.languages.drugs import identify
from medslot.preprocessing.corpora.markup import parse_markup


def note(key, date, marked, patient="p"):
    """Return a note with its records. Dates of use are written in ISO form."""
    document = parse_markup(marked, key)
    by_start = {medication.name.start: medication for medication in document.medications}
    for relation in document.relations:
        if relation.label.endswith("_date"):
            name, day = document.entities[relation.head], document.entities[relation.tail]
            setattr(by_start[name.start], relation.label, day.text)
    for medication in document.medications:
        medication.concept = identify(medication.name.text)
    for medication, steps in zip(document.medications, read_medications(document.medications, document.text)):  # noqa: B905
        medication.steps = steps
    return replace(document, patient=patient, date=date)


def notes_of(*dated, patient="p"):
    """Each argument is a day of 2024, as MM-DD, and then a note."""
    return [note(f"{patient}{n}", f"2024-{text[:5]}", text[6:], patient) for n, text in enumerate(dated, start=1)]


def eras_from(notes):
    observations = [seen for document in notes for seen in observe(document, document.date)]
    return patient_eras(notes[0].patient, observations, max(document.date for document in notes))


def eras(*dated):
    return eras_from(notes_of(*dated))


def told(*dated):
    """Return each era in short: its dates, its daily dose, and why it starts and ends."""
    rows = ((e.start_date, e.end_date, e.daily_dose_high, e.start_reason, e.end_reason) for e in eras(*dated))
    return [tuple(value.removeprefix("2024-") if isinstance(value, str) else value for value in row) for row in rows]
