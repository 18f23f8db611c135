"""Names that no list holds: invented drugs and people, and misspellings."""

import random
from collections import defaultdict
from collections.abc import Iterable

_ONSETS = "b c d f g l m n p r s t v z br cl dr fl gl pr tr st x k qu th"
_VOWELS = "aeiouaeioy"
_STEMS = (
    "mab nib tinib pril sartan olol statin azole mycin cillin floxacin vir dipine oxetine azepam gliptin gliflozin "
    "tide parin xaban setron prazole lukast caine sone dronate triptan gepant amine idine one ide ate ol ium ex ine an"
)
_SURNAME_ENDS = "son sen ski ez man ton ley berg ova ini well ford a o i er ard wick ell"


class NameInventor:
    """Makes up drug names, so that the model meets names that it cannot know and must read their context."""

    def __init__(self, brands: Iterable[str]) -> None:
        self._next_letters: dict[str, list[str]] = defaultdict(list)
        for brand in filter(str.isalpha, brands):
            marked = f"^^{brand.lower()}$"
            for at in range(2, len(marked)):
                self._next_letters[marked[at - 2 : at]].append(marked[at])

    def drug(self, rng: random.Random) -> str:
        return (
            self.brand(rng) if rng.random() < 0.5 else _syllables(rng, rng.randint(1, 3)) + rng.choice(_STEMS.split())
        )

    def brand(self, rng: random.Random) -> str:
        name = "^^"
        while not name.endswith("$"):
            name += rng.choice(self._next_letters[name[-2:]])
        return name[2:-1].title() if 8 <= len(name) <= 14 else self.brand(rng)

    def person(self, rng: random.Random) -> str:
        if rng.random() < 0.25:
            return self.brand(rng)
        return (_syllables(rng, rng.randint(1, 2)) + rng.choice("lnrsm") + rng.choice(_SURNAME_ENDS.split())).title()


def misspell(word: str, rng: random.Random) -> str:
    """Drop, double, swap or replace one letter after the first."""
    if len(word) < 5:
        return word
    at = rng.randrange(1, len(word) - 1)
    here, following = word[at], word[at + 1]
    mistakes = [following, here + here + following, following + here, rng.choice("aeiouy") + following]
    return word[:at] + rng.choice(mistakes) + word[at + 2 :]


def _syllables(rng: random.Random, count: int) -> str:
    return "".join(rng.choice(_ONSETS.split()) + rng.choice(_VOWELS) for _ in range(count))
