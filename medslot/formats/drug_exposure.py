"""Eras as rows of the DRUG_EXPOSURE table of the OMOP Common Data Model 5.4."""

from collections.abc import Iterator, Sequence
from datetime import date

from medslot.era import LAST_NOTE, Era
from medslot.formats.omop import concept_id, format_record, join_modifiers
from medslot.formats.omop_ids import integer_id

COLUMNS = (
    "drug_exposure_id",
    "person_id",
    "drug_concept_id",
    "drug_exposure_start_date",
    "drug_exposure_start_datetime",
    "drug_exposure_end_date",
    "drug_exposure_end_datetime",
    "verbatim_end_date",
    "drug_type_concept_id",
    "stop_reason",
    "refills",
    "quantity",
    "days_supply",
    "sig",
    "route_concept_id",
    "lot_number",
    "provider_id",
    "visit_occurrence_id",
    "visit_detail_id",
    "drug_source_value",
    "drug_source_concept_id",
    "route_source_value",
    "dose_unit_source_value",
)

_NLP_TYPE = 32858
_SOURCE_WIDTH = 50
_LARGEST_QUANTITY = 1e15


class DrugExposures:
    """Formats one patient after another, and keeps apart two whose ids would give one number."""

    def __init__(self) -> None:
        self._taken: set[int] = set()

    def __call__(self, eras: Sequence[Era]) -> Iterator[str]:
        """Yield lines of CSV without the first column, for the eras that have both dates."""
        source = eras[0].patient
        while (person := integer_id(source)) in self._taken:
            source += "#"
        self._taken.add(person)
        for era in eras:
            if era.start_date and era.end_date:
                days = (date.fromisoformat(era.end_date) - date.fromisoformat(era.start_date)).days + 1
                values = _values(era, person, days)
                yield format_record(values.get(column) for column in COLUMNS[1:])


def _values(era: Era, person: int, days: int) -> dict[str, object]:
    is_exact = era.dose_unit == "mg" and era.daily_dose_low == era.daily_dose_high and not era.as_needed
    quantity = round((era.daily_dose_high or 0) * days, 6) if is_exact else 0
    source = join_modifiers([("person_source_value", era.patient)]) if person < 0 else None
    return {
        "person_id": person,
        "drug_concept_id": concept_id(era.concept_system, era.concept_code),
        "drug_exposure_start_date": era.start_date,
        "drug_exposure_end_date": era.end_date,
        "verbatim_end_date": era.end_date if era.stated_end == era.end_date else None,
        "drug_type_concept_id": _NLP_TYPE,
        "stop_reason": None if era.end_reason == LAST_NOTE else era.end_reason,
        "quantity": quantity if 0 < quantity < _LARGEST_QUANTITY else None,
        "sig": ";".join(filter(None, [source, era.directions])) or None,
        "route_concept_id": 0,
        "drug_source_value": era.ingredient[:_SOURCE_WIDTH],
        "drug_source_concept_id": 0,
        "route_source_value": era.route and era.route[:_SOURCE_WIDTH],
        "dose_unit_source_value": era.dose_unit and era.dose_unit[:_SOURCE_WIDTH],
    }
