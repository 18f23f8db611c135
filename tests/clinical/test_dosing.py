import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medslot
from medslot.clinical.dosing import read_steps
from medslot.clinical.dosing.grammar import grammar
from medslot.clinical.dosing.tokens import Cover, read_tokens, vocabulary
from medslot.document import Medication, Span
from tests.clinical.prescriptions import describe, read_prescriptions

PRESCRIPTIONS = read_prescriptions()


def steps_of(marked):
    """Read a text in which [the name] and {each dosing span} are marked."""
    text, spans = "", {"[": [], "{": []}
    for piece in re.split(r"([\[{].*?[\]}])", marked, flags=re.DOTALL):
        if piece[:1] in spans:
            spans[piece[0]].append(Span(len(text), len(text) + len(piece) - 2, piece[1:-1]))
            piece = piece[1:-1]
        text += piece
    return read_steps(Medication(spans["["][0], dose=spans["{"]), text)


def spans_outside(name, text, pattern):
    pieces = re.compile(pattern)
    matches = [*pieces.finditer(text, 0, name.start), *pieces.finditer(text, name.end)]
    return [Span(*match.span(), match[0]) for match in matches]


@pytest.mark.parametrize(("text", "name", "expected"), PRESCRIPTIONS, ids=[case.text for case in PRESCRIPTIONS])
def test_a_prescription_reads_the_same_however_its_spans_are_cut(text, name, expected):
    for pattern in (r"\S.*", r"\S+", r"\w+"):
        assert describe(read_steps(Medication(name, dose=spans_outside(name, text, pattern)), text)) == expected


@pytest.mark.parametrize("model", ["rules", "default"])
def test_prescriptions_end_to_end(model):
    documents = medslot.load(model).pipe([case.text for case in PRESCRIPTIONS])
    found = [describe(document.medications[0].steps if document.medications else []) for document in documents]
    missed = [(case, steps) for case, steps in zip(PRESCRIPTIONS, found, strict=True) if steps != case.steps]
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
        ("[Sertraline] {50 mg}, 2 crushed {daily}", "1/d"),
        ("[Atenolol] {50 mg}, 1/2 tab {daily}", "25 mg, 1/d"),
        ("[Atenolol] {50 mg} tablets. Take half a tablet daily.", "25 mg, 1/d"),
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
        "[Aspirin] {81 mg}\n2 puffs albuterol",
        "[Aspirin] {81 mg}\nprn tramadol",
        "Senna 2 tabs nightly, [aspirin] {81 mg}, metformin 500 mg BID",
        "7 [aspirin] {81 mg}\n8 metformin",
        "Meds: 1 senna, 2 [aspirin] {81 mg}",
        "1 senna\n2 [aspirin] {81 mg}",
        "Senna max 4 tabs daily; [aspirin] {81 mg}",
    ],
)
def test_a_neighbours_dosing_is_left_alone(marked):
    assert describe(steps_of(marked)) == "81 mg"


@pytest.mark.parametrize(
    ("dosing", "expected"),
    [
        ("250 mg, 2 tabs tid", (1500, 1500, "mg")),
        ("1-2 tablets 2-3 times a day", (2, 6, "tablet")),
        ("0.1 mg tid", (0.3, 0.3, "mg")),
        ("5-10 mg q4-6h prn", (None, 60, "mg")),
        ("1 g q4h prn, max 4 g/day", (None, 4, "g")),
        ("650 mg q4h prn, max 3 g/day", (None, None, "mg")),
        ("10 mg q4h prn, no more than 3 doses a day", (None, None, "mg")),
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


def test_each_rule_of_the_grammar_takes_its_example():
    for rule in grammar().rules:
        tokens = read_tokens(rule.example, 0, len(rule.example), Span(0, 0, ""), Cover([]))
        assert rule in [used for used, _ in grammar().runs(tokens)], rule.example


def test_a_reason_is_no_frequency():
    text = "Venlafaxine 37.5 mg for night sweats"
    medication = Medication(Span(0, 11, text[:11]), dose=[Span(12, 19, text[12:19])], reason=[Span(24, 36, text[24:])])
    assert describe(read_steps(medication, text)) == "37.5 mg"


def test_no_dosing_gives_no_step_and_unreadable_dosing_a_null_one():
    assert steps_of("[Aspirin] was discussed") == []
    assert [step.dose_low for step in steps_of("[Insulin] {per sliding scale}")] == [None]


def test_a_long_taper_keeps_every_step():
    steps = steps_of("[Prednisone] " + ", then ".join(f"{{{dose} mg daily for 2 days}}" for dose in range(500, 0, -1)))
    assert [step.dose_low for step in steps] == list(range(500, 0, -1))


SPELLINGS = sorted(
    spellings.split(", ")[0]
    for entry in vocabulary().values()
    for spellings in (entry.values() if isinstance(entry, dict) else [entry])
)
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
