"""The shipped model with all that follows it, on each kind of fault that users report of other tools."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest

import medslot
from medslot.evaluation.mentions import NEVER_TAKEN
from medslot.evaluation.scores import score_documents
from medslot.models.folder import model_folder
from tests.clinical.markup import parse, read_notes

PITFALLS = {
    "dose before its drug": "Keep [bisoprolol] [2.5 mg|do] [daily|f] and give [20 mg|do 1] of [torsemide] [at noon|f].",
    "a drug with no dose": "He uses [cetirizine], and we began [doxycycline] [100 mg|do] [BID|f] for [acne|r].",
    "taper": "[Dexamethasone] [8 mg|do] [daily|f] [for 2 days|du], then [4 mg|do] [for 2 days|du], then stop.",
    "range as needed": "Give [morphine] [2-4 mg|do] [IV|mo] [q3-4h prn|f] for [chest pain|r].",
    "foods": "Lunch was lentils, rye bread and a kiwi, with tea twice a day.",
    "people": "His daughter Yasmin drove him to see Dr. Lyrica, and Nurse Tramell took his weight.",
    "lab results": "Sodium 131 mmol/L, magnesium 1.6 mg/dL, calcium 8.9. Continue [sotalol] [80 mg|do] [BID|f].",
    "drug levels": "Lithium level 0.7 mmol/L and vancomycin trough 14 mcg/mL.",
    "sensitivities": "Urine grew Proteus resistant to ampicillin. Start [cefuroxime] [250 mg|do] [BID|f].",
    "oxygen and blood": "He was given 2 units of packed red cells and 4 L oxygen overnight.",
    "list numbers": "Medications:\n14 [losartan] [25 mg|do] [daily|f]\n15 [ezetimibe] [10 mg|do] [nightly|f]",
    "negated list": "She is not taking [codeine|not_taken], [tramadol|not_taken] or [diazepam|not_taken].",
    "negation of a symptom": "No chest pain, on [diltiazem] [120 mg|do] [daily|f]. Hold [metformin|held].",
    "allergies": "Allergies: [cefazolin|allergy] ([rash|ae]), peanuts\nMedications: [atenolol] [25 mg|do] [daily|f]",
    "a relative's drug": "Her father takes donepezil. She takes [levothyroxine] [50 mcg|do] [daily|f].",
    "emoji and marks": "\ufeffHello 👋🏾 from the cre\u0300che:\u200b I take [lamotrigine] [100 mg|do] [daily|f] 💊",
    "windows line ends": "Meds:\r\n\r\n1. [Nifedipine XL] [30 mg|do] [PO|mo] [daily|f]\r\n2. [Senna] [nightly|f]\r\n",
    "hard wraps": "In March he was put on [tranexamic\nacid] [1 g|do] [by\nmouth|mo] [three\ntimes a day|f].",
    "capitals": "START [CEFEPIME] [2 G|do] [IV|mo] [Q8H|f] FOR [SEPSIS|r].",
    "bare decimal point": "Give [clonazepam] [.25 mg|do] [PO|mo] [bid|f] and [haloperidol] [2.0 mg|do] [qhs|f].",
    "units": "[Dalteparin] [7,500 units|do] [SC|mo] [daily|f], [insulin lispro] [6U|do] [SQ|mo] [TID|f].",
    "run together": "Continue [propranolol][40mg|do] [PO|mo] [TID|f].",
    "strength and amount": "Take [prednisolone] [5 mg|do], [3 tablets|do] [every other day|f].",
    "UK shorthand": "[Flucloxacillin] [1g|do] [qds|f] [for 7/7|du], [zopiclone] [3.75mg|do] [nocte|f].",
    "dictated": "start [gabapentin] [three hundred milligrams|do] [by mouth|mo] [at bedtime|f]",
    "misspelt": "She takes [atorvastatn] [20 mg|do] and [amlodapine] [5 mg|do].",
    "never seen": "He was started on [Quorvalta] [15 mg|do] [daily|f] and remains on [brelizostat].",
    "table": "Drug | Dose | Route | Frequency\n[Digoxin] | [125 mcg|do] | [PO|mo] | [daily|f]",
    "one long line": "the family talked about the garden and " * 900 + "she takes [ramipril] [10 mg|do] [daily|f]",
    "a plant that DrugBank lists": "Lunch was lentils, with chamomile tea twice a day.",
    "a rare first name": "Hello 👋🏾 from Zoe\u0308:\u200b I take [lamotrigine] [100 mg|do] [twice a day|f]",
}


@pytest.fixture(scope="module")
def extractor():
    return medslot.load("default")


def records(document):
    return [
        (m.name.start, m.name.text, m.status, [(label, span.start, span.text) for label, span in m.attributes()])
        for m in document.medications
    ]


@pytest.mark.parametrize("kind", PITFALLS)
def test_pitfall(extractor, kind):
    gold = parse(PITFALLS[kind])
    assert records(extractor(gold.text)) == records(gold)


def test_hard_cases_stay_right(extractor, monkeypatch):
    """The model was trained on these, so this measures nothing new: it keeps a rebuild from losing them."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "default_model")
    cases = [case for kind, case in import_module("hard_cases").read_hard_cases() if kind.startswith("status")]
    statuses = [
        [{m.name.start: m.status for m in note.medications} for note in pair]
        for pair in zip(cases, extractor.pipe(cases), strict=True)
    ]
    assert sum(right == given for right, given in statuses) >= 0.95 * len(cases)
    harmful = [given.get(start) for right, given in statuses for start in right if right[start] in NEVER_TAKEN]
    assert harmful and "active" not in harmful


@pytest.mark.parametrize("text", ["Medicationsenoxaparin 40 mg daily", "Current MedicationsEnoxaparin 40 mg daily"])
def test_a_heading_that_runs_into_a_name_is_no_part_of_it(extractor, text):
    (drug,) = extractor(text).medications
    assert (drug.name.text.lower(), drug.steps[0].dose_low) == ("enoxaparin", 40)


def test_a_dose_stays_on_its_own_line(extractor):
    first, second = extractor("Now on: Tavanic 250 mg in the morning, 1 g at night\n\t\tBumetanide 2mg od").medications
    assert [(step.dose_low, step.dose_unit) for step in first.steps] == [(250, "mg"), (1, "g")]
    assert [(step.dose_low, step.dose_unit) for step in second.steps] == [(2, "mg")]


def test_a_second_name_is_marked_and_dates_are_kept(extractor):
    first, second = extractor("She started Norvasc (amlodipine) 5 mg daily on 03/30/2019.").medications
    assert (first.same_as, second.same_as, first.start_date) == (None, 0, "2019-03-30")


def test_no_score_depends_on_the_batch_the_order_or_other_threads(extractor):
    texts = [parse(marked).text for marked in PITFALLS.values()] + ["", "Start senna 15 mg nightly.\n" * 500]
    notes = [(str(number), text) for number, text in enumerate(texts)]
    together = list(extractor.pipe(notes))
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(medslot.load("default"), notes[::-1])) == together[::-1]


def test_meets_its_targets_on_the_model_labelled_notes(extractor):
    notes = read_notes()
    scores = score_documents(notes, extractor.pipe(notes))
    assert scores["span/name/f1"] >= 0.92
    assert scores["record/all/f1"] >= 0.82
    assert scores["status/accuracy"] >= 0.85


def test_folder_is_small_and_holds_no_list_of_drugs():
    files = list(model_folder("default").iterdir())
    assert sum(path.stat().st_size for path in files) < 40e6
    assert not [path.name for path in files if b"lisinopril" in path.read_bytes().lower()]
