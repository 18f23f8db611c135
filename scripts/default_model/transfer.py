"""Real sentences about other treatments, with a drug put in their place, for the teacher to label.

The open notes name too few drugs to teach a small network how clinicians say "tried", "declined" or "may consider".
They say it of surgery, therapy and tests all the time.
"""

import random
import re
from collections.abc import Iterator, Sequence

from medslot.document import NAME, Document
from medslot.preprocessing.sentences import split_sentences

_STAND_IN = re.compile(
    r"\b((?:to|of|on|for|with|without|no|not|and|or|from|about|off|any|his|her|[a-z]+(?:ed|ing)|continue|start|stop"
    r"|recommend|consider|need|needs|require|take|takes|use|uses|try|want|receive|avoid|hold|denies)\s)"
    r"(?:(?:the|a|an|this|these|some|any) )?(?:(?:physical|occupational|radiation|speech|medical|surgical"
    r"|conservative|operative|further|pain|blood|epidural|nerve) )?(?:medications?|medicines?|meds|pills|drugs"
    r"|therapy|treatments?|injections?|surgery|intervention|management|radiation|radiotherapy|dialysis|hemodialysis"
    r"|transfusions?|oxygen|CPAP|BiPAP|diet|exercises?|bracing|counseling|rehabilitation|inhalers?|drops|tube feeds)"
    r"(?=[,.;]|\s(?:and|or|but|was|were|is|are|has|had|will|would|should|may|for|in|at|as|to|if|since|which)\b)"
)
_HEADING = re.compile(r"(?m)^[A-Z][A-Z /&'-]{2,40}:")
_LONGEST_SENTENCE = 320


def transfer_passages(notes: Sequence[Document], seed: int = 0) -> list[Document]:
    """Return each such sentence under its heading, with the end of the sentence before it."""
    rng = random.Random(seed)
    names = [" ".join(e.text.split()) for note in notes for e in note.entities if e.label == NAME]
    texts = {
        f"{lead}{_STAND_IN.sub(lambda found: found[1] + rng.choice(names), sentence, count=1)}": note.id
        for note in notes
        for lead, sentence in _sentences(note)
    }
    return [Document(f"{key}#{number}", text) for number, (text, key) in enumerate(texts.items())]


def _sentences(note: Document) -> Iterator[tuple[str, str]]:
    text = note.text
    for start, end in split_sentences(text):
        is_free = not any(e.label == NAME and start <= e.start < end for e in note.entities)
        if is_free and end - start <= _LONGEST_SENTENCE and _STAND_IN.search(text, start, end):
            *_, heading = None, *_HEADING.finditer(text, 0, start)
            if heading is None or _HEADING.match(text, start):
                yield "", text[start:end]
            else:
                before = text[heading.end() : start]
                yield (
                    heading[0] + (before if len(before) < 60 else " " + before[-60:].partition(" ")[2]),
                    text[start:end],
                )
