"""The cues of `spans.yaml` that stand on either side of a span."""

from collections.abc import Sequence
from functools import cache

from medslot.languages.lexicon import read_data
from medslot.languages.phrases import Phrases, Token, spellings


def surroundings(group: str, tokens: Sequence[Token]) -> dict[str, set[int]]:
    """Return, for each list of a group, the tokens that its cues end before (`_before`) or start at (`_after`)."""
    return {
        key: {last if key.endswith("_before") else first for first, last, _ in phrases.find(tokens)}
        for key, phrases in _lists(group).items()
    }


@cache
def _lists(group: str) -> dict[str, Phrases[None]]:
    lists = {key: listed for key, listed in read_data("spans")[group].items() if key.endswith(("_before", "_after"))}
    return {key: Phrases((spelling, None) for spelling in spellings(listed)) for key, listed in lists.items()}
