from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.directions import read_direction
from medslot.directions.grammar import kinds_of, passes, run
from medslot.document import Amount
from medslot.languages.words import NAME_MARK, OMITTED_MARK, read_words
from tests.clinical.prescriptions import describe

LINES = Path(__file__).with_name("sigs.txt").read_text(encoding="utf-8").splitlines()
SIGS = [line.split(" => ") for line in LINES if not line.startswith("#")]


def ends(low, high, show):
    return "-" if low is None else "-".join(dict.fromkeys([show(low), show(high)]))


def amount_and_times(step):
    times = ends(step.per_day_low, step.per_day_high, lambda number: str(Fraction(number).limit_denominator(400)))
    return f"{ends(step.dose_low, step.dose_high, '{:g}'.format)} {times}"


def test_amounts_and_times_a_day():
    found = {text: "; ".join(map(amount_and_times, read_direction(text))) or "- -" for text, _ in SIGS}
    assert found == dict(SIGS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Codeine 30 mg tablets, one or two up to four times a day", "30-60 mg, 4/d"),
        ("Itraconazole 100 mg twice a day every third day", "100 mg, 2/3/d"),
        ("Thiamine 100 mg daily for four days a week", "100 mg, 4/7/d"),
        ("Gliclazide 80 mg twise dailly", "80 mg, 2/d"),
        ("Beclometasone 100 micrograms/dose, inhale 2 doses bd", "200 mcg, inhaled, 2/d"),
        ("Alfacalcidol 500 ng PO daily", "500 ng, oral, 1/d"),
        ("2 tabs today then 1 daily for 4 days", "2 tablet; 1 tablet, 1/d, 4d"),
        ("2 tabs in the morning and 1 at night for 5 days", "2 tablet, 1/d, 5d; 1 tablet, 1/d, 5d"),
        ("1 tab bd, increase to 2 bd", "1 tablet, 2/d; 2 tablet, 2/d"),
        ("50 mg bd increasing to 75 mg bd", "50 mg, 2/d; 75 mg, 2/d"),
        ("50 mg bd increased to 75 mg bd", "75 mg, 2/d"),
        ("5 mg alternating with 2.5 mg daily", "5 mg, 0.5/d; 2.5 mg, 0.5/d"),
        ("5 mg daily except 2.5 mg on Sundays", "5 mg, 6/7/d; 2.5 mg, 1/7/d"),
        ("5 mg daily except on Sunday take 2.5 mg", "5 mg, 6/7/d; 2.5 mg, 1/7/d"),
        ("Monday 5 mg, Thursday 2.5 mg", "5 mg, 1/7/d; 2.5 mg, 1/7/d"),
        ("4 tabs once weekly, 2 in am and 2 in pm", "2 tablet, 2/7/d"),
        ("1 tab every 2nd or 3rd day", "1 tablet, 1/3-0.5/d"),
        ("1 tab for 10 days every 8 hours", "1 tablet, 3/d, 10d"),
        ("1 tab every 12 hours x 3 doses once a week", "1 tablet"),
        ("1 tab before exercise and at night", "1 tablet"),
        ("1 tab twice a day on dialysis days", "1 tablet"),
        ("___ tablets every 6 hours", "4/d"),
        ("1 tablet every ___ hours", "1 tablet"),
        ("1 tablet several times a day", "1 tablet"),
    ],
)
def test_steps(text, expected):
    assert describe(read_direction(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("", "as directed", "do not take 2 tablets daily", "stop taking 1 tablet daily", "1 tab bid or 2 tabs daily"),
        *("50 Âµg daily", "5â€“10 mg daily", "1Â½ tabs daily", "2á5 mg daily", "5\ufffd10 mg", "10^6 units", "05 mg"),
        "1 tablet daily " + "with food " * 200,
    ],
)
def test_what_cannot_be_read_has_no_steps(text):
    assert read_direction(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("18 units/kg/hr", {"rate_high": 18, "rate_unit": "unit/kg/hour", "dose_low": None}),
        ("500 mg q36h", {"interval_hours_low": 36, "per_day_high": 2 / 3, "daily_dose_high": None}),
        ("5 mg q4-6h", {"interval_hours_low": 4, "interval_hours_high": 6}),
        ("5 mg bid", {"interval_hours_low": None, "up_to": False, "stage": None, "text": "5 mg bid"}),
        ("5 mg before meals and at bedtime", {"times_of_day": ("morning", "noon", "evening", "night")}),
        ("5 mg at 8 am and 2:30 pm", {"times_of_day": ("08:00", "14:30")}),
        ("5 mg Fri/Mon/Wed", {"weekdays": ("mon", "wed", "fri")}),
        ("25 mg daily on days 1-21 of 28", {"cycle_days_on": 21, "cycle_days": 28, "per_day_high": 1, "days": 21}),
        ("25 mg daily, 2 weeks on and 1 week off", {"cycle_days_on": 14, "cycle_days": 21}),
        ("25 mg daily for 5 days every 4 weeks", {"cycle_days_on": 5, "cycle_days": 28, "per_day_high": 1}),
        ("1 g q6h x 2 doses", {"doses": 2, "per_day_high": 4, "daily_dose_high": 2}),
        ("1 g stat", {"doses": 1, "per_day_high": None}),
        ("5 mg up to tid", {"up_to": True, "daily_dose_low": None, "daily_dose_high": 15}),
        ("5 mg if the pulse is over 120", {"condition": "if the pulse is over 120", "dose_low": 5}),
        ("5 mg q4h prn, max 20 mg/day", {"max_dose": 20, "max_dose_unit": "mg", "max_dose_hours": 24}),
        ("500 mg, 2 tabs q4h, max 8 tablets in 24 hours", {"max_dose_unit": "tablet", "daily_dose_high": 4000}),
        ("120 mg/5 mL, 10 mL q4h, no more than 40 mL a day", {"daily_dose_high": 960}),
        ("50 mg q4h, max 4 doses a day", {"max_dose_unit": "dose", "daily_dose_high": 200}),
        ("650 mg q4h, max 8 tablets a day", {"max_dose": 8, "daily_dose_high": None}),
        ("1-2 tabs q4h, max 8/24hrs", {"max_dose": 8, "daily_dose_high": 8}),
        ("1 daily for 21 days followed by a 7 day break", {"cycle_days_on": 21, "cycle_days": 28}),
        ("5 mg od-bd", {"per_day_low": 1, "per_day_high": 2}),
        ("oxycodone 5-10 mg q6h prn", {"daily_mme": 60}),
        ("oxycodone 5 mg q4h prn, max 20 mg/day", {"daily_mme": 30}),
        ("Dilaudid 2 mg po qid", {"daily_mme": 40}),
        ("methadone 10 mg daily", {"daily_mme": 47}),
        ("tramadol 50 mg bd", {"daily_mme": 20}),
        ("fentanyl patch 50 mcg q72h", {"daily_mme": 120, "rate_unit": "mcg/hour", "dose_low": None}),
        ("morphine 4 mg IV q4h", {"daily_mme": None}),
        ("buprenorphine 8 mg bid", {"daily_mme": None}),
        ("Butrans patch 10 mcg/hr weekly", {"daily_mme": None}),
        ("1 tablet qid with oxycodone", {"daily_mme": None}),
        ("Norco 325/10 mg qid", {"daily_mme": 40, "dose_low": None}),
    ],
)
def test_what_a_step_says(text, expected):
    (step,) = read_direction(text)
    assert {key: getattr(step, key) for key in expected} == expected


def test_steps_side_by_side_share_a_stage():
    steps = read_direction("80 mg in the morning and 40 mg at noon for 3 days, then 40 mg daily")
    assert [(step.stage, step.times_of_day) for step in steps] == [(1, ("morning",)), (1, ("noon",)), (2, ())]


@pytest.mark.parametrize(
    ("product", "text", "expected"),
    [
        ("Metformin HCl 500 mg tablet", "take 2 twice daily", "1000 mg, 2/d"),
        ("Metformin HCl 500 mg tablet", "take 850 mg twice daily", "850 mg, 2/d"),
        ("Metformin HCl 500 mg tablet", "take 2 tablets (850 mg) twice daily", "2/d"),
        ("Metformin HCl 500 mg tablet", "twice daily", "2/d"),
        ("24 HR Nifedipine 30 MG Extended Release Oral Tablet", "2 daily", "60 mg, 1/d"),
        ("Amoxicillin 250mg/5ml oral suspension", "two 5ml spoonfuls tds", "500 mg, 3/d"),
        ("Latanoprost 50micrograms/ml eye drops", "one at night", "1 drop, 1/d"),
        ("Voltarol Emulgel 100g", "1 application bd", "1 application, 2/d"),
        ("Lantus 100 unit/mL (3 mL) pen", "20 units qhs", "20 unit, 1/d"),
        ("Bisoprolol 2,5 mg tablets", "1 daily", "1 tablet, 1/d"),
    ],
)
def test_the_product_gives_the_strength(product, text, expected):
    assert describe(read_direction(text, product)) == expected


@pytest.mark.parametrize(
    "product",
    ["Percocet 5-325 mg", "oxycodone/acetaminophen 5/325", "Acetaminophen 325 MG / Oxycodone 5 MG Oral Tablet"],
)
def test_a_combination_gives_each_ingredients_amount(product):
    (step,) = read_direction("1-2 tablets q6h prn, max 6 a day", product)
    assert set(step.amounts) == {Amount("oxycodone", 5, 10, "mg"), Amount("acetaminophen", 325, 650, "mg")}
    assert (step.dose_high, step.dose_unit, step.daily_mme) == (2, "tablet", 45)


def test_a_maximum_with_no_unit_counts_what_the_dose_counts():
    assert [read_direction(f"1-2 q4h, max {most} a day")[0].daily_dose_high for most in ("6", "3 doses")] == [6, 6]


@pytest.mark.parametrize("setting", ["label", "note", "judged"])
def test_each_rule_of_the_grammar_takes_its_example(setting):
    missed, in_turn = [], passes("phrases") + passes("clauses", setting)
    for number, rules in enumerate(in_turn):
        for place, rule in enumerate(rules.rules):
            words, places = read_words(rule["example"].replace("NAME", NAME_MARK).replace("OLD", OMITTED_MARK).split())
            run(in_turn[:number], words, places)
            if place not in [used for _, _, used, _ in rules.matches(kinds_of(words))]:
                missed.append(rule["example"])
    assert missed == []


@given(st.lists(st.text(max_size=30), max_size=20))
def test_any_text_is_read_without_an_error(texts):
    for text in texts:
        assert all(step.text is not None for step in read_direction(f"1 tab {text} daily", text))
