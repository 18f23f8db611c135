"""Tells when a note is clearly not English, by its commonest words.

Character n-gram detectors take drug names for Latin or Danish and miss short notes, so words are counted here.
"""

import re
import unicodedata
from functools import cache
from importlib.resources import files

_MIDDLE = 600
_PLAINLY_ENGLISH = 7
"""So many different English words in the middle of a note settle it, which spares most notes the full count."""
_MOST_READ = 20_000
_LEAST_WEIGHT = 4
_LEAST_WEIGHT_A_WORD = 0.25
_WEIGHT_AN_ENGLISH_WORD = 5
_SHORTEST_WITH_ENDING = 7

_OTHER_SCRIPTS = "\u0370-\u1cff\uac00-\ud7a3"
_UNSPACED_SCRIPTS = "\u3041-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED_SCRIPTS}]{{2}}|[\u0e00-\u0eff]{{4}}|[{_OTHER_SCRIPTS}]{{2,}}|[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+")
# Without â, ã and ï at the end of a word, where wrongly decoded punctuation leaves them.
_FOREIGN_LETTER = re.compile(rf"[ßàáä-îð-ɏḀ-ỿ{_OTHER_SCRIPTS}{_UNSPACED_SCRIPTS}]|[âãï].")
_QUOTATION = re.compile(r"""["“«][^"“”«»]{1,400}["”»]|(?<!\w)['‘][^'‘’]{1,400}['’](?!\w)""")


def is_clearly_not_english(text: str) -> bool:
    """Tell whether a note is in another language. Lists, shorthand and whatever else gives no sign are not."""
    english = _words("common")
    if len(english.intersection(_middle(text, _MIDDLE).lower().split())) >= _PLAINLY_ENGLISH:
        return False
    text = unicodedata.normalize("NFC", _middle(text, _MOST_READ))
    words = _WORD.findall(text.lower() if text.isupper() else text)
    english_count = sum(word.lower() in english for word in words)
    if english_count and (unquoted := _QUOTATION.sub(" ", text)) != text:
        words = _WORD.findall(unquoted)
    weights = {word: _weight(word) for word in set(words)}
    total = sum(map(weights.__getitem__, words))
    return (
        sum(weights.values()) >= _LEAST_WEIGHT
        and 2 in weights.values()
        and total >= _LEAST_WEIGHT_A_WORD * len(words)
        and total >= _WEIGHT_AN_ENGLISH_WORD * english_count
    )


def _weight(word: str) -> int:
    """Return 2 for a foreign word, and 1 for one that might be an abbreviation or part of a name."""
    lower, other = word.lower(), _words("foreign")
    if word.isupper() or lower in _words("common"):
        return 0
    if _FOREIGN_LETTER.search(lower):
        return 1 if word.istitle() else 2
    if lower in other:
        return 2 if len(word) > 3 else 1
    return 2 if len(word) >= _SHORTEST_WITH_ENDING and lower.endswith(_endings()) else 0


def _middle(text: str, length: int) -> str:
    start = max(0, (len(text) - length) // 2)
    return text[start : start + length]


@cache
def _words(name: str) -> frozenset[str]:
    lines = (files("medslot.languages") / "en" / f"{name}_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def _endings() -> tuple[str, ...]:
    return tuple(word[1:] for word in _words("foreign") if word.startswith("-"))
