"""Time every interface of medslot against spaCy's NER, and measure its memory.

    python -m spacy download en_core_web_sm
    python scripts/benchmark_speed.py NOTES [--size 400] [--only "to csv" --only pandas]

There are four inputs: a sample of NOTES, made-up medication lists, one-line notes, and one very long note.
Each row is a new process on one thread. It does a few other notes first, so that imports are not timed, and then each
input once. A command loads the model anew for each, so the rows in Python do too, but untimed. Nothing is subtracted:
a run on one short note shows the fixed cost that each figure includes. Times are CPU seconds, with those of any process
that it starts; memory is that of the largest process.
"""

import csv
import gc
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from datetime import date, timedelta
from functools import partial
from http.client import HTTPConnection
from importlib.metadata import version
from itertools import chain, count, cycle, islice
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import psutil
import typer

import medslot
from medslot.files import write_text

INPUTS = ("prose", "lists", "one-line", "long")
READ = ("folder", "jsonl", "parquet", "xlsx")
WRITTEN = ("jsonl", "table", "csv", "parquet", "brat", "i2b2", "conll", "fhir", "omop", "html")
PEER, BASELINE = "spaCy NER", "pipe"
GROWTH = {
    "extract, 10 × the notes": ("to jsonl", "few", "many"),
    "timeline, 10 × the notes": ("timeline", "few", "many"),
    "a list of 200 KB and of 2 MB": ("to jsonl", "200KB", "2MB"),
    "pipe, many notes": (BASELINE, "many"),
    "Spark, many notes": ("Spark", "many"),
}
FIXED = "one-note"
BATCH_NOTES = 100
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1")
COLUMNS = ("id", "patient", "date", "text")
DIRECTION_PARTS = (
    tuple(f"{size} mg{form}" for size in range(5, 505, 5) for form in ("", " tablets,")),
    ("", "take 1 tablet", "2 tabs", "one or two", "1/2 tab"),
    ("", "PO", "by mouth", "with food"),
    ("daily", "b.i.d.", "three times a day", "q4-6h prn pain", "every morning and at bedtime", "on Mon/Wed/Fri"),
    ("", "", "for 7 days", "x 2 weeks, then 1 tab daily", "as needed, max 6 tablets in 24 hours"),
)

Job = tuple[str, ...]
"""A row, and the inputs that one process of it reads."""
Work = Callable[[], object]
Interface = Callable[[Path], Work]
"""Takes the CSV file of an input, does what is not to be timed, and returns what is."""


def make_inputs(texts: list[str], size: int) -> dict[str, list[str]]:
    """No text is in two of the inputs that one process reads, as long as there are enough notes."""
    from medslot.languages.drugs import entries

    rng = random.Random(0)
    rng.shuffle(texts)
    notes = cycle(texts)
    drugs = rng.sample([e.name for e in entries() if e.kind in ("generic", "brand") and not e.is_ordinary], 400)
    orders = (" ".join(filter(None, map(rng.choice, (drugs, *DIRECTION_PARTS)))) for _ in count())
    sentences = (line for text in notes for line in re.split(r"\n|(?<=\.) ", text) if line.strip())

    def listed(lines: int) -> str:
        return "\n".join(["MEDICATIONS:", *islice(orders, lines)])

    prose = list(islice(notes, 5 * size))
    notes = cycle(texts[size:] or texts)
    return {
        "warm-up": [listed(20), "Takes metropolol.", *texts[-3:]],  # The first misspelling builds an index.
        FIXED: ["Start senna."],
        "prose": prose[:size],
        "lists": [listed(10) for _ in range(size)],
        "one-line": [next(sentences) if number % 2 else f"Start {next(orders)}." for number in range(10 * size)],
        "long": ["\n\n".join(islice(notes, size // 2))],
        "few": prose[: size // 2],
        "many": prose,
        "200KB": [listed(4_000)[:200_000]],
        "2MB": [listed(40_000)[:2_000_000]],
        "directions": list(islice(orders, 25 * size)),
    }


def write_notes(path: Path, texts: list[str]) -> None:
    """Write notes with patients and dates, 20 to a patient and in no order."""
    rng = random.Random(0)
    rows = [
        (
            f"n{number}",
            f"p{rng.randrange(len(texts) // 20 + 1)}",
            date(2020, 1, 1) + timedelta(rng.randrange(1500)),
            text,
        )
        for number, text in enumerate(texts)
    ]
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([COLUMNS, *rows])


def read_notes(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(1 << 26)
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def save_as(kind: str, path: Path) -> None:
    import pandas as pd

    notes, out = pd.DataFrame(read_notes(path)), path.with_suffix(f".{kind}")
    if kind == "folder":
        for key, text in zip(notes.id, notes.text, strict=True):
            write_text(out / f"{key}.txt", text)
    elif kind == "jsonl":
        notes.to_json(out, orient="records", lines=True)
    elif kind == "parquet":
        notes.to_parquet(out)
    elif notes.text.str.len().max() < 32_767:  # The most that a cell holds.
        notes.to_excel(out, index=False)


def over_texts(load: Callable[[], Callable[[list[str]], Iterator[Any]]]) -> Interface:
    return lambda path: partial(deque, load()([note["text"] for note in read_notes(path)]), 0)


def over_frames(model: str, frame: Callable[[list[dict[str, str]]], Any]) -> Interface:
    return lambda path: partial(medslot.load(model).dataframe, frame(read_notes(path)))


def command(name: str, kind: str, to: str, *options: str) -> Interface:
    from medslot.cli.app import main

    def run(path: Path) -> None:
        out = Path(tempfile.mkdtemp(dir=path.parent)) / "out"
        try:
            main([name, str(path.with_suffix(f".{kind}")), "--to", to, "--out", str(out), *options])
        except SystemExit as end:
            if end.code:
                raise

    return lambda path: partial(run, path)


def spacy_ner(spacy_model: str) -> Interface:
    import spacy

    nlp = spacy.load(spacy_model, enable=["ner"])
    return over_texts(lambda: nlp.pipe)


def spacy_component(model: str, *, tokenizer: bool) -> Interface:
    import spacy

    def load() -> Callable[[list[str]], Iterator[Any]]:
        nlp = spacy.blank("en")
        nlp.max_length = 5_000_000
        nlp.add_pipe("medslot", config={"model": model})
        return nlp.pipe if tokenizer else lambda texts: nlp.pipe(list(map(nlp.make_doc, texts)))

    return over_texts(load)


def spark(model: str, stack: ExitStack) -> Interface:
    from pyspark.sql import SparkSession

    from medslot.pipeline.spark import extract_records

    os.environ["PYSPARK_PYTHON"] = sys.executable
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    session = stack.enter_context(builder.config("spark.driver.host", "127.0.0.1").getOrCreate())

    def run(path: Path) -> None:
        notes = session.read.parquet(str(path.with_suffix(".parquet")))
        extract_records(notes, model=model).write.parquet(f"{tempfile.mkdtemp(dir=path.parent)}/out")

    return lambda path: partial(run, path)


def serve(model: str, stack: ExitStack, *, in_batches: bool) -> Interface:
    """The client's time counts too."""
    arguments = [sys.executable, "-m", "medslot", "serve", "--model", model, "--port", "0", "--max-bytes", "9000000"]
    server = stack.enter_context(subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True))
    stack.callback(server.terminate)
    connection = HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc)

    def run(notes: list[dict[str, str]]) -> None:
        batches = [{"notes": notes[start : start + BATCH_NOTES]} for start in range(0, len(notes), BATCH_NOTES)]
        path, bodies = ("/extract/batch", batches) if in_batches else ("/extract", notes)
        for body in bodies:
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
            if (response := connection.getresponse()).read() and response.status != 200:
                sys.exit(f"The server answered {response.status}.")
        connection.close()

    return lambda path: partial(run, read_notes(path))


def interfaces(model: str, spacy_model: str, stack: ExitStack) -> dict[str, Callable[[], Interface]]:
    """Return what loads each row. Unless a row says otherwise, a command reads CSV."""
    chosen = ("--model", model)
    return {
        PEER: partial(spacy_ner, spacy_model),
        BASELINE: lambda: over_texts(lambda: medslot.load(model).pipe),
        **{f"to {to}": partial(command, "extract", "csv", to, *chosen) for to in WRITTEN},
        **{f"from {kind}": partial(command, "extract", kind, "jsonl", *chosen) for kind in READ},
        "pandas": lambda: over_frames(model, __import__("pandas").DataFrame),
        "Polars": lambda: over_frames(model, __import__("polars").DataFrame),
        "spaCy component": partial(spacy_component, model, tokenizer=False),
        "spaCy component and tokenizer": partial(spacy_component, model, tokenizer=True),
        "Spark": partial(spark, model, stack),
        "serve": partial(serve, model, stack, in_batches=False),
        "serve in batches": partial(serve, model, stack, in_batches=True),
        "reconcile": partial(command, "reconcile", "csv", "csv", *chosen),
        "timeline": partial(command, "timeline", "csv", "csv", *chosen),
        "sig": partial(command, "sig", "csv", "csv"),
    }


def cpu_seconds() -> float:
    others = sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))
    return time.process_time() + others


def forget_models() -> None:
    """A real run holds one model, and starts with none of its words."""
    if extractors := sys.modules.get("medslot.pipeline.extractor"):
        extractors.shared_extractor.cache_clear()
    gc.collect()


def time_row(row: str, model: str, spacy_model: str, folder: str, *names: str) -> None:
    """Run in a process of its own, and print the seconds that it took to start and for each input."""
    with ExitStack() as stack:
        interface = interfaces(model, spacy_model, stack)[row]()
        interface(Path(folder, "warm-up.csv"))()
        seconds = {"start": cpu_seconds()}
        forget_models()
        for name in (FIXED, *names):
            work = interface(Path(folder, f"{name}.csv"))
            began = cpu_seconds()
            work()
            seconds[name] = cpu_seconds() - began
            del work
            forget_models()
    print(json.dumps({name: round(value, 3) for name, value in seconds.items()}))


def measure(settings: list[str], rounds: int, jobs: list[Job]) -> dict[Job, dict[str, Any]]:
    """Other work on the machine only ever adds time, in spells. So the jobs take turns, and the least time is kept."""
    runs: dict[Job, list[dict[str, Any]]] = {job: [] for job in jobs}
    for number in range(rounds):
        print(f"round {number + 1} of {rounds}", file=sys.stderr)
        for job in jobs:
            runs[job].append(measure_once(settings, *job))
    return {
        job: {
            "seconds": {name: min(run["seconds"][name] for run in own) for name in own[0]["seconds"]},
            "peak_mb": max(run["peak_mb"] for run in own),
        }
        for job, own in runs.items()
    }


def measure_once(settings: list[str], row: str, *names: str) -> dict[str, Any]:
    arguments, peak = [sys.executable, __file__, "--row", row, *settings, *names], 0
    with (
        tempfile.TemporaryFile("w+") as log,
        psutil.Popen(arguments, stdout=subprocess.PIPE, stderr=log, env=os.environ | ONE_THREAD) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                members = [process, *process.children(True)] if row.startswith(("Spark", "serve")) else [process]
                peak = max(peak, *(member.memory_info().rss for member in members))
            time.sleep(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{row} failed:\n{log.read()}")
        return {"seconds": json.loads(process.stdout.read().splitlines()[-1]), "peak_mb": round(peak / 1e6)}


def main(
    notes: Annotated[Path, typer.Argument(help="Any input of medslot extract.")],
    size: Annotated[int, typer.Option(min=2, help="The notes of prose. The other inputs are in proportion.")] = 400,
    only: Annotated[list[str] | None, typer.Option(help="The rows that start with this. Repeat it for more.")] = None,
    skip: Annotated[list[str] | None, typer.Option(help="Not the rows that start with this.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Passes of each row.")] = 2,
    model: str = medslot.DEFAULT_MODEL,
    spacy_model: Annotated[str, typer.Option(help="A spaCy pipeline, by name or folder.")] = "en_core_web_sm",
    out: Path = Path("results/speed.json"),
) -> None:
    from medslot.formats.notes import NoteSource
    from medslot.formats.reading import ReadOptions

    def is_wanted(row: str) -> bool:
        return row in (PEER, BASELINE) or (
            row.startswith(tuple(only or [""])) and not row.startswith(tuple(skip or ()))
        )

    with NoteSource([notes], ReadOptions()) as source:
        inputs = make_inputs(sorted({note.text for note in source if isinstance(note, medslot.Document)}), size)
    # spaCy's time is in step with the words, and a part of the larger inputs is enough to show it.
    parts = {name: inputs[name][::5] for name in ("prose", "lists", "one-line", "directions")}
    parts["long"] = [inputs["long"][0][: min(len(inputs["long"][0]) // 5, 900_000)]]
    inputs |= {f"{name}-part": texts for name, texts in parts.items()}
    words = {name: sum(len(text.split()) for text in texts) for name, texts in inputs.items()}
    results: dict[str, Any] = {"model": Path(model).name, "spacy": f"{version('spacy')} {Path(spacy_model).name}"}
    results |= {"inputs": {name: {"notes": len(inputs[name]), "words": words[name]} for name in inputs}, "rows": {}}
    results["rounds"] = rounds
    with tempfile.TemporaryDirectory() as folder:
        for name, texts in inputs.items():
            write_notes(path := Path(folder, f"{name}.csv"), texts)
            for kind in READ if name in ("warm-up", FIXED, *INPUTS) else ("parquet",) * (name == "many"):
                save_as(kind, path)
        jobs = {row: (row, *INPUTS) for row in filter(is_wanted, interfaces(model, spacy_model, ExitStack()))}
        own_inputs = {
            PEER: [f"{name}-part" for name in parts],
            "from xlsx": [name for name in INPUTS if Path(folder, f"{name}.xlsx").exists()],
            "sig": ["directions"],
        }
        jobs |= {row: (row, *names) for row, names in own_inputs.items() if row in jobs}
        growth = {title: [(row, name) for name in names] for title, (row, *names) in GROWTH.items() if is_wanted(title)}
        runs = measure([model, spacy_model, folder], rounds, [*jobs.values(), *chain(*growth.values())])

    peer, baseline = runs[jobs.pop(PEER)], runs[jobs[BASELINE]]["seconds"]
    rates = {name: words[f"{name}-part"] / peer["seconds"][f"{name}-part"] for name in parts}
    results["rows"][PEER] = peer | {"words_a_second": {name: round(rate) for name, rate in rates.items()}}
    print(f"| Times {PEER}'s speed | {' | '.join(INPUTS)} | Start, s | One note, s | Peak MB |\n{'|---' * 8}|")
    for row, *names in jobs.values():
        found = results["rows"][row] = runs[jobs[row]]
        seconds = found["seconds"]
        found["words_a_second"] = {name: round(words[name] / seconds[name]) for name in names}
        found["times_spacy"] = {name: round(words[name] / seconds[name] / rates[name], 1) for name in names}
        found["time_over_pipe"] = {n: round(seconds[n] / baseline[n], 2) for n in names if n in baseline}
        shown = ("", "", "directions", "") if row == "sig" else INPUTS
        cells = [row, *(found["times_spacy"].get(name, "") for name in shown), f"{seconds['start']:.1f}"]
        print("|", *(f"{cell} |" for cell in (*cells, f"{seconds[FIXED]:.2f}", found["peak_mb"])))
    for title, own in growth.items():
        found = results["rows"][title] = {job[1]: runs[job] for job in own}
        for name, run in found.items():
            rate = rates["prose" if name in ("few", "many") else "lists"]
            run["times_spacy"] = round(words[name] / run["seconds"][name] / rate, 1)
        pairs = (f"{r['seconds'][name]:.1f} s, {r['times_spacy']} ×, {r['peak_mb']} MB" for name, r in found.items())
        print(f"{title}: {', then '.join(pairs)}")
    write_text(out, json.dumps(results, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--row"]:
        time_row(*sys.argv[2:])
    else:
        typer.run(main)
