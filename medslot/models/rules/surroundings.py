"""The cues of `spans.yaml` that stand on either side of a span."""

from collections.abc import Sequence
from functools import cache

from medslot.languages.lexicon import read_data
from medslot.languages.phrases import Phrases, Token, spellings


def surroundings(group: str, tokens: Sequence[Token], places: Sequence[int] = ()) -> dict[str, set[int]]:
    """Return, for each list of a group, the tokens that its cues end before (`_before`) or start at (`_after`).

    If `places` are given, only those tokens are read.
    """
    read, places = ([tokens[place] for place in places], places) if places else (tokens, range(len(tokens)))
    return {
        key: {places[end - 1] + 1 if key.endswith("_before") else places[first] for first, end, _ in phrases.find(read)}
        for key, phrases in _lists(group).items()
    }


@cache
def _lists(group: str) -> dict[str, Phrases[None]]:
    lists = {key: listed for key, listed in read_data("spans")[group].items() if key.endswith(("_before", "_after"))}
    return {key: Phrases((spelling, None) for spelling in spellings(listed)) for key, listed in lists.items()}
