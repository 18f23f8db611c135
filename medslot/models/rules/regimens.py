"""Find doses, routes, frequencies and durations, by patterns over the lexicon's kinds of word."""

from collections.abc import Sequence
from functools import cache

from medslot.directions.grammar import Pass, run
from medslot.document import Entity
from medslot.languages.lexicon import read_data
from medslot.languages.phrases import Token
from medslot.languages.words import NAME_MARK, read_words

_SCORES = {"dose": 0.95, "route": 0.9, "frequency": 0.9, "duration": 0.85}
_PREFIX = "span_"


def find_regimens(text: str, tokens: Sequence[Token], names: Sequence[Entity]) -> list[Entity]:
    """Return the regimen spans of one sentence."""
    in_names = {place for name in names for place in range(name.start, name.end)}
    words, places = read_words([NAME_MARK if token.start in in_names else token.word for token in tokens])
    run([_patterns()], words, places)
    found = []
    for word, first, last in zip(words, places, [*places[1:], len(tokens)], strict=False):
        if (label := word.kind.partition(_PREFIX)[2]) in _SCORES and last > first:
            start, end = tokens[first].start, tokens[last - 1].end
            found.append(Entity(label, start, end, text[start:end], _SCORES[label]))
    return found


@cache
def _patterns() -> Pass:
    data = read_data("spans")
    return Pass([rule | {"gives": _PREFIX + rule["kind"]} for rule in data["regimen"]], data["parts"])
