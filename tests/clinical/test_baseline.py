"""The spans are given. Their links, and each drug's status, time and action, are for the baseline to find."""

import pytest

from medslot.clinical.records import build_records
from medslot.document import ACTIONS, STATUSES, WHENS, Entity
from medslot.languages.cues import heading_spellings
from medslot.languages.lexicon import read_data
from medslot.languages.phrases import spellings, tokenize
from tests.clinical.markup import parse

JUDGED = [
    "She takes [aspirin|active current].",
    "[Ketorolac|active during] was given.",
    "Stop [ramipril|stopped plan] and start [losartan|active plan start].",
    "[Ramipril|stopped past] was stopped and [losartan|active current start] started.",
    "We will increase her [sertraline|active plan increase].",
    "Do not stop [clopidogrel|active current].",
    "He doesn’t take [aspirin|not_taken current].",
    "Denies [ibuprofen|not_taken current], [naproxen|not_taken current] or [aspirin|not_taken current].",
    "Refused [senna|not_taken current], but takes [lactulose|active current].",
    "No fever, takes [atenolol|active current].",
    "Consider adding [ezetimibe|possible plan start].",
    "On [digoxin|active current], [senna|active current] and [warfarin|held current] (on hold).",
    "[Metoprolol|active current], hold if dizzy.",
    "Allergic to latex, peanuts and [penicillin|allergy current].",
    "Denies smoking, allergic to [codeine|allergy current].",
    "No known allergies except [codeine|allergy current].",
    "Allergies: no known drug allergies, other than [codeine|allergy current].",
    "Denies any allergies except [codeine|allergy current].",
    "Medications: no [aspirin|not_taken current]",
    "Allergies: [sulfa|allergy current] Meds: [senna|active current]",
    "Allergies: none\n[Ramipril|active current]",
    "ALLERGIES\n\n[Sulfa|allergy current]\n\n[Codeine|allergy current]\n\nMEDICATIONS\n\n[Senna|active current]",
    "Allergies:\r\n[Sulfa|allergy current]\r\nReaction: rash\r\n[Iodine|allergy current]\r\n\r\n[Senna|active current]",
    "HOSPITAL COURSE: Quiet.\n\n[Heparin|active during].\n\nMEDICATIONS ON DISCHARGE:\n1. [Aspirin|active plan]",
    "Previous medications: [Paxil|stopped past]",
]
NO_RECORD = [
    "She is not allergic to [penicillin].",
    "Denies any allergy to [sulfa] or [codeine].",
    "No known [penicillin] allergy.",
    "No history of allergic reaction to [contrast].",
    "[Penicillin] allergy was ruled out.",
    "[Penicillin] allergy: no",
    "Allergies: denies [penicillin]",
    "Her mother takes [insulin].",
    "FAMILY HISTORY: diabetes, [insulin].",
]
LINKED = [
    "[aspirin] [81 mg|do] [daily|f] [lisinopril] [10 mg|do] [daily|f]",
    "Keep [atenolol] [25 mg|do] and begin [5 mg|do 1] of [amlodipine] [at night|f].",
    "Gave [4 mg|do 1] [IV|mo 1] [morphine], [8 mg|do 1] [Zofran].",
    "[Prednisone] [30 mg|do] [x 3 days|du], then [20 mg|do].",
    "[Furosemide] ([Lasix]) [40 mg|do -1 0]",
    "[Losartan] [50 mg|do]. Take [1 tablet|do] [daily|f].",
    "[Gout|r 1] on [allopurinol], [asthma|r 1] on [Symbicort].",
    "1. [Senna] [constipation|r]\n2. [Gout|r 1]. Continue [allopurinol].",
    "He started [ramipril]. It gave him a [cough|ae].",
]
STRAY_DOSES = [
    "[Aspirin] [81 mg|do], zorbitol 20 mg",
    "[Aspirin] [daily|f] zorbitol 20 mg",
    "[Aspirin]\nZorbitol 20 mg",
    "On [aspirin] and 20 mg of zorbitol.",
    "[Aspirin].\n\n20 mg",
    "On [aspirin] and [senna]. The dose is 20 mg.",
]


def judgements(document):
    return [(m.name.text, m.status, m.when, m.action) for m in document.medications]


def links(document):
    return [(m.name.text, [(label, span.start) for label, span in m.attributes()]) for m in document.medications]


@pytest.mark.parametrize("marked", JUDGED)
def test_status_time_and_action(marked):
    assert judgements(build_records(parse(marked))) == judgements(parse(marked))


@pytest.mark.parametrize("marked", NO_RECORD)
def test_a_denied_allergy_or_a_relatives_drug_gets_no_record(marked):
    assert build_records(parse(marked)).medications == []


@pytest.mark.parametrize("marked", LINKED)
def test_each_attribute_goes_to_the_nearest_drug(marked):
    assert links(build_records(parse(marked), relink=True)) == links(parse(marked))


@pytest.mark.parametrize("marked", STRAY_DOSES)
def test_a_dose_that_may_be_another_drugs_goes_to_none(marked):
    found = parse(marked)
    start = found.text.index("20 mg")
    found.entities.append(Entity("dose", start, start + 5, "20 mg"))
    assert links(build_records(found, relink=True)) == links(parse(marked))


def test_the_data_files_hold_only_known_values():
    allowed = {
        "status": (*STATUSES, "denied", "no_record"),
        "when": WHENS,
        "action": ACTIONS,
        "side": ("before", "after", "either"),
    }
    for entry in (*read_data("headings"), *read_data("cues")["cues"]):
        assert all(entry[key] in values for key, values in allowed.items() if key in entry)


def test_lists_of_spellings():
    assert list(spellings(",, not|never been? given")) == [
        ",",
        "not been given",
        "not given",
        "never been given",
        "never given",
    ]
    assert {"medications", "allergies", "discharge medications"} <= set(heading_spellings())


def test_shorthand_stays_whole():
    assert [token.word for token in tokenize("Z-Pak 2,5mg B.I.D.")] == ["z", "pak", "2,5", "mg", "b.i.d."]
