import pytest

from medslot.clinical.orders import OrderIndex, order_concept, order_steps
from medslot.clinical.reconciled_note import reconcile_note
from medslot.formats.orders import Order
from tests.clinical.mentions import note
from tests.clinical.prescriptions import describe

TODAY = "2024-03-10"
ZESTRIL = "current: Zestril, 10 mg daily"
RAISED = [ZESTRIL, "plan increase: Zestril, 20 mg daily"]
STOPPED = [ZESTRIL, "plan stopped: Zestril"]


def order(drug, dose=None, **values):
    return Order("row", drug, dose=dose, **values)


@pytest.mark.parametrize(
    ("mentions", "orders", "expected"),
    [
        ([ZESTRIL], [order("lisinopril", "0.01 g", per_day=1)], []),
        ([ZESTRIL], [order("lisinopril", "1 tablet")], []),
        ([ZESTRIL], [order("lisinopril 5 MG Oral Tablet", "2", per_day=1)], []),
        ([ZESTRIL], [order("lisinopril", "20 mg")], ["other_dose"]),
        ([ZESTRIL], [order("lisinopril", "10 mg", frequency="BID")], ["other_dose"]),
        ([ZESTRIL], [order("digoxin")], ["table_only", "note_only"]),
        ([ZESTRIL], [order(name, is_over=True, start="2020-01-01") for name in ("lisinopril", "digoxin")], []),
        (RAISED, [order("lisinopril", "10 mg")], ["other_dose"]),
        (RAISED, [order("lisinopril", "10 mg", side="before"), order("lisinopril", "20 mg", side="after")], []),
        (RAISED, [order("lisinopril", "10 mg", end=TODAY), order("lisinopril", "20 mg", start=TODAY)], []),
        (STOPPED, [order("lisinopril")], ["stopped_but_ordered"]),
        (STOPPED, [order("lisinopril", end=TODAY)], []),
        (STOPPED, [order("lisinopril", side="before")], []),
        ([ZESTRIL, "plan start: digoxin"], [order("lisinopril", side="before")], []),
        (["current not_taken: aspirin"], [order("aspirin")], ["table_only"]),
        (["during: fentanyl, 50 mcg"], [order("fentanyl", "25 mcg")], []),
        (["current allergy: penicillin"], [order("Augmentin")], ["allergy", "table_only"]),
        (["current allergy: sulfa"], [order("Bactrim DS")], ["allergy", "table_only"]),
        (["current allergy: oxycodone"], [order("Percocet")], ["allergy", "table_only"]),
        (["current allergy: Motrin"], [order("ibuprofen")], ["allergy"]),
        (["current allergy: Motrin"], [order("naproxen")], ["table_only"]),
        (["current: Lantus"], [order("Insulin")], []),
        (["current: Zorvia"], [order("Zorvia 52 MG Intrauterine System")], []),
        (["current: losartan", "current: HCTZ"], [order("Hyzaar")], []),
        (["current: Keppra, 750 mg BID"], [order("Keppra", f"{mg} mg", per_day=2) for mg in (250, 500)], []),
    ],
)
def test_discrepancies(mentions, orders, expected):
    assert [found.kind for found in reconcile_note(note(*mentions, date=TODAY), orders).discrepancies] == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, "-"),
        ({"dose": "20"}, "-"),
        ({"dose": "1", "per_day": 2}, "10 mg, 2/d"),
        ({"dose": "5-10", "unit": "mg", "frequency": "Q6H:PRN"}, "5-10 mg, 4/d, prn"),
        ({"sig": "Take 2 tablets daily"}, "20 mg, 1/d"),
    ],
)
def test_a_strength_is_a_dose_only_with_a_count(values, expected):
    assert describe(order_steps(order("Oxycodone 10 MG Oral Tablet", **values))) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("NDA012345 0.3 ML Epinephrine 1 MG/ML Auto-Injector", ("epinephrine",)),
        ("Aspirin 81 MG Oral Tablet [Zorvia]", ("aspirin",)),
        ("aspirin or clopidogrel study kit", None),
    ],
)
def test_a_pharmacys_names(name, expected):
    concept = order_concept(order(name))
    assert (concept and concept.ingredients) == expected


def test_a_note_gets_the_orders_of_its_id_or_of_its_patient_on_its_day():
    spans = {"ended": "2024-03-09", "last day": TODAY, "open": None}
    orders = [order(name, patient="7", start="2024-01-01", end=end) for name, end in spans.items()]
    orders += [order("later", patient="7", start="2024-03-11"), order("another's", patient="07", start=TODAY)]
    with OrderIndex(orders) as index:
        assert [found.drug for found in index.orders_of(note(patient="7", date=TODAY))] == ["last day", "open"]
        assert index.orders_of(note(patient="7")) is None
    with OrderIndex([order("own", note="n"), order("other", note="m", patient="7", start=TODAY)]) as index:
        assert [found.drug for found in index.orders_of(note(patient="7", date=TODAY))] == ["own"]
