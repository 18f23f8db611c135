"""Measure how `medslot extract` scales: two workers against one, and peak memory at N and 10 N notes.

    python scripts/benchmark_scale.py NOTES... [--notes N] [--model NAME|DIR] [--out results/scale.json]

The notes are used in turn until there are enough. Every time is that of the whole command, start-up included.
"""

import argparse
import csv
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from medslot import DEFAULT_MODEL
from medslot.document import Document
from medslot.files import write_text
from medslot.formats.notes import NoteSource
from medslot.formats.reading import ReadOptions


def write_corpus(path: Path, texts: list[str], count: int) -> int:
    """Write `count` notes as CSV and return their words."""
    chosen = list(islice(cycle(texts), count))
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("id", "text"), *enumerate(chosen)])
    return sum(len(text.split()) for text in chosen)


def measure(corpus: Path, out: Path, model: str, workers: int) -> tuple[float, float]:
    """Run the command, and return its seconds and the peak resident megabytes of its largest process."""
    command = [sys.executable, "-m", "medslot", "extract", corpus, "--model", model, "--out", out, "--force"]
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*command, "--workers", str(workers)], stderr=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, *(member.memory_info().rss for member in [process, *process.children()]))
            time.sleep(0.1)
        if process.returncode:
            sys.exit(process.stderr.read().decode())
    return time.perf_counter() - started, peak / 1e6


def benchmark(texts: list[str], model: str, count: int, repeats: int, folder: Path) -> dict[str, object]:
    words = {size: write_corpus(folder / f"{size}.csv", texts, size) for size in (count, 10 * count)}
    cases = {"small": (count, 1), "large": (10 * count, 1), "large_two_workers": (10 * count, 2)}
    trials: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
    for _ in range(repeats):
        for name, (size, workers) in cases.items():
            trials[name].append(measure(folder / f"{size}.csv", folder / f"{name}-rows.csv", model, workers))
    runs = {}
    for name, (size, workers) in cases.items():
        seconds = statistics.median(seconds for seconds, _ in trials[name])
        runs[name] = {
            "notes": size,
            "words": words[size],
            "workers": workers,
            "seconds": round(seconds, 2),
            "notes_per_second": round(size / seconds, 1),
            "words_per_second": round(words[size] / seconds),
            "peak_mb": round(max(peak for _, peak in trials[name])),
        }
    one, two = ((folder / f"{name}-rows.csv").read_bytes() for name in ("large", "large_two_workers"))
    return {
        "runs": runs,
        "two_workers_speedup": round(runs["large"]["seconds"] / runs["large_two_workers"]["seconds"], 2),
        "two_workers_same_output": one == two,
        "memory_growth_for_ten_times_the_notes": round(runs["large"]["peak_mb"] / runs["small"]["peak_mb"], 2),
        "csv_bytes_per_note": round(len(one) / (10 * count)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path, metavar="NOTES", help="any input of medslot extract")
    parser.add_argument("--notes", type=int, default=500, help="N")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--repeats", type=int, default=1, help="times are the median of this many runs")
    parser.add_argument("--out", type=Path, default=Path("results/scale.json"))
    options = parser.parse_args()
    with NoteSource(options.inputs, ReadOptions()) as source:
        texts = [note.text for note in source if isinstance(note, Document)]
    with tempfile.TemporaryDirectory() as folder:
        results = benchmark(texts, options.model, options.notes, options.repeats, Path(folder))
    setting = {
        "model": options.model,
        "distinct_notes": len(texts),
        "repeats": options.repeats,
        "machine": f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}",
    }
    report = json.dumps(setting | results, indent=1) + "\n"
    write_text(options.out, report)
    print(report, end="")


if __name__ == "__main__":
    main()
