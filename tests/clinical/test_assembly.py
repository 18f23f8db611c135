"""From a model's mentions to a document."""

import pytest

from medslot.clinical.assembly import Mention, assemble
from medslot.document import Document, Entity


@pytest.mark.parametrize(
    ("text", "dose", "names", "amounts"),
    [
        ("3 mL of bupivacaine with epinephrine", "3 mL", ["bupivacaine", "epinephrine"], [[3], []]),
        ("3 mL of Marcaine (bupivacaine)", "3 mL", ["Marcaine", "bupivacaine"], [[3], [3]]),
        ("5 mg each of ramipril and bisoprolol", "5 mg", ["ramipril", "bisoprolol"], [[5], [5]]),
    ],
)
def test_a_mixtures_volume_is_no_amount_of_its_other_drugs(text, dose, names, amounts):
    def entity(label, words, role=None):
        return Entity(label, text.index(words), text.index(words) + len(words), words, role=role)

    text += " daily"
    attributes = [(entity("dose", dose, "dose"), 1.0), (entity("frequency", "daily", "dose"), 1.0)]
    mentions = [Mention(entity("name", name), attributes, "active", "during", None, 1.0, True, True) for name in names]
    found = assemble(Document("note", text), mentions).medications
    assert [[step.dose_low for step in drug.steps if step.dose_low] for drug in found] == amounts
    assert all(drug.steps[0].as_needed for drug in found)
