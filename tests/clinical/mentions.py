"""Notes whose mentions are already judged, so that what follows from them is tested apart from any model."""

from medslot.directions import read_direction
from medslot.document import ACTIONS, STATUSES, Document, Medication, Span


def note(*mentions, key="n", patient=None, date=None):
    """Each mention is a line such as "plan increase: Lasix, 40 mg daily": when, any status and action, drug, sig."""
    document = Document(key, patient=patient, date=date)
    for line in mentions:
        judgements, _, words = line.partition(": ")
        name, _, sig = words.partition(", ")
        when, *others = judgements.split()
        start = len(document.text) + len(judgements) + 2
        document.text += line + "\n"
        mention = Medication(Span(start, start + len(name), name), steps=read_direction(sig, name), when=when)
        mention.status = next((word for word in others if word in STATUSES), "active")
        mention.action = next((word for word in others if word in ACTIONS), None)
        document.medications.append(mention)
    return document
