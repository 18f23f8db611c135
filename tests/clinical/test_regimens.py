import re
import runpy
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medslot
from medslot.clinical.regimens import read_medication, read_medications
from medslot.document import Medication, Span
from medslot.languages.lexicon import lexicon
from medslot.preprocessing.corpora.markup import parse_markup
from tests.clinical.prescriptions import describe, read_prescriptions

PRESCRIPTIONS = read_prescriptions()


def steps_of(marked, **options):
    """Read a text in which [the name] and {each dosing span} are marked. A span may start with a role: {old:5 mg}."""
    text, spans = "", {"[": [], "{": []}
    for piece in re.split(r"([\[{].*?[\]}])", marked, flags=re.DOTALL):
        if piece[:1] in spans:
            role, words = re.fullmatch(r"(?:([a-z]+):)?(.*)", piece[1:-1], flags=re.DOTALL).groups()
            spans[piece[0]].append(Span(len(text), len(text) + len(words), words, role=role))
            piece = words
        text += piece
    return read_medication(Medication(spans["["][0], dose=spans["{"]), text, **options)


def spans_outside(name, text, pattern):
    pieces = re.compile(pattern)
    matches = [*pieces.finditer(text, 0, name.start), *pieces.finditer(text, name.end)]
    return [Span(*match.span(), match[0]) for match in matches]


@pytest.mark.parametrize(("text", "name", "expected"), PRESCRIPTIONS, ids=[case.text for case in PRESCRIPTIONS])
def test_a_prescription_reads_the_same_however_its_spans_are_cut(text, name, expected):
    for pattern in (r"\S.*", r"\S+", r"\w+"):
        assert describe(read_medication(Medication(name, dose=spans_outside(name, text, pattern)), text)) == expected


# The grammar alone must leave these null. A model that tells an old dose or a quantity from the dose can read them.
READ_BY_ROLES = {
    "Furosemide went from 20 to 40 mg daily": "40 mg, 1/d",
    "Carvedilol 25 mg BID, but takes 12.5 mg BID": "12.5 mg, 2/d",
    "Lisinopril 10 mg, correction, 20 mg daily": "20 mg, 1/d",
    "Lisinopril 10 mg, sorry, I mean 20 mg daily": "20 mg, 1/d",
    "Acetaminophen 500 mg, 40 tablets": "500 mg",
    "Aspirin 81 mg #4": "81 mg",
}


@pytest.mark.parametrize(("model", "also_right"), [("rules", {}), ("default", READ_BY_ROLES)])
def test_prescriptions_end_to_end(model, also_right):
    documents = medslot.load(model).pipe([case.text for case in PRESCRIPTIONS])
    found = [describe(document.medications[0].steps if document.medications else []) for document in documents]
    pairs = zip(PRESCRIPTIONS, found, strict=True)
    missed = [(case, steps) for case, steps in pairs if steps not in (case.steps, also_right.get(case.text))]
    dose = re.compile(r"(?:^|; )([\d.-]+ [\w/]+)")
    wrong = [case.text for case, steps in missed if not set(dose.findall(steps)) <= set(dose.findall(case.steps))]
    assert len(missed) <= 0.1 * len(PRESCRIPTIONS)
    assert len(wrong) <= 0.01 * len(PRESCRIPTIONS), wrong


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Carvedilol] 12.{5 mg} {BID}", "12.5 mg, 2/d"),
        ("[Heparin] 5,{000 units}", "5000 unit"),
        ("[Lorazepam] .{5 mg}", "0.5 mg"),
        ("[Oxycodone] 5-{10 mg} {q4h}", "5-10 mg, 6/d"),
        ("[Gentamicin] {5 mg}/kg {daily}", "5 mg/kg, 1/d"),
        ("[Amoxicillin] {250 mg}/5 mL {tid}", "3/d"),
        ("Amlodipine-[benazepril] {5-10 mg}", "-"),
        ("[Norco] 5/{325 mg}", "-"),
        ("[Bisoprolol] 2,{5 mg}", "-"),
        ("[Sertraline] {50 mg}, 2 crushed {daily}", "100 mg, 1/d"),
        ("[Sertraline] {50 mg}, 2 broken {daily}", "1/d"),
        ("[Atenolol] {50 mg}, 1/2 tab {daily}", "25 mg, 1/d"),
        ("[Atenolol] {50 mg} tablets. Take half a tablet daily.", "25 mg, 1/d"),
        ("[Atenolol] {25 mg} tablets. Three to be taken at night.", "75 mg, 1/d"),
        ("[Atenolol] {25 mg} tablets. Three weeks on, he fell.", "25 mg"),
        ("[Atenolol] {50 mg} scored tablets, take 1/2 daily", "25 mg, 1/d"),
        ("She swallows half a tablet of [atenolol] {50 mg}", "25 mg"),
        ("[Atenolol], of which she swallows two {50 mg} tablets", "100 mg"),
        ("[Ibuprofen] {400 mg} {q6h} prn headache", "400 mg, 4/d, prn"),
        ("[Prednisone] {20 mg} {daily} x 3 days, then 10 mg", "20 mg, 1/d, 3d; 10 mg, 1/d"),
        ("[Timolol] {1 drop} {bid} for 1 week, then {daily}.\nOther 2 things", "1 drop, 2/d, 7d; 1 drop, 1/d"),
        ("[Aspirin] {81 mg} x 4 given by medics", "-"),
        ("Nicotine patch, [B12] {1000 mcg}, lidocaine patch", "1000 mcg"),
        ("Takes 3 [Advil] {200 mg} {q6h}", "600 mg, 4/d"),
        ("Do not take more than {3 g} of [paracetamol] {a day}", "-"),
        ("The maximum dose of [acetaminophen] is {4 g} {daily}", "-"),
        ("[Warfarin] {4 mg} \ufffd tabs daily", "-"),
        ("[Warfarin] {4 mg} Sig: *** Tablets {daily}", "1/d"),
        ("[Warfarin] {4 mg} Sig: REDACTED Tablets {daily}", "1/d"),
        ("[Digoxin] {125} Âµg {daily}", "-"),
        ("[Morphine] 5â€“{10 mg} {q4h}", "-"),
        ("[Atenolol] {25 mg}, usually two, {at night}", "50 mg, 1/d"),
        ("[Warfarin] {4 mg} {daily, weekly} INR", "4 mg, 1/d"),
        ("[Laxido] sachets, {two} {daily} in 250 ml of water", "2 sachet, 1/d"),
        ("[Naproxen] {500\nMG} {TWICE\r\nDAILY}", "500 mg, 2/d"),
        ("[Naproxen] {250 mg}, 2\ntablets {BID}", "500 mg, 2/d"),
    ],
)
def test_the_text_completes_spans_that_are_cut_short_or_missing(marked, expected):
    assert describe(steps_of(marked)) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "[Aspirin] {81 mg} and 2 tablets of senna",
        "[Aspirin] {81 mg}, IV ceftriaxone 1 g",
        "[Aspirin] {81 mg}, and as needed tramadol",
        "[Aspirin] {81 mg}. Daily weights.",
        "●[Aspirin] {81 mg} § Senna",
        "[Aspirin] {81 mg}\n2 puffs albuterol",
        "[Aspirin] {81 mg}\nprn tramadol",
        "Senna 2 tabs nightly, [aspirin] {81 mg}, metformin 500 mg BID",
        "7 [aspirin] {81 mg}\n8 metformin",
        "Meds: 1 senna, 2 [aspirin] {81 mg}",
        "1 senna\n2 [aspirin] {81 mg}",
        "1 [aspirin] {81 mg}\n2 senna",
        "Day 2 [aspirin] {81 mg}",
        "Stroke, grade 3 [aspirin] {81 mg}",
        "Senna max 4 tabs daily; [aspirin] {81 mg}",
    ],
)
def test_a_neighbours_dosing_is_left_alone(marked):
    assert describe(steps_of(marked)) == "81 mg"


@pytest.mark.parametrize("model", ["rules", "default"])
@pytest.mark.parametrize("count", ["2", "3", "1-2", "2 x", "2x"])
@pytest.mark.parametrize(
    "lead", ["", "Plan: ", "Insomnia.\n", "She manages with ", "She is on ", "Senna, 1 tablet, and ", "She takes "]
)
def test_a_count_before_the_name_never_leaves_the_strength_as_the_dose(model, count, lead):
    drug = medslot.extract(f"{lead}{count} Benadryl 25 mg at night.", model).medications[-1]
    assert [step.dose_high for step in drug.steps] in ([None], [25 * int(count.strip(" x")[-1])])


@pytest.mark.parametrize("marked", ["Refills: 3 [senna] tablet {8.6 mg} {bid}", "2 [senna] {8.6 mg} tablets {bid}"])
def test_a_number_that_may_not_be_a_count_multiplies_nothing(marked):
    assert describe(steps_of(marked)) == "2/d"


@pytest.mark.parametrize(
    ("dosing", "expected"),
    [
        ("250 mg, 2 tabs tid", (1500, 1500, "mg")),
        ("1-2 tablets 2-3 times a day", (2, 6, "tablet")),
        ("0.1 mg tid", (0.3, 0.3, "mg")),
        ("5-10 mg q4-6h prn", (None, 60, "mg")),
        ("1 g q4h prn, max 4 g/day", (None, 4, "g")),
        ("650 mg q4h prn, max 3 g/day", (None, 3000, "mg")),
        ("10 mg q4h prn, no more than 3 doses a day", (None, 30, "mg")),
        ("1500 mg daily in 3 divided doses", (1500, 1500, "mg")),
        ("45 mg/kg/day divided q12h", (45, 45, "mg/kg")),
        ("60 mg/day", (60, 60, "mg")),
        ("15 mg weekly", (None, None, "mg")),
        ("1 drop in each eye bid", (None, None, "drop")),
        ("5 units tid plus sliding scale", (None, None, "unit")),
        ("20 mg", (None, None, "mg")),
    ],
)
def test_the_daily_total_is_given_only_where_it_follows(dosing, expected):
    (step,) = steps_of(f"[Drug] {{{dosing}}}")
    assert (step.daily_dose_low, step.daily_dose_high, step.dose_unit) == expected


@pytest.mark.parametrize("rider", ["+ SSI", "plus sliding scale insulin", "plus correction scale"])
def test_a_sliding_scale_outside_the_spans_hides_only_its_own_daily_total(rider):
    assert steps_of(f"[Lispro] {{5 units}} {{tid}} {rider}")[0].daily_dose_high is None
    assert steps_of(f"[Lantus] {{20 units}} {{daily}}, lispro 5 units {rider}")[0].daily_dose_high == 20


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Increase [lisinopril] {20 mg} {daily}", "-"),
        ("Increase [lisinopril] {dose:20 mg} {dose:daily}", "20 mg, 1/d"),
        ("Increase [Lantus] {dose:34 units} {dose:nightly}", "34 unit, 1/d"),
        ("Increase [vitamin D] {dose:2000 units} {dose:daily}", "2000 unit, 1/d"),
        ("Increase [Lantus] {increment:2 units} {dose:nightly}", "-"),
        ("Raise [Levemir] {dose:4 units} {dose:nightly}", "-"),
        ("Halve the [atenolol] {dose:100 mg}", "-"),
        ("[Prednisone] {dose:30 mg} {dose:daily}, then reduce {dose:5 mg} {dose:weekly}", "30 mg, 1/d"),
        ("Increase [Lantus] by {dose:2 units}", "-"),
        ("[Sertraline], once {old:50 mg}, is now {dose:100 mg} {dose:daily}", "100 mg, 1/d"),
        ("[Sertraline] increased from {old:50 mg} {old:bid} to {dose:150 mg} {dose:daily}", "150 mg, 1/d"),
        ("[Sertraline] went from {old:50} to {dose:100 mg} {dose:daily}", "100 mg, 1/d"),
        ("[Sertraline] increased from {old:50 to} {dose:100 mg} {dose:daily}", "100 mg, 1/d"),
        ("[Sertraline], between {old:50} and {dose:100 mg} {dose:daily}", "1/d"),
        ("Given in increments of {dose:1 to 2 mg} of [morphine]", "-"),
        ("[Ramipril] {dose:5 mg} {dose:daily}; we talked about {proposed:10 mg} {proposed:bid}", "5 mg, 1/d"),
        ("[Atenolol] {dose:50 mg} {quantity:2 tablets} {dose:daily}", "50 mg, 1/d"),
        ("[Codeine] {dose:30 mg} {dose:q6h}, {quantity:#30}", "30 mg, 4/d"),
        ("[Paracetamol], ceiling {maximum:4 g/day}", "-"),
        ("[Paracetamol] max {dose:4 g} {dose:a day}", "-"),
    ],
)
def test_a_role_says_which_number_is_the_dose(marked, expected):
    assert describe(steps_of(marked)) == expected


@pytest.mark.parametrize("maximum", ["6 tablets in 24 hours", "3 g/day", "up to 3 grams", "3 doses a day"])
def test_a_maximum_caps_the_day_whatever_words_lead_to_it(maximum):
    (step,) = steps_of(
        f"[Paracetamol] {{dose:500 mg}} {{dose:2 tabs}} {{dose:q4h}}, staying under {{maximum:{maximum}}}"
    )
    assert (step.dose_high, step.per_day_high, step.daily_dose_high) == (1000, 6, 3000)


def test_a_heading_can_make_a_drug_as_needed():
    (step,) = steps_of("[Oxycodone] {10 mg} {q4h}", as_needed=True)
    assert (step.as_needed, step.daily_dose_low, step.daily_dose_high, step.daily_mme) == (True, None, 60, 90)


def test_a_step_keeps_its_own_words_and_its_condition():
    first, second = steps_of("On [ramipril] {5 mg} {daily}, increase to {10 mg} if the cough settles. Seen today.")
    assert (first.text, first.condition, first.stage) == ("ramipril 5 mg daily", None, 1)
    assert (second.text, second.condition) == ("increase to 10 mg if the cough settles", "if the cough settles")
    assert (second.dose_low, second.stage) == (10, 2)


def test_a_shared_span_reads_for_both_names_and_another_drugs_for_neither():
    text = "Zestril (lisinopril) 10 mg daily 2 tabs senna"

    def span(words):
        return Span(text.index(words), text.index(words) + len(words), words)

    shared = {"dose": [span("10 mg")], "frequency": [span("daily")]}
    medications = [Medication(span(name), **shared) for name in ("Zestril", "lisinopril")]
    medications.append(Medication(span("senna"), dose=[span("2 tabs")]))
    assert list(map(describe, read_medications(medications, text))) == ["10 mg, 1/d", "10 mg, 1/d", "2 tablet"]


def test_a_reason_is_no_frequency():
    text = "Venlafaxine 37.5 mg for night sweats"
    medication = Medication(Span(0, 11, text[:11]), dose=[Span(12, 19, text[12:19])], reason=[Span(24, 36, text[24:])])
    assert describe(read_medication(medication, text)) == "37.5 mg"


def test_no_dosing_gives_no_step_and_unreadable_dosing_a_null_one():
    assert steps_of("[Aspirin] was discussed") == []
    assert [step.dose_low for step in steps_of("[Insulin] {per sliding scale}")] == [None]


def test_a_long_taper_keeps_every_step():
    steps = steps_of("[Prednisone] " + ", then ".join(f"{{{dose} mg daily for 2 days}}" for dose in range(500, 0, -1)))
    assert [step.dose_low for step in steps] == list(range(500, 0, -1))


SPELLINGS = sorted(spellings[0] for meanings in lexicon().entries.values() for spellings in meanings.values())
NUMBERS = [
    "0",
    "1",
    "2",
    "1/2",
    "2,5",
    "10",
    "500",
    "1-0-1",
    "0-0-0",
    "0/7",
    "5/325",
    "8:00",
    "9" * 400,
    ".",
    ",",
    "\n",
]


@given(st.lists(st.lists(st.sampled_from(SPELLINGS) | st.sampled_from(NUMBERS), max_size=12), max_size=40))
def test_any_words_give_ordered_positive_numbers_or_none(texts):
    for words in texts:
        for step in steps_of("[Drug] {" + " ".join(words) + " }"):
            for low, high in ((step.dose_low, step.dose_high), (step.per_day_low, step.per_day_high)):
                assert (low is None and high is None) or 0 < low <= high
            assert step.dose_low is None or step.dose_unit


@pytest.mark.parametrize("cue", ["Stop", "Stop taking", "Previously", "Repeat"])
def test_what_is_said_of_the_drug_does_not_hide_its_dose(cue):
    assert describe(steps_of(f"{cue} [furosemide] {{40 mg}} {{daily}}")) == "40 mg, 1/d"


@pytest.mark.parametrize("split", ["train", "dev"])
def test_labelled_spans_give_the_labelled_regimens(shared, split):
    scores = runpy.run_path(str(shared / "tools" / "real_scores.py"))
    right = labelled = wrong = given = 0
    for note in scores["read"](shared / "data" / "mtsamples_labels" / f"{split}.jsonl"):
        text = (shared / "data" / "mtsamples" / f"{note['id']}.txt").read_bytes().decode()

        def span(place, text=text):
            return Span(place["start"], place["end"], text[place["start"] : place["end"]], role="dose")

        labels = ("dose", "route", "frequency", "duration", "reason")
        medications = [
            Medication(span(m["name"]), *([*map(span, m.get(k, []))] for k in labels)) for m in note["medications"]
        ]
        for label, steps in zip(note["medications"], read_medications(medications, text), strict=True):
            gold = [step for step in label.get("steps", []) if step["dose_low"] is not None]
            found = [asdict(step) for step in steps if step.dose_low is not None]
            labelled, given = labelled + bool(gold), given + bool(found)
            right += bool(gold) and scores["same_regimen"](gold, found)
            wrong += any(not any(scores["same_dose"](a, b) for a in gold) for b in found)
    print(f"{split}: {right}/{labelled} regimens right, {wrong}/{given} doses not the label's")
    assert right >= 0.96 * labelled
    assert wrong <= 0.02 * given


def test_a_proposed_doses_condition_is_not_the_regular_doses():
    note = parse_markup("[Sertraline|active plan] [50 mg|do] [daily|f], increase to [100 mg|prop] if mood stays low.")
    (step,) = read_medication(note.medications[0], note.text)
    assert (step.dose_low, step.per_day_low, step.condition) == (50, 1, None)


@pytest.mark.parametrize("start", ["next Friday", "from next Friday", "starting this coming Friday"])
def test_the_day_of_a_start_is_no_schedule(start):
    note = parse_markup(f"Begin [atenolol|active plan start] [25 mg|do] [daily|f] {start}.")
    (step,) = read_medication(note.medications[0], note.text)
    assert (step.dose_low, step.per_day_low, step.weekdays) == (25, 1, ())
