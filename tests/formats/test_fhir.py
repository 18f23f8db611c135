import pytest

from medslot.clinical.regimens import read_medication
from medslot.document import Document, Medication, Span
from medslot.formats.fhir import format_bundle
from medslot.formats.omop import note_nlp_rows
from medslot.formats.rows import MEDICATIONS
from tests.clinical.mentions import note
from tests.formats.test_exports import resources


def dosages(sig):
    (resource,) = resources(format_bundle(note(f"plan: Zorvia, {sig}")))
    return resource["dosage"]


@pytest.mark.parametrize(
    ("sig", "expected"),
    [
        ("5 mg up to four times a day", {"frequencyMax": 4, "period": 1, "periodUnit": "d"}),
        ("2 g q6h x 4 doses", {"count": 4, "frequency": 1, "period": 6, "periodUnit": "h"}),
        ("5 mg every 36 hours", {"frequency": 1, "period": 36, "periodUnit": "h"}),
        ("5 mg q4-6h", {"frequency": 1, "period": 4, "periodMax": 6, "periodUnit": "h"}),
        (
            "5 mg BID on Tuesdays and Fridays",
            {"frequency": 2, "period": 1, "periodUnit": "d", "dayOfWeek": ["tue", "fri"]},
        ),
        ("5 mg at bedtime", {"frequency": 1, "period": 1, "periodUnit": "d", "when": ["NIGHT"]}),
        ("5 mg daily on days 1-14 of 21", None),
    ],
)
def test_timing_says_what_the_note_says_or_nothing(sig, expected):
    (dosage,) = dosages(sig)
    assert (dosage.get("timing", {}).get("repeat"), dosage["text"]) == (expected, sig)


def test_doses_of_one_day_share_a_sequence_and_a_taper_does_not():
    found = dosages("60 mg in the morning and 20 mg in the evening for 2 days, then 10 mg daily")
    assert [(d["sequence"], d["timing"]["repeat"].get("when")) for d in found] == [
        (1, ["MORN"]),
        (1, ["EVE"]),
        (2, None),
    ]


def test_a_maximum_a_rate_and_a_condition_are_kept():
    most = dosages("10 mg q6h prn, max 30 mg/day")[0]["maxDosePerPeriod"]
    assert [(most[part]["value"], most[part]["code"]) for part in ("numerator", "denominator")] == [
        (30, "mg"),
        (1, "d"),
    ]
    assert dosages("5 mcg/kg/min")[0]["doseAndRate"][0]["rateQuantity"]["code"] == "ug/kg/min"
    assert dosages("5 mg daily, increase to 10 mg if pain returns")[1]["text"] == "increase to 10 mg if pain returns"
    (divided,) = dosages("30 mg/kg/day divided TID")
    assert "divided" in divided["text"] and "doseAndRate" not in divided


@pytest.mark.parametrize(
    ("text", "judged", "expected"),
    [
        ("He finished his Zorvia last week.", {"status": "stopped"}, "completed"),
        ("He didn't finish Zorvia, having completed only half.", {"status": "stopped"}, "stopped"),
        ("Scan completed. Zorvia ended.", {"status": "stopped"}, "stopped"),
        ("Begin Zorvia next Friday.", {"when": "plan", "action": "start"}, "intended"),
        ("Begin Zorvia. See me next Friday.", {"when": "plan", "action": "start"}, "active"),
        ("Stay on Zorvia until next Friday.", {"when": "plan", "action": "continue"}, "active"),
        ("Zorvia from April.", {"start_date": "2024-04"}, "intended"),
        ("Zorvia since March.", {"start_date": "2024-03"}, "active"),
    ],
)
def test_a_finished_course_is_completed_and_a_later_start_intended(text, judged, expected):
    name = Span(start := text.index("Zorvia"), start + 6, "Zorvia")
    mention = Medication(name, **{"status": "active"} | judged)
    (resource,) = resources(format_bundle(Document("n", text, medications=[mention], patient="7", date="2024-03-09")))
    assert (resource["status"], resource.get("effectivePeriod", {}).get("start")) == (expected, mention.start_date)
    assert (resource["subject"]["reference"], resource["dateAsserted"]) == ("Patient/7", "2024-03-09")


def test_a_second_name_has_no_numbers_to_add_up():
    document = note("current: Percocet, 5/325 mg qid", "current: oxycodone/acetaminophen, 5/325 mg qid")
    document.medications[1].same_as = 0
    assert ["dosage" in resource for resource in resources(format_bundle(document))] == [True, False]
    rows = [dict(zip(MEDICATIONS.columns, row, strict=True)) for row in MEDICATIONS.rows(document)]
    assert [(row["daily_mme"], row["same_as"]) for row in rows] == [(30, None), (None, 0)]
    modifiers = [row[-1] for row in note_nlp_rows(document)]
    assert [("daily_mme=30" in text, "repeat=true" in text) for text in modifiers] == [(True, False), (False, True)]


def test_a_proposed_dose_keeps_its_words_and_its_condition():
    text = "Zorvia 5 mg daily, raise to 15 mg if pain returns."
    doses = [Span(7, 11, "5 mg", role="dose"), Span(28, 33, "15 mg", role="proposed")]
    mention = Medication(Span(0, 6, "Zorvia"), doses, frequency=[Span(12, 17, "daily", role="dose")])
    mention.steps = read_medication(mention, text)
    (resource,) = resources(format_bundle(Document("n", text, medications=[mention])))
    (dosage,) = resource["dosage"]
    assert (dosage["text"], dosage["doseAndRate"][0]["doseQuantity"]["value"]) == (text, 5)
    assert "additionalInstruction" not in dosage
