"""From the stages of a direction to its steps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from medslot.directions.asides import Placed, set_apart
from medslot.directions.dose import Context, Dose, Product, note_product, read_dose
from medslot.directions.grammar import read_phrases
from medslot.directions.phrases import AMOUNTS, is_volume
from medslot.directions.stages import DAYS, TIMES, TIMING, Stage, is_shared, split_stages
from medslot.directions.timing import Timing, named_days, read_route, read_timing
from medslot.directions.totals import Fields, describe_amounts
from medslot.document import Step
from medslot.languages.words import Word, unmarked

_LONGEST_CACHED, _MOST_SIDE_BY_SIDE = 300, 24
_HEAVIEST_UNIT = 10  # More grams than this are a tube or a tub.
_ROUTES = frozenset(["route", "both_sides", "infusion", "od"])
_SETS_DOSE = AMOUNTS | {"unsure", "scaled"}


def read_steps(text: str, context: Context, product_text: str = "") -> tuple[Step, ...]:
    """Return the steps of a direction in which the drug's name is marked."""
    return (_read if len(text) < _LONGEST_CACHED else _read.__wrapped__)(text, context, product_text)


@lru_cache(maxsize=1 << 15)
def _read(text: str, context: Context, product_text: str) -> tuple[Step, ...]:
    chunks = text.split()
    stages = split_stages(set_apart(_placed(chunks), context.is_note, context.is_judged), len(chunks))
    groups: list[list[Stage]] = []
    for stage in stages:
        if not groups or stage.link == "after":
            groups.append([])
        groups[-1].append(stage)
    kinds = set().union(*[stage.kinds for stage in stages])
    if "damage" in kinds or "suspect" in kinds or max(map(len, groups)) > _MOST_SIDE_BY_SIDE:
        routes = {read_route(stage, "") for stage in stages}
        route = routes.pop() if len(routes) == 1 else None
        return (Step(route=route, as_needed=context.as_needed or "prn" in kinds, text=unmarked(chunks)),)
    product = replace(read_product(product_text, context)) if product_text else Product()
    steps = list(_fields(groups, product, context, chunks))
    if len(steps) == 1:
        del steps[0]["stage"]
    return tuple([Step(**fields) for fields in steps])


def _fields(groups: list[list[Stage]], product: Product, context: Context, chunks: list[str]) -> Iterator[Fields]:
    """A later step keeps the dose, route and timing that it does not restate: "40 mg daily, then 20 mg"."""
    dose, route, timing, number = None, None, Timing(), 1
    for beside in groups:
        _share(beside)
        parts: list[tuple[Stage, Dose | None, Dose | None, str | None]] = []
        for stage in beside:
            amounts = note_product(stage, product, context)
            if not _ROUTES.isdisjoint(stage.kinds):
                route = read_route(stage, product.form) or (None if "route" in stage.kinds else route)
            if not _SETS_DOSE.isdisjoint(stage.kinds):
                dose = read_dose(amounts, stage, product, route, context)
            if parts and dose and parts[-1][1] == dose and _is_same_but_for_time(parts[-1][0], stage):
                parts[-1][0].add([Word("and"), *stage.phrases])
                parts[-1][0].end = stage.end
            else:
                parts.append((stage, dose, product.count, route))
        for stage, own_dose, product.count, own_route in parts:
            if not TIMING.isdisjoint(stage.kinds) or "loose" in stage.kinds or len(parts) > 1:
                timing = _timing(stage, beside, product.form, context)
            if not beside[-1].is_replaced:
                fields = _schedule(stage, timing, len(groups) > 1 or len(beside) > 1)
                fields |= describe_amounts(stage, own_dose, timing, product, own_route, context)
                fields["route"], fields["stage"] = own_route, number
                fields["text"] = unmarked(chunks[stage.start : max(stage.end, stage.start + 1)])
                yield fields
        timing = timing if len(parts) == 1 else Timing()
        number += not beside[-1].is_replaced


def _placed(chunks: list[str]) -> Placed:
    """Return the phrases that matter, each with its place. A condition is named by its words."""
    phrases, places = read_phrases(chunks)
    for index in [index for index, phrase in enumerate(phrases) if phrase.kind == "condition"]:
        is_last = index + 1 == len(phrases)
        end = len(chunks) if is_last else places[index + 1] + (phrases[index + 1].kind in ("comma", "stop", "close"))
        phrases[index] = Word("condition", unmarked(chunks[places[index] : end]).strip("()."))
    return [pair for pair in zip(phrases, places, strict=True) if pair[0].kind != "filler"]


@lru_cache(maxsize=1 << 12)
def read_product(text: str, context: Context) -> Product:
    """Read a product's name, such as "amoxicillin 250 mg/5 mL suspension", in which any one amount is the strength."""
    stage, product = Stage("", 0), Product()
    stage.add([phrase for phrase, _ in _placed(text.split())])
    amounts = [a for a in note_product(stage, product, context) if a.kind in ("measure", "strength")]
    strengths = {Dose(a.low, a.high, a.name) for a in amounts if not is_volume(a.name)}
    strengths = {size for size in strengths if size.unit != "g" or size.low <= _HEAVIEST_UNIT}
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
            own = stage.kinds | DAYS if stage.kinds & DAYS else stage.kinds
            stage.add([phrase for phrase in last.phrases if is_shared(phrase) and phrase.kind not in own])


def _is_same_but_for_time(first: Stage, second: Stage) -> bool:
    def rest(stage: Stage) -> set[Word]:
        return {p for p in stage.phrases if p.kind in ("prn", "condition", "duration", "frequency") or p.kind in DAYS}

    return bool(first.kinds & TIMES and second.kinds & TIMES) and rest(first) == rest(second)


def _timing(stage: Stage, beside: list[Stage], form: str, context: Context) -> Timing:
    others = [other for other in beside if other is not stage]
    taken = {day for other in others if "except" not in other.kinds for day in named_days(other)}
    timing = read_timing(stage, taken, form, context.is_note and not others)
    if "bare" in stage.kinds and len({count.high for count in stage.all("count") + stage.all("bare")}) > 1:
        return Timing()  # In "1 tablet 3 daily", the 3 may be the times.
    if others and beside[-1].link == "alternating":
        is_daily = len(beside) == 2 and timing.per_day in ((1, 1), (0.5, 0.5))
        return Timing((0.5, 0.5), (1.0, 1.0), (48.0, 48.0), timing.times) if is_daily else Timing()
    # In "5 mg daily, 7.5 mg on Mondays", the second may replace the first or come on top of it.
    if taken and not timing.weekdays and not any(other.link in ("extra", "and") for other in others):
        return Timing()
    return timing


def _schedule(stage: Stage, timing: Timing, has_stages: bool) -> Fields:
    kinds = stage.kinds
    fields: Fields = {"times_of_day": timing.times, "weekdays": timing.weekdays}
    fields["per_day_low"], fields["per_day_high"] = timing.per_day or (None, None)
    fields["interval_hours_low"], fields["interval_hours_high"] = timing.interval or (None, None)
    fields["up_to"] = "up_to" in kinds or ("most" in kinds and "frequency" not in kinds)
    if "condition" in kinds:
        fields["condition"] = stage.all("condition")[0].name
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
