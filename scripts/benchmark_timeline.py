"""Measure `medslot timeline` or `reconcile` on N and 10 N saved notes, beside the time that `extract` takes for them.

    python scripts/benchmark_timeline.py NOTES... [--command timeline|reconcile] [--notes N] [--model NAME|DIR]

The notes are extracted once, and their records copied under new ids, 20 to a patient, in no order.
Times are CPU seconds of the whole command. That of `extract` is scaled up from the notes given, less its start-up.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path

from medslot import DEFAULT_MODEL

NOTES_A_PATIENT = 20


def measure(*arguments: object) -> tuple[float, float]:
    """Run a command, and return its CPU seconds and peak resident megabytes."""
    process = subprocess.Popen([sys.executable, "-m", "medslot", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(process.returncode)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def copy_records(records: list[dict], count: int, path: Path) -> None:
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as out:
        for number, record in enumerate(islice(cycle(records), count)):
            patient, day = (
                draw.randrange(count // NOTES_A_PATIENT + 1),
                date(2020, 1, 1) + timedelta(draw.randrange(1500)),
            )
            out.write(json.dumps(record | {"id": str(number), "patient": str(patient), "date": str(day)}) + "\n")


def benchmark(command: str, inputs: list[Path], model: str, count: int, folder: Path) -> dict[str, object]:
    saved, copies, short = folder / "saved.jsonl", folder / "copies.jsonl", folder / "short.txt"
    short.write_text("Aspirin 81 mg daily.")
    start_up, _ = measure("extract", short, "--model", model)
    whole, _ = measure("extract", *inputs, "--model", model, "--out", saved)
    with saved.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    runs = []
    for size in (count, 10 * count):
        copy_records(records, size, copies)
        seconds, peak = measure(command, copies, "--out", folder / f"{size}.csv")
        share = seconds / (start_up + (whole - start_up) * size / len(records))
        runs.append(
            {"notes": size, "seconds": round(seconds, 1), "peak_mb": round(peak), "of_extract": round(share, 3)}
        )
    return {"model": model, "distinct_notes": len(records), "extract_seconds": round(whole - start_up, 1), "runs": runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path, metavar="NOTES", help="any input of medslot extract")
    parser.add_argument("--command", choices=("timeline", "reconcile"), default="timeline")
    parser.add_argument("--notes", type=int, default=10_000, help="N")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(
            json.dumps(benchmark(options.command, options.inputs, options.model, options.notes, Path(folder)), indent=1)
        )


if __name__ == "__main__":
    main()
