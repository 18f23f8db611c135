"""One patient's eras, from the observations of all their notes in any order."""

from collections.abc import Iterable
from functools import lru_cache

from medslot.clinical.observations import Observation
from medslot.clinical.periods import iso
from medslot.clinical.references import histories
from medslot.clinical.sites import classes_at, is_local
from medslot.clinical.stretches import Stretch, follow
from medslot.era import LAST_NOTE, Era
from medslot.languages.drugs import identify


def patient_eras(patient: str, observations: Iterable[Observation], last_note: str) -> list[Era]:
    """Return the eras by ingredient and date. One that nothing ends runs to the date of the patient's last note."""
    eras = [_era(patient, stretch, last_note) for seen in histories(observations) for stretch in follow(seen)]
    return sorted(eras, key=lambda era: (era.ingredient, era.start_date or ""))


def _era(patient: str, stretch: Stretch, last_note: str) -> Era:
    dosage, opened, seen = stretch.dosage, stretch.opened, stretch.seen
    start, end = (iso(day) if day else None for day in (stretch.start, stretch.end))
    return Era(
        patient,
        opened.ingredient,
        start,
        max(last_note, start or "") if stretch.end_reason == LAST_NOTE else end,
        dosage.daily_low,
        dosage.daily_high,
        dosage.unit,
        stretch.start_reason,
        stretch.end_reason,
        notes=_listed(one.note for one in seen),
        last_seen=seen[-1].date,
        drug=_listed(one.quotes[0].name for one in seen),
        classes=_classes(opened.ingredient, opened.site),
        dose_low=dosage.dose_low,
        dose_high=dosage.dose_high,
        per_day_low=dosage.per_day_low,
        per_day_high=dosage.per_day_high,
        as_needed=dosage.as_needed,
        route=dosage.route or (opened.site if is_local(opened.site) else None),
        daily_mme=dosage.mme,
        directions=dosage.words,
        reason=_listed(words for one in seen for words in one.reasons),
        adverse_event=_listed(words for one in seen for words in one.adverse_events),
        stated_start=stretch.stated_start,
        stated_end=stretch.stated_end,
        start_words=opened.quotes[0].words,
        end_words=stretch.closed.quotes[0].words if stretch.closed else None,
        product=f"{opened.product} ({opened.site})" if is_local(opened.site) else opened.product,
        is_known_drug=opened.is_known,
        quotes=tuple(quote for one in seen for quote in one.quotes),
    )


def _listed(texts: Iterable[str]) -> str | None:
    return "; ".join(dict.fromkeys(texts)) or None


@lru_cache(maxsize=10_000)
def _classes(ingredient: str, site: str | None) -> str | None:
    concept = identify(ingredient)
    return _listed(classes_at(site, concept.classes)) if concept else None
