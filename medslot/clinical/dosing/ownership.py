"""Which phrases near a drug are its own."""

from collections.abc import Iterator

from medslot.clinical.dosing.phrases import AMOUNTS, CONTENT, Phrase
from medslot.clinical.dosing.tokens import Cover

_CLAIMED = CONTENT | {"ceiling", "most_per_day", "number", "summed", "supplement"}
_PAUSES = frozenset({"comma", "and", "or", "then", "close", "open"})
# After one of these, what came before is complete, whatever follows.
_CLOSERS = frozenset({"comma", "stop", "close", "then", "for", "preposition", "anchor", "to", "in", "on", "and"})
# These belong to what came before, whatever word follows: "prn headache", "plus sliding scale insulin".
_RIDERS = frozenset({"prn", "supplement"})
# These carry a prescription on over a full stop: "Sertraline 100 mg tablets. Take half a tablet."
_RESUMERS = frozenset({"take", "then", "limit"})


def own_phrases(phrases: list[Phrase], spans: Cover, reasons: Cover) -> Iterator[Phrase]:
    """Yield the phrases that lie in the drug's spans or run on from them, and all connecting words.

    A model that finds "25 mg" but misses the "1/2 tab" after it would double the dose. So a phrase outside the
    spans counts too, if only words of the vocabulary lead to it and no other word, such as a drug, follows it.
    """
    pending: list[Phrase] = []
    is_linked = is_paused = False
    for index, phrase in enumerate(phrases):
        is_reason = phrase.kind != "supplement" and reasons.touches(phrase.start, phrase.end)
        if is_reason and not spans.touches(phrase.start, phrase.end):
            phrase.kind = "preposition"  # The "night" of "night sweats" is no frequency.
        is_own = phrase.kind == "name" or spans.touches(phrase.start, phrase.end)
        if is_own or phrase.kind in _CLOSERS or (phrase.kind in _RIDERS and not is_paused):
            yield from _settle(pending, is_linked or _is_count_of(pending, phrase))
            if is_own or phrase.kind not in _RIDERS or is_linked:
                yield phrase
            is_paused = phrase.kind in _PAUSES
            following = phrases[index + 1].kind if index + 1 < len(phrases) else None
            is_linked = is_own or (is_linked and (phrase.kind != "stop" or following in _RESUMERS))
        elif phrase.kind == "word":
            # What could not be read is passed on, as a reason for doubt.
            unread = [*(earlier for earlier in pending if _is_loose_number(earlier)), phrase] if is_linked else []
            yield from _settle(pending, False) + unread
            is_linked = False
        else:
            pending.append(phrase)
            is_paused = is_paused or phrase.kind in _PAUSES
    yield from _settle(pending, is_linked)


def _is_loose_number(phrase: Phrase) -> bool:
    return phrase.kind == "number" or phrase.name == "repeats"


def _settle(pending: list[Phrase], is_kept: bool) -> list[Phrase]:
    settled = [phrase for phrase in pending if is_kept or phrase.kind not in _CLAIMED]
    pending.clear()
    return settled


def _is_count_of(pending: list[Phrase], phrase: Phrase) -> bool:
    """Recognise the count in "half a tablet of metoprolol", "takes 3 Advil" and "two 25 mg tablets"."""
    kinds = [earlier.kind for earlier in pending if earlier.kind not in ("take", "filler", "article")]
    if phrase.kind == "name":
        return kinds in (["count", "of"], ["bare"], ["unsure"], ["unsure", "of"])
    return phrase.kind in AMOUNTS and kinds in (["count"], ["count", "of"], ["unsure"])
