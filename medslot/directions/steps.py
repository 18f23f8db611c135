"""From the words of a direction to its steps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from medslot.directions.amounts import Context, Product, is_volume, only
from medslot.directions.dose import note_product, read_dose, read_route
from medslot.directions.grammar import passes, run
from medslot.directions.stages import AMOUNTS, DAYS, TIMES, TIMING, Stage, split_stages
from medslot.directions.timing import Timing, read_timing
from medslot.directions.totals import Fields, describe_amounts
from medslot.document import Step
from medslot.languages.words import Word, read_words, unmarked

_HEAVIEST_UNIT = 10  # More grams than this are a tube or a tub.
_SETS_DOSE = AMOUNTS | {"unsure", "scaled"}


@lru_cache(maxsize=1 << 14)
def read_steps(text: str, context: Context, product_text: str = "") -> tuple[Step, ...]:
    """Return the steps of a direction in which the drug's name is marked."""
    chunks = text.split()
    groups = split_stages(*_phrases(chunks, context.setting))
    product = replace(_read_product(product_text, context)) if product_text else Product(context)
    found = list(_fields(groups, product))
    for (stage, fields), end in zip(found, [*(stage.start for stage, _ in found[1:]), len(chunks)], strict=True):
        fields["text"] = unmarked(chunks[stage.start : max(end, stage.start + 1)])
    steps = [fields for _, fields in found if fields["stage"]]
    steps[0]["stage"] = 1 if steps[1:] else None
    return tuple([Step(**fields) for fields in steps])


def _phrases(chunks: list[str], setting: str) -> tuple[list[Word], list[int]]:
    """Return the phrases that matter, and the chunk that each starts in. A condition is named by its words."""
    words, places = read_words(chunks)
    run(passes("phrases"), words, places)
    for at in [at for at, word in enumerate(words) if word.kind == "condition"]:
        end = places[at + 1] + (words[at + 1].kind in ("comma", "stop", "close")) if words[at + 1 :] else len(chunks)
        words[at] = Word("condition", unmarked(chunks[places[at] : end]).strip("()."))
    run(passes("clauses", setting), words, places)
    return words, places


def _fields(groups: list[list[Stage]], product: Product) -> Iterator[tuple[Stage, Fields]]:
    """A later step keeps the dose, route and timing that it does not restate: "40 mg daily, then 20 mg"."""
    last, timing, number = Stage(""), Timing(), 0
    for beside in groups:
        parts: list[Stage] = []
        for stage in beside:
            _share(stage, beside[-1])
            amounts, stage.route = note_product(stage, product), read_route(stage, last.route)
            if _SETS_DOSE.isdisjoint(stage.kinds):
                stage.dose, stage.count = last.dose, last.count
            else:
                stage.dose = read_dose(amounts, stage, product)
            if parts and stage.dose and stage.dose == last.dose and _is_same_but_for_time(last, stage):
                last.add([Word("and"), *stage.phrases])
            else:
                parts.append(last := stage)
        number += not beside[-1].is_replaced
        for stage in parts:
            if len(parts) > 1 or not TIMING.isdisjoint(stage.kinds):
                timing = read_timing(stage, beside, product.context.setting != "label")
            fields = _schedule(stage, timing, len(groups) > 1 or len(beside) > 1)
            fields["as_needed"] = product.context.as_needed or "prn" in stage.kinds
            fields["route"], fields["stage"] = stage.route, 0 if beside[-1].is_replaced else number
            describe_amounts(stage, timing, product, fields)
            yield stage, fields
        timing = timing if len(parts) == 1 else Timing()


@lru_cache(maxsize=1 << 12)
def _read_product(text: str, context: Context) -> Product:
    """Read a product's name, such as "amoxicillin 250 mg/5 mL suspension", in which any one amount is the strength."""
    stage, product = Stage(""), Product(context)
    stage.add(_phrases(text.split(), "label")[0])
    amounts = [a for a in note_product(stage, product) if a.kind in ("measure", "strength") and not is_volume(a.name)]
    sizes = [size for size in amounts if size.name != "g" or size.low <= _HEAVIEST_UNIT]
    if (sizes and not only(sizes)) or stage.kinds & {"unsure", "stray"}:
        return Product(context, product.form)
    product.strength = None if product.concentration or product.combination else only(sizes)
    product.rate = only(stage.all("rate"))
    return product


def _share(stage: Stage, last: Stage) -> None:
    """In "2 in the morning and 1 at night for 5 days", what comes last holds for both."""
    if last.link == "alternating" and "frequency" not in stage.kinds:
        stage.add(last.all("frequency"))
    if stage is not last and stage.kinds & TIMES and last.kinds & TIMES:
        own = stage.kinds | DAYS if stage.kinds & DAYS else stage.kinds
        stage.add([phrase for phrase in last.shared() if phrase.kind not in own])


def _is_same_but_for_time(*stages: Stage) -> bool:
    first, second = ({*stage.all("prn", "condition", "duration", "frequency", *DAYS)} for stage in stages)
    return first == second and all(stage.kinds & TIMES for stage in stages)


def _schedule(stage: Stage, timing: Timing, has_stages: bool) -> Fields:
    kinds = stage.kinds
    fields: Fields = {"times_of_day": timing.times, "weekdays": timing.weekdays}
    fields["per_day_low"], fields["per_day_high"] = timing.per_day or (None, None)
    fields["interval_hours_low"], fields["interval_hours_high"] = timing.interval or (None, None)
    fields["up_to"] = "up_to" in kinds
    fields["condition"] = stage.all("condition")[0].name if "condition" in kinds else None
    # A lone "day 3" is how far a course has come.
    spans = {end for p in stage.all("duration") if has_stages or p.name != "numbered" or p.low > 1 for end in p[2:4]}
    if len(spans) == 1 and (days := spans.pop()) >= 1:
        fields["days"], lengths = days, [p.low + days * (p.kind == "rest") for p in stage.all("cycle", "rest")]
        if lengths and lengths[0] > days:
            fields["cycle_days_on"], fields["cycle_days"] = days, lengths[0]
    doses = {p.high for p in stage.all("doses") if not timing.per_day or p.name != "single"}
    fields["doses"] = doses.pop() if len(doses) == 1 and min(doses) > 0 else None
    return fields
