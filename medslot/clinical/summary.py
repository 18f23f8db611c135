"""A note's reconciled drugs as medications: one for each, with its last status, and the allergies apart."""

from dataclasses import replace

from medslot.clinical.reconciliation import Entry, reconcile
from medslot.document import Document, Medication

_DOSING = ("dose", "route", "frequency", "duration")


def summarize(document: Document) -> Document:
    """Return the document with its medication list as its `medications`. Entities and relations stay as they are."""
    taken, allergies = [], []
    for entry in reconcile(document, classes=True):
        allergic = tuple(mention for mention in entry.mentions if mention.status == "allergy")
        others = tuple(mention for mention in entry.mentions if mention.status != "allergy")
        if allergic:
            allergies.append(_view(replace(entry, mentions=allergic, before=None, after=None, deciding=allergic[0])))
        if others:
            deciding = others[-1] if entry.change == "allergy" else entry.deciding
            taken.append(_view(replace(entry, mentions=others, deciding=deciding)))
    return replace(document, medications=taken + allergies)


def _view(entry: Entry) -> Medication:
    regimen, deciding = entry.after or entry.before, entry.deciding
    shown = [m for m in regimen.mentions if m.dose] or regimen.mentions[:1] if regimen else [deciding]
    spans = {label: list(dict.fromkeys(span for m in shown for span in getattr(m, label))) for label in _DOSING}
    return replace(
        deciding,
        name=min(shown, key=lambda mention: (mention.same_as is not None, len(mention.name.text))).name,
        status="stopped" if entry.is_left_off and deciding.status != "allergy" else deciding.status,
        steps=list(regimen.steps) if regimen else deciding.steps,
        concept=shown[0].concept or entry.concept,
        reason=entry.reason,
        adverse_event=entry.adverse_event,
        start_date=entry.start_date,
        end_date=entry.end_date,
        same_as=None,
        **spans,  # type: ignore[arg-type]
    )
