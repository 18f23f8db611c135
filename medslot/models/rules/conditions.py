"""Find the conditions that are a drug's reason or its adverse event."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from medslot.document import NAME, Entity, Relation
from medslot.languages.cues import Cue, cues
from medslot.languages.drugs import identify
from medslot.languages.lexicon import read_data
from medslot.languages.phrases import Phrases, Token, spellings, tokenize
from medslot.models.rules.surroundings import surroundings

_STATED, _INFERRED = 0.75, 0.6
_UNCLAIMED = "condition"
BEHIND, AHEAD = 50, 200
"""How far from a condition, in characters, the drug that treats it may be."""
_NEW_TOPIC = re.compile(r"\n\s*(?:\n|#|\d+[.)]\s|[A-Z][\w ]{1,30}:)")
_REACH = 3
_WITHDRAWN = ("held", "stopped", "allergy")


def find_conditions(text: str, tokens: Sequence[Token], spans: Sequence[Entity]) -> Iterator[Entity]:
    """Yield the conditions of a sentence whose other spans are known, each labelled by its cue if it has one."""
    taken = {place for span in spans for place in range(span.start, span.end)}
    found = list(_conditions([token._replace(word=" ") if token.start in taken else token for token in tokens]))
    if not found:
        return
    beside = surroundings("conditions", tokens)
    names = [span.start for span in spans if span.label == NAME] or [-1]
    schedule_ends = {span.end for span in spans if span.label == "frequency"}
    meanings = {first: meaning for first, _, meaning in cues().find(tokens)}
    is_withdrawn = any(isinstance(cue, Cue) and cue.status in _WITHDRAWN for cue in meanings.values())
    label, reached = None, 0
    for first, last in found:
        start, end = tokens[first].start, tokens[last - 1].end
        before, after = range(first - _REACH + 1, first + 1), range(last, last + _REACH)
        said = {key for key, edges in beside.items() if not edges.isdisjoint(before if "_before" in key else after)}
        follows, precedes = names[0] < start, names[-1] > start
        if "denial_before" in said:
            label = None
        elif label and all(meanings.get(place) == "joiner" for place in range(reached, first)):
            pass  # The next in a list.
        elif (follows and ("harm_before" in said or (is_withdrawn and "cause_before" in said))) or (
            precedes and "harm_after" in said
        ):
            label = "adverse_event"
        elif "reason_before" in said or (precedes and "reason_after" in said) or tokens[first - 1].end in schedule_ends:
            label = "reason"
        else:
            label = None
        reached = last
        if "denial_before" not in said:
            yield Entity(label or _UNCLAIMED, start, end, text[start:end], _STATED)


def infer_reasons(text: str, entities: list[Entity]) -> Iterator[Relation]:
    """Make each condition with no cue a reason for the next drug of its paragraph that treats it, if one is near."""
    names = sorted((entity.start, index) for index, entity in enumerate(entities) if entity.label == NAME)
    for tail, entity in enumerate(entities):
        if entity.label != _UNCLAIMED:
            continue
        treating = {name for *_, (_, classes) in _listed()[0].find(tokenize(entity.text)) for name in classes}
        near = names[bisect_left(names, (entity.start - BEHIND,)) : bisect_left(names, (entity.end + AHEAD,))]
        for start, head in sorted(near, key=lambda name: name[0] < entity.start):
            concept = identify(entities[head].text)
            between = text[min(start, entity.start) : max(start, entity.start)]
            if concept and not treating.isdisjoint(concept.classes) and not _NEW_TOPIC.search(between):
                entities[tail] = replace(entity, label="reason", score=_INFERRED)
                yield Relation("reason", head, tail)
                break


def _conditions(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Yield each run of listed words that holds a condition: "acute left knee pain"."""
    phrases, endings = _listed()
    kinds = ["names" if token.word.endswith(endings) else "" for token in tokens]
    for first, last, (kind, _) in phrases.find(tokens):
        kinds[first:last] = [kind] * (last - first)
    start = 0
    for place, kind in enumerate([*kinds, ""]):
        if not kind:
            if "names" in kinds[start:place]:
                yield start, max(index for index in range(start, place) if kinds[index] != "modifiers") + 1
            start = place + 1


@cache
def _listed() -> tuple[Phrases[tuple[str, list[str]]], tuple[str, ...]]:
    """Return each listed word's kind with the classes that treat it, and the endings."""
    data = read_data("conditions")
    plurals = list(spellings(data["plurals"]))
    names = [
        (name, ("names", list(spellings(classes))))
        for classes, listed in data["treated_by"].items()
        for name in spellings(listed)
    ]
    names += [(name + ending, meaning) for name, meaning in names if not name.isupper() for ending in plurals]
    names += [(word, (kind, [])) for kind in ("modifiers", "tails") for word in spellings(data[kind])]
    return Phrases(names), tuple(spellings(data["endings"]))
