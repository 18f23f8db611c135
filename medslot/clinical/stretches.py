"""Follow one ingredient of one product from note to note, cutting its use into stretches of one dose."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from medslot.clinical.dosages import Dosage, compare, undated
from medslot.clinical.observations import UNCLEAR, Observation
from medslot.clinical.periods import Period, period
from medslot.clinical.same_day import settle
from medslot.era import LAST_NOTE, STOPS

_NEW_DOSES = ("increased", "decreased", "changed")
# A stop within OMOP's persistence window of an end is that end, told again.
_RETOLD_DAYS = 30


@dataclass(slots=True)
class Stretch:
    """Days are inclusive. `opened` and `closed` are the observations that began and ended it."""

    dosage: Dosage
    start: int | None
    start_reason: str
    opened: Observation
    seen: list[Observation] = field(default_factory=list)
    end: int | None = None
    end_reason: str = LAST_NOTE
    closed: Observation | None = None
    stated_start: str | None = None
    stated_end: str | None = None


def follow(observations: Sequence[Observation]) -> list[Stretch]:
    """Return the stretches of observations that are sorted by date. One that nothing ends has no end."""
    use, given = _Use(), []
    for date, notes in groupby(observations, key=lambda seen: seen.date):
        day, todays = _day(date), list(notes)
        if doses := [seen for seen in todays if seen.change == "given"]:
            dosage = max((seen.other or Dosage() for seen in doses), key=lambda one: one.detail)
            given.append(Stretch(dosage, day, "given", doses[0], doses, day, "given"))
        if rest := [seen for seen in todays if seen.change != "given"]:
            use.read(day, rest)
    return [*use.past, *use.done, *use.plan, *given]


class _Use:
    """`plan` holds the stretch that runs and those that are to follow it; `past`, what ended before the notes tell."""

    def __init__(self) -> None:
        self.past: list[Stretch] = []
        self.done: list[Stretch] = []
        self.plan: list[Stretch] = []
        self._prescribed: tuple[Dosage, ...] = ()
        self._confirmed = self._today = 0
        self._notes: list[Observation] = []

    def read(self, day: int, notes: list[Observation]) -> None:
        self._today, self._notes = day, notes
        self._retire(day - 1)
        seen = settle(notes, bool(self.plan))
        if seen.after:
            self._take(seen, seen.after)
            self._confirmed = day
        else:
            self._give_up(seen)

    def _take(self, seen: Observation, stages: tuple[Dosage, ...]) -> None:
        if self._is_retold(seen, stages):
            self._cite((self.plan or self.done[-1:])[0])
            return
        self._prescribed = stages
        if not self.plan and seen.before and seen.before.detail and seen.change in _NEW_DOSES:
            self._arrive(seen, seen.before)
        stated = seen.start or (seen.since if seen.change == "continued" else None)
        if self.plan and (self.plan[0].start or 0) > self._today:
            self.plan = []  # It had not begun, and this note knows better when it does.
        stages = self._timed(seen, stages, period(stated))
        reason = self._why_new(seen, stages[0])
        if reason:
            self._begin(seen, stages[0], reason, stated)
        else:
            self._go_on(stated)
        if stages[0].days or seen.end:
            self._schedule(seen, stages, period(stated))
        self._retire(self._today - 1)

    def _is_retold(self, seen: Observation, stages: tuple[Dosage, ...]) -> bool:
        """A course that a note repeats does not begin again, unless it is prescribed anew as it runs out."""
        if not stages[0].days or _numbers(stages) != _numbers(self._prescribed):
            return False
        if not self.plan:
            return not seen.is_prescribed and bool(self.done) and self.done[-1].end_reason == "course_ended"
        left = (self.plan[-1].end or self._today) - self._today
        return not seen.is_prescribed or len(stages) > 1 or 2 * left >= stages[0].days

    def _timed(self, seen: Observation, stages: tuple[Dosage, ...], stated: Period | None) -> tuple[Dosage, ...]:
        """Durations count from a stated day, if they reach today, or from a prescription."""
        days = sum(stage.days or 0 for stage in stages)
        is_dated = stated and stated.first == stated.last and stated.first + days > self._today + 1
        return stages if seen.is_prescribed or is_dated else (undated(stages),)

    def _why_new(self, seen: Observation, dosage: Dosage) -> str | None:
        """Return why a new stretch begins, or None if the one that runs goes on."""
        if not self.plan:
            if self.done and self.done[-1].end_reason in STOPS and seen.change in ("started", "continued"):
                return "restarted"
            return "first_seen" if seen.change in ("continued", UNCLEAR) else seen.change
        old = self.plan[0].dosage
        if seen.change == UNCLEAR:
            return UNCLEAR if old.detail else None
        change = compare(old, dosage)
        if seen.change in _NEW_DOSES and (change == "changed" or not (change or (old.detail and dosage.detail))):
            return seen.change
        return change or ("dose_stated" if dosage.detail > old.detail else None)

    def _arrive(self, seen: Observation, dosage: Dosage) -> None:
        """Note what was taken on arrival, of which no earlier note tells."""
        self._begin(seen, dosage, "first_seen", seen.since)

    def _begin(self, seen: Observation, dosage: Dosage, reason: str, stated: str | None) -> None:
        start = self._start(period(stated))
        if self.plan:
            old, self.plan = self.plan[0], self.plan[:1]
            if start <= max(self._confirmed, old.start or 0):
                start, stated = max(start, self._today), None
            self._end(old, max(start - 1, old.start or 0), reason, seen)
            self._cite(old)
            self._retire(self._today)
        elif self.done and self.done[-1].end_reason == "held" and not dosage.detail and reason == "restarted":
            dosage = self.done[-1].dosage
        self.plan.append(Stretch(dosage, start, reason, seen, [*self._notes], stated_start=stated))

    def _start(self, stated: Period | None) -> int:
        """A start that lies before the end of an earlier stretch is the drug's first, and not this stretch's."""
        free = (self.done[-1].end or 0) + 1 if self.done else 0
        return max(stated.first, free) if stated and stated.last >= free else self._today

    def _go_on(self, stated: str | None) -> None:
        running = self.plan[0]
        self._cite(running)
        first = self.done[0] if self.done else running
        begun = period(stated)
        if begun and first.start_reason == "first_seen" and not first.stated_start and begun.first < (first.start or 0):
            first.start, first.stated_start = begun.first, stated

    def _schedule(self, seen: Observation, stages: tuple[Dosage, ...], stated: Period | None) -> None:
        """Lay out a course, or the stages of a taper, from the stretch that the note speaks of."""
        at = int(len(self.plan) > 1 and self.plan[1].opened is seen)
        del self.plan[at + 1 :]
        stretch, day = self.plan[-1], max(self._today, self.plan[-1].start or 0)
        if stated and stated.first == stated.last and stated.first + sum(s.days or 0 for s in stages) > self._today:
            day = stated.first
        stretch.end, stretch.end_reason = None, LAST_NOTE
        for stage, following in zip(stages, [*stages[1:], None], strict=True):
            if not stage.days:
                break
            day = max(day + stage.days, (stretch.start or 0) + 1)
            reason = compare(stage, following) or "changed" if following else "course_ended"
            self._end(stretch, day - 1, reason, seen)
            if following:
                self.plan.append(stretch := Stretch(following, day, reason, seen, [*self._notes]))
        if (until := period(seen.end)) and until.last >= max(self._today, stretch.start or 0):
            self._end(stretch, until.last, "course_ended", seen, seen.end)

    def _give_up(self, seen: Observation) -> None:
        reason = "reported_past" if seen.change == "past" else seen.change
        ended = period(seen.end)
        if ended and ended.first > self._today and seen.change != "stopped":
            ended = None  # "Hold until Monday" names the end of the hold.
        told = ended or (period(seen.start) if seen.change == "past" else None)
        is_older = bool(told and (earliest := [*self.done, *self.plan]) and told.last < (earliest[0].start or 0))
        if seen.before and not self.plan and not self._is_same_end() and not (ended and ended.last < self._today):
            self._arrive(seen, seen.before)
        if self.plan and not is_older and not (ended and self.done and ended.last <= (self.done[-1].end or 0)):
            last = self._today if not ended or ended.first <= self._today <= ended.last else ended.last
            self._stop(max(last, min(self._today, self.plan[0].start or 0)), reason, seen, seen.end if ended else None)
        elif self.done and not is_older:
            if reason in ("stopped", "allergy") and self.done[-1].end_reason == "held":
                self.done[-1].end_reason, self.done[-1].closed = reason, seen
            if self._is_same_end() or seen.adverse_events:
                self._cite(self.done[-1])
        elif reason not in ("not_taken", "allergy"):
            self._recall(seen, reason, ended)

    def _is_same_end(self) -> bool:
        last = self.done[-1] if self.done else None
        return bool(last and (last.end_reason == "held" or self._today - (last.end or 0) <= _RETOLD_DAYS))

    def _stop(self, last: int, reason: str, seen: Observation, stated: str | None) -> None:
        self.plan = [stretch for stretch in self.plan if (stretch.start or 0) <= last]
        if self.plan:
            self._end(self.plan[-1], min(last, self.plan[-1].end or last), reason, seen, stated)
            self._cite(self.plan[-1])
        self._retire(self._today)

    def _recall(self, seen: Observation, reason: str, ended: Period | None) -> None:
        """Keep use that ended before any note saw it. Notes that agree on its dates tell of the same use."""
        stated_start, stated_end = seen.start or seen.since, seen.end if ended else None
        same = (
            old
            for old in self.past
            if all(
                not a or not b or a == b for a, b in ((old.stated_start, stated_start), (old.stated_end, stated_end))
            )
        )
        if (stretch := next(same, None)) is None:
            dosage = seen.before or seen.other or Dosage()
            self.past.append(stretch := Stretch(dosage, None, "past", seen, end_reason=reason, closed=seen))
        self._cite(stretch)
        if ended:
            stretch.end, stretch.stated_end = min(ended.last, stretch.end or self._today), stated_end
        if (begun := period(stated_start)) and begun.first <= (stretch.end or self._today):
            stretch.start, stretch.stated_start = begun.first, stated_start
        if stretch.start and stretch.end and stretch.start > stretch.end:
            stretch.start = stretch.stated_start = None

    def _end(self, stretch: Stretch, last: int, reason: str, seen: Observation, stated: str | None = None) -> None:
        stretch.end, stretch.end_reason, stretch.closed, stretch.stated_end = last, reason, seen, stated

    def _cite(self, stretch: Stretch) -> None:
        if not stretch.seen or stretch.seen[-1] is not self._notes[-1]:
            stretch.seen += self._notes

    def _retire(self, day: int) -> None:
        while self.plan and (end := self.plan[0].end) is not None and end <= day:
            self.done.append(self.plan.pop(0))


def _numbers(stages: Sequence[Dosage]) -> list[tuple[object, ...]]:
    return [(stage.average, stage.unit, stage.days) for stage in stages]


def _day(date: str) -> int:
    return (period(date) or Period(1, 1)).first
