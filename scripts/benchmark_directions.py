"""Time distinct directions on one core: `python scripts/benchmark_directions.py [CHECKOUT]`.

CHECKOUT is a copy of release 0.1.0, whose dosing reader is then timed on the same directions.
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

COUNT, ROUNDS = 20_000, 3
PARTS = (
    ("Baclofen", "Naproxen", "Oxycodone", "Sertraline"),
    tuple(f"{size} mg{form}" for size in range(5, 505, 5) for form in ("", " tablets,")),
    ("", "take 1 tablet", "2 tabs", "one or two", "1/2 tab"),
    ("", "PO", "by mouth", "with food"),
    ("daily", "b.i.d.", "three times a day", "q4-6h prn pain", "every morning and at bedtime", "on Mon/Wed/Fri"),
    ("", "", "for 7 days", "x 2 weeks, then 1 tab daily", "as needed, max 6 tablets in 24 hours"),
)


def directions() -> list[str]:
    rng = random.Random(0)
    found: dict[str, None] = {}
    while len(found) < COUNT * ROUNDS:
        found[" ".join(filter(None, map(rng.choice, PARTS)))] = None
    return list(found)


def released_reader() -> Callable[[str], object]:
    from medslot.clinical.dosing import read_steps

    from medslot.document import Medication, Span

    def read(text: str) -> object:
        end = text.index(" ")
        return read_steps(Medication(Span(0, end, text[:end]), [Span(end + 1, len(text), text[end + 1 :])]), text)

    return read


def report(name: str, read: Callable[[str], object]) -> None:
    texts, rates = directions(), []
    read("Aspirin 81 mg daily")
    for start in range(0, len(texts), COUNT):
        began = time.process_time()
        for text in texts[start : start + COUNT]:
            read(text)
        rates.append(COUNT / (time.process_time() - began))
    print(f"{name}: {sorted(rates)[ROUNDS // 2]:,.0f} distinct directions a CPU second", flush=True)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--released"]:
        sys.path.insert(0, arguments[1])
        report("release 0.1.0", released_reader())
        return
    from medslot.directions import read_direction

    report("medslot.sig", read_direction)
    if arguments:
        subprocess.run([sys.executable, __file__, "--released", str(Path(arguments[0]).resolve())], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
