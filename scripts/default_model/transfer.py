"""More text for the teacher to label, made from the sentences that we have.

The open notes name too few drugs to carry what the teacher knows over to a small network.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from medslot.document import NAME, Document
from medslot.preprocessing.sentences import split_sentences

# Clinicians say "tried", "declined" and "may consider" of other treatments all the time.
_OTHER_TREATMENT = re.compile(
    r"\b((?:to|of|on|for|with|without|no|not|and|or|from|about|off|any|his|her|[a-z]+(?:ed|ing)|continue|start|stop"
    r"|recommend|consider|need|needs|require|take|takes|use|uses|try|want|receive|avoid|hold|denies)\s)"
    r"(?:(?:the|a|an|this|these|some|any) )?(?:(?:physical|occupational|radiation|speech|medical|surgical"
    r"|conservative|operative|further|pain|blood|epidural|nerve) )?(?:medications?|medicines?|meds|pills|drugs"
    r"|therapy|treatments?|injections?|surgery|intervention|management|radiation|radiotherapy|dialysis|hemodialysis"
    r"|transfusions?|oxygen|CPAP|BiPAP|diet|exercises?|bracing|counseling|rehabilitation|inhalers?|drops|tube feeds)"
    r"(?=[,.;]|\s(?:and|or|but|was|were|is|are|has|had|will|would|should|may|for|in|at|as|to|if|since|which)\b)"
)
_HEADING = re.compile(r"(?m)^[A-Z][A-Z /&'-]{2,40}:")
_SENTENCE_LENGTHS = range(25, 280)
_OTHER_HEADING = 0.25


class _Sentence(NamedTuple):
    heading: str
    text: str
    names: list[tuple[int, int]]


def stand_ins(notes: Sequence[Document], rng: random.Random) -> list[str]:
    """Return the sentences about another treatment, with a drug put in its place."""
    drugs = [entity.text for note in notes for entity in note.entities if entity.label == NAME]
    return [
        sentence.heading + _OTHER_TREATMENT.sub(lambda found: found[1] + rng.choice(drugs), sentence.text, count=1)
        for note in notes
        for sentence in _sentences(note)
        if not sentence.names and _OTHER_TREATMENT.search(sentence.text)
    ]


def crossovers(notes: Sequence[Document], count: int, rng: random.Random) -> list[str]:
    """Return sentences that start as one and end as another, joined at a drug that follows the same word in both."""
    by_word: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for note in notes:
        for heading, text, names in _sentences(note):
            # Not a list's later items, which would be most of the draws and teach the least.
            for start, _ in names[:2]:
                by_word["".join(text[:start].lower().split()[-1:])].append((heading, text[:start], text[start:]))
    places = [(place, group) for group in by_word.values() if len(group) > 2 for place in group]
    texts = []
    for (heading, opening, _), group in rng.choices(places, k=count):
        other_heading, _, ending = rng.choice(group)
        texts.append((other_heading if rng.random() < _OTHER_HEADING else heading) + opening + ending)
    return texts


def _sentences(note: Document) -> Iterator[_Sentence]:
    headings = list(_HEADING.finditer(note.text))
    names = [(entity.start, entity.end) for entity in note.entities if entity.label == NAME]
    for start, end in split_sentences(note.text):
        heading = next((heading for heading in reversed(headings) if heading.start() <= start), None)
        start = max(start, heading.end()) if heading else start
        if end - start in _SENTENCE_LENGTHS:
            own = [(first - start, last - start) for first, last in names if start <= first and last <= end]
            lead = heading[0] + " " * (not note.text[start].isspace()) if heading else ""
            yield _Sentence(lead, note.text[start:end], own)
