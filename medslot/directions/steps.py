"""From the stages of a direction to its steps."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from medslot.directions.asides import Placed, set_apart
from medslot.directions.dose import Context, Dose, Product, note_product, read_dose
from medslot.directions.grammar import read_phrases
from medslot.directions.phrases import AMOUNTS, is_volume
from medslot.directions.stages import DAYS, TIMES, TIMING, Stage, split_stages
from medslot.directions.timing import Timing, named_days, read_route, read_timing
from medslot.directions.totals import describe_amounts
from medslot.document import Step
from medslot.languages.words import Word, unmarked

_SETS_DOSE = AMOUNTS | {"unsure", "scaled"}
_SHARED = frozenset(["duration", "weekday", "weekdays", "days_on", "cycle", "rest", "route"])


@lru_cache(maxsize=1 << 15)
def read_steps(text: str, context: Context, product_text: str = "") -> tuple[Step, ...]:
    """Return the steps of a direction in which the drug's name is marked."""
    chunks = text.split()
    placed = set_apart(_placed(chunks), context.is_note, context.is_judged)
    stages = split_stages(placed)
    if any("damage" in stage.kinds or "suspect" in stage.kinds for stage in stages):
        routes = {read_route(stage, "") for stage in stages}
        is_prn = context.as_needed or any("prn" in stage.kinds for stage in stages)
        return (Step(route=routes.pop() if len(routes) == 1 else None, as_needed=is_prn, text=_words(chunks)),)
    product = replace(_product(product_text, context)) if product_text else Product()
    conditions = iter(_conditions(placed, chunks) if any("condition" in stage.kinds for stage in stages) else ())
    groups: list[list[tuple[Stage, int]]] = []
    for stage, end in zip(stages, [*(stage.start for stage in stages[1:]), len(chunks)], strict=True):
        if not groups or stage.link == "after":
            groups.append([])
        groups[-1].append((stage, end))
    steps: list[dict[str, Any]] = []
    dose, route, timing, number = None, None, Timing(), 1
    for group in groups:
        beside = [stage for stage, _ in group]
        _share(beside)
        rows: list[tuple[Stage, Dose | None, Dose | None, str | None, int, int]] = []
        for stage, end in group:
            if not {"route", "both_sides", "infusion", "od"}.isdisjoint(stage.kinds):
                note_product(stage, product, context) if "od" in stage.kinds else None
                route = read_route(stage, product.form) or (None if "route" in stage.kinds else route)
            if not _SETS_DOSE.isdisjoint(stage.kinds) or stage is stages[0]:
                dose = read_dose(stage, product, route, context)
            if rows and dose and rows[-1][1] == dose and _is_same_but_for_time(rows[-1][0], stage):
                rows[-1][0].add([Word("and"), *stage.phrases])
                rows[-1] = (*rows[-1][:5], end)
            else:
                rows.append((stage, dose, product.count, route, stage.start, end))
        for stage, own_dose, product.count, own_route, start, end in rows:
            if not TIMING.isdisjoint(stage.kinds) or "loose" in stage.kinds or len(rows) > 1:
                timing = _timing(stage, beside, product.form, context)
            condition = [next(conditions) for _ in stage.all("condition")][:1]
            fields = _schedule(stage, timing, len(stages) > 1)
            fields |= describe_amounts(stage, own_dose, timing, product, own_route, context)
            if not beside[-1].is_replaced:
                fields["text"] = _words(chunks[start if steps else 0 : max(end, start + 1)])
                fields["route"], fields["stage"], fields["condition"] = own_route, number, (condition or [None])[0]
                steps.append(fields)
        timing = timing if len(rows) == 1 else Timing()
        number += not beside[-1].is_replaced
    if len(steps) == 1:
        del steps[0]["stage"]
    return tuple([Step(**fields) for fields in steps])


def _placed(chunks: list[str]) -> Placed:
    return [pair for pair in zip(*read_phrases(chunks), strict=True) if pair[0].kind != "filler"]


@lru_cache(maxsize=1 << 12)
def _product(text: str, context: Context) -> Product:
    """Read a product's name, such as "amoxicillin 250 mg/5 mL suspension", in which any one amount is the strength."""
    stage, product = Stage("", 0), Product()
    stage.add([phrase for phrase, _ in _placed(text.split())])
    amounts = [a for a in note_product(stage, product, context) if a.kind in ("measure", "strength")]
    strengths = {Dose(a.low, a.high, a.name) for a in amounts if not is_volume(a.name)}
    if len(strengths) > 1 or not {"damage", "suspect", "unsure", "stray"}.isdisjoint(stage.kinds):
        return Product(product.form)
    product.strength = strengths.pop() if strengths and not (product.concentration or product.combination) else None
    product.rate = next(iter(stage.all("rate")), None)
    return product


def _share(beside: list[Stage]) -> None:
    """In "2 in the morning and 1 at night for 5 days", what comes last holds for both."""
    last = beside[-1]
    for stage in beside[:-1]:
        if last.link == "alternating" and "frequency" not in stage.kinds:
            stage.add(last.all("frequency"))
        if stage.kinds & TIMES and last.kinds & TIMES:
            is_spaced = "frequency" not in stage.kinds
            shared = _SHARED - stage.kinds - (DAYS if stage.kinds & DAYS else set())
            stage.add(
                [p for p in last.phrases if p.kind in shared or (is_spaced and p.kind == "frequency" and p.low < 1)]
            )


def _is_same_but_for_time(first: Stage, second: Stage) -> bool:
    def rest(stage: Stage) -> set[Word]:
        return {p for p in stage.phrases if p.kind in ("prn", "condition", "duration", "frequency") or p.kind in DAYS}

    return bool(first.kinds & TIMES and second.kinds & TIMES) and rest(first) == rest(second)


def _timing(stage: Stage, beside: list[Stage], form: str, context: Context) -> Timing:
    others = [other for other in beside if other is not stage]
    taken = {day for other in others if "except" not in other.kinds for day in named_days(other)}
    timing = read_timing(stage, taken, form, context.is_note and not others)
    if others and beside[-1].link == "alternating":
        is_daily = len(beside) == 2 and timing.per_day in ((1, 1), (0.5, 0.5))
        return Timing((0.5, 0.5), (1.0, 1.0), (48.0, 48.0), timing.times) if is_daily else Timing()
    # In "5 mg daily, 7.5 mg on Mondays", the second may replace the first or come on top of it.
    if taken and not timing.weekdays and not any(other.link in ("extra", "and") for other in others):
        return Timing()
    return timing


def _schedule(stage: Stage, timing: Timing, has_stages: bool) -> dict[str, Any]:
    kinds = stage.kinds
    fields: dict[str, Any] = {"times_of_day": timing.times, "weekdays": timing.weekdays}
    fields["per_day_low"], fields["per_day_high"] = timing.per_day or (None, None)
    fields["interval_hours_low"], fields["interval_hours_high"] = timing.interval or (None, None)
    fields["up_to"] = "up_to" in kinds or ("most" in kinds and "frequency" not in kinds)
    if "duration" in kinds:
        # A lone "day 3" is how far a course has come.
        spans = {p[2:4] for p in stage.all("duration") if has_stages or p.name != "numbered" or p.low > 1}
        low, high = spans.pop() if len(spans) == 1 else (0, 1)
        days = fields["days"] = low if low == high else None
        lengths = [p.low for p in stage.all("cycle")] + [p.low + (days or 0) for p in stage.all("rest")]
        if days and lengths and lengths[0] > days:
            fields["cycle_days_on"], fields["cycle_days"] = days, lengths[0]
    doses = {p.high for p in stage.all("doses") if not timing.per_day or p.name != "single"}
    if len(doses) == 1 and min(doses) > 0:
        fields["doses"] = doses.pop()
    return fields


def _conditions(placed: Placed, chunks: list[str]) -> list[str]:
    ends = [place + (phrase.kind in ("comma", "stop", "close")) for phrase, place in placed[1:]] + [len(chunks)]
    return [_words(chunks[at:end]) for (p, at), end in zip(placed, ends, strict=True) if p.kind == "condition"]


def _words(chunks: list[str]) -> str:
    return unmarked(" ".join(chunks)).strip(" ,;:…")
