"""Each drug's status, time and action, from the cues that reach it and the heading above it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from medslot.clinical.baseline.items import Item
from medslot.clinical.baseline.sections import find_sections
from medslot.document import NAME
from medslot.languages.cues import Cue

_COSTS = {"word": 1, "known": 1, "nothing": 1, "joiner": 4, "terminator": 100}
_LIST_GAP = 3
_MOST_ITEMS = 40
_FIELDS = ("status", "when", "action")


def judge(text: str, sentences: Sequence[Sequence[Item]]) -> dict[int, dict[str, Any]]:
    """Return the status, when and action of each name that gets a record, by its entity's index."""
    names = [item for row in sentences for item in row if item.kind == NAME]
    sections = [(0, []), *find_sections(text, [name.start for name in names])]
    starts = [start for start, _ in sections]
    reaching = {entity: found for row in sentences for entity, found in _cues_by_drug(row).items()}
    verdicts = {
        name.entity: _verdict(reaching.get(name.entity, []), sections[bisect_right(starts, name.start) - 1][1])
        for name in names
    }
    return {entity: verdict for entity, verdict in verdicts.items() if verdict["status"] != "no_record"}


def _cues_by_drug(row: Sequence[Item]) -> dict[int, list[Cue]]:
    """A cue after its drug outranks those before it, and of those the first governs: "do not take"."""
    found: dict[int, list[Cue]] = defaultdict(list)
    for place, item in enumerate(row):
        if item.kind != "cue":
            continue
        ahead = [] if item.cue.side == "after" else list(_scope(row, place, 1))
        if item.cue.side != "before" and not ahead:
            for rank, drug in enumerate(_scope(row, place, -1)):
                if rank and any(cue.status for cue in found[drug]):
                    break
                found[drug].insert(0, item.cue)
        for drug in ahead:
            found[drug].append(item.cue)
    return found


def _scope(row: Sequence[Item], place: int, step: int) -> Iterator[int]:
    """Yield the first drug within a cue's reach and the rest of its list, up to another cue."""
    cue = row[place].cue
    # A cue that may stand on either side looks ahead only within its own phrase.
    left = min(cue.reach, _LIST_GAP) if cue.side == "either" and step > 0 else cue.reach
    distance, depth, in_list, last = 0, 0, False, place
    for index in range(place + step, len(row) if step > 0 else -1, step):
        if abs(index - last) > _MOST_ITEMS:
            return
        item = row[index]
        depth += step * ((item.kind == "(") - (item.kind == ")"))
        if item.kind == NAME:
            yield item.entity
            if depth < 0:  # A cue in brackets is about one drug.
                return
            left, distance, in_list = max(_LIST_GAP, cue.reach * (cue.status == "allergy")) * (step > 0), 0, True
            last = index
        elif depth <= 0:
            overrules = any(getattr(item.cue, key) and getattr(cue, key) for key in _FIELDS[: 1 if cue.status else 3])
            if item.kind == "cue" and (in_list or (overrules and distance > 1)):
                return
            distance += 0 if in_list and item.kind == "joiner" else _COSTS.get(item.kind, 0)
            if distance > left:
                return


def _verdict(cues: list[Cue], heading: list[Cue]) -> dict[str, Any]:
    said = [cue.status for cue in cues if cue.status]
    implied = next((cue.status for cue in heading if cue.status), None)
    if set(said[:2]) == {"denied", "allergy"} or (said == ["denied"] and implied == "allergy"):
        return {"status": "no_record"}
    status = said[0] if said and (not implied or said[0] in ("active", "no_record")) else implied or "active"
    status = "not_taken" if status == "denied" else status
    when = next((cue.when for cue in (*cues, *heading) if cue.when), "current")
    action = next((cue.action for cue in (*cues, *heading) if cue.action), None)
    return {
        "status": status,
        "when": "current" if status == "allergy" else "past" if (status, when) == ("stopped", "current") else when,
        "action": action if status in ("active", "possible") else None,
    }
