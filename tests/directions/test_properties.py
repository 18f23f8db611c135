import random
import string

import pytest

from medslot.directions import read_direction
from medslot.languages.lexicon import lexicon
from medslot.languages.words import is_known

NUMERALS = lexicon().spellings("numeral")
JUNK = "?�áÐ¿$^"


def spelt(rng, kind, meaning=""):
    return rng.choice(lexicon().spellings(kind)[meaning])


def number(rng, value):
    return rng.choice([str(value), NUMERALS[str(value)][0]])


def amount(rng):
    """Return an amount's words, and its low, high and unit."""
    count, form, size = (
        rng.randint(1, 3),
        rng.choice(["tablet", "capsule", "puff", "sachet"]),
        rng.choice([2.5, 20, 250]),
    )
    unit = rng.choice(["mg", "mcg", "unit", "mL"])
    counted, measured = f"{number(rng, count)} {spelt(rng, 'form', form)}", f"{size}{rng.choice(['', ' '])}"
    joiner = rng.choice(["-", " to ", " or "])
    return rng.choice(
        [
            (counted, (count, count, form)),
            (f"{measured}{spelt(rng, 'unit', unit)}", (size, size, unit)),
            (f"{count}{joiner}{count + 1} {spelt(rng, 'form', form)}", (count, count + 1, form)),
            (f"{measured}{spelt(rng, 'unit', 'mg')}, {counted}", (count * size, count * size, "mg")),
            (f"{spelt(rng, 'fraction', '0.5')} tablet", (0.5, 0.5, "tablet")),
            (f"{size} mg/5 mL, {5 * count} {spelt(rng, 'unit', 'mL')}", (count * size, count * size, "mg")),
        ]
    )


def frequency(rng):
    """Return a frequency's words, and its times a day."""
    times, hours = rng.randint(2, 4), rng.choice([4, 6, 8, 12])
    a_day = rng.choice(["a day", "per day", "each day", spelt(rng, "daily", "day")])
    return rng.choice(
        [
            (spelt(rng, "per_day", str(times)), times),
            (".".join(lexicon().spellings("per_day")[str(times)][0]) + ".", times),
            (f"{number(rng, times)} {spelt(rng, 'times')} {a_day}", times),
            (f"{spelt(rng, 'repeats', '2')} {a_day}", 2),
            (f"{spelt(rng, 'every')} {number(rng, hours)} {spelt(rng, 'period', 'hour')}", 24 / hours),
            (f"{hours} {spelt(rng, 'hourly', 'hour')}", 24 / hours),
            (spelt(rng, "daily", "day"), 1),
            (f"{spelt(rng, 'time', 'morning')} and {spelt(rng, 'time', 'night')}", 2),
            ("twice daily and at bedtime", 3),
            (f"every other {spelt(rng, 'period', 'day')}", 0.5),
            ("twice daily every third day", 2 / 3),
            (f"once {spelt(rng, 'adverb', 'week')}", 1 / 7),
            (f"daily on {spelt(rng, 'weekday', 'mon')} and {spelt(rng, 'weekday', 'thu')}", 2 / 7),
        ]
    )


def regimen(rng):
    """Return a direction, and the numbers of its one step."""
    (how_much, dose), (how_often, per_day) = amount(rng), frequency(rng)
    days = rng.choice([None, 5, 14])
    words = [
        rng.choice(["", "take", "give"]),
        how_much,
        rng.choice(["", spelt(rng, "route", "oral")]),
        how_often,
        rng.choice(["", spelt(rng, "prn")]),
        f"{rng.choice(['for', 'x'])} {number(rng, days)} days" if days else "",
    ]
    return rng.choice([str, str.upper])(" ".join(filter(None, words))), (*dose, pytest.approx(per_day), days)


def numbers(step):
    return step.dose_low, step.dose_high, step.dose_unit, step.per_day_high, step.days


def test_a_regimen_reads_back_as_itself_in_any_of_its_spellings():
    rng = random.Random(0)
    for text, expected in (regimen(rng) for _ in range(3000)):
        assert [numbers(step) for step in read_direction(text)] == [expected], text


def damaged(rng, text):
    """Put junk in the place of a character that is no digit, or the wrong letter into a word of three or more."""
    while True:
        place = rng.choice([place for place, character in enumerate(text) if not character.isdigit()])
        if rng.random() < 0.5:
            return text[:place] + rng.choice(JUNK) + text[place + 1 :]
        result = text[:place] + rng.choice(string.ascii_lowercase) + text[place + 1 :]
        word = result[result.rfind(" ", 0, place) + 1 :].split()[0]
        is_another_word = is_known(word) or word.lower() in lexicon().spellings("word")[""]
        if text[place].isalpha() and word.isalpha() and len(word) > 2 and not is_another_word:
            return result


def test_a_damaged_character_never_gives_another_number():
    rng = random.Random(1)
    read, wrong = 0, []
    for text, (low, high, unit, per_day, days) in (regimen(rng) for _ in range(6000)):
        for step in read_direction(text := damaged(rng, text)):
            read += step.dose_low is not None
            is_right = step.dose_low is None or numbers(step)[:3] == (low, high, unit)
            if not (is_right and step.per_day_high in (None, per_day) and step.days in (None, days)):
                wrong.append((text, numbers(step)))
    assert wrong == []
    assert read > 100
