"""A language's headings and cues. `en/cues.yaml` explains their format."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from medslot.document import Action, When
from medslot.languages.lexicon import read_data
from medslot.languages.phrases import Phrases, spellings


@dataclass(frozen=True, slots=True)
class Cue:
    """What a heading or a phrase implies of a drug."""

    status: str | None = None
    when: When | None = None
    action: Action | None = None
    side: str = "before"
    reach: int = 3


@cache
def cues(language: str = "en") -> Phrases[Cue | str]:
    """Return the cues, and the marks of scope, each of which means the name of its kind."""
    data = read_data("cues", language)
    marks = [(spelling, kind) for kind, listed in data["marks"].items() for spelling in spellings(listed)]
    return Phrases([*_spelt(data["cues"]), *marks])


@cache
def headings(language: str = "en") -> Phrases[tuple[int, Cue]]:
    """Return the words of headings, each with its rank."""
    listed = _spelt(read_data("headings", language))
    return Phrases((spelling, (rank, cue)) for rank, (spelling, cue) in enumerate(listed))


def heading_spellings(language: str = "en") -> list[str]:
    """Return every listed heading, in lower case."""
    return [spelling for spelling, _ in _spelt(read_data("headings", language))]


def _spelt(entries: list[dict[str, Any]]) -> list[tuple[str, Cue]]:
    spelt = []
    for entry in entries:
        listed, reach = entry.pop("words"), int(entry.pop("reach", 3))
        spelt += [(spelling, Cue(**entry, reach=reach)) for spelling in spellings(listed)]
    return spelt
