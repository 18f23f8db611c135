"""What `medslot adapt` gains from a table of orders, and from corrected notes.

    python scripts/benchmark_adapt.py MTSAMPLES EXECT --work runs/adapt

The tables are made from the labels' lists, and hold no mention and no offset. Each experiment replaces its own part of
the results, and `speed` times the models of `table` and `corrections`. Those that learn from ExECT are
experiments, and must not be shipped.
"""

import json
import logging
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Annotated, Any

import pandas as pd
import typer

import medslot
from medslot.clinical.reconciliation import reconcile
from medslot.document import Document, Step
from medslot.evaluation.scores import score_documents
from medslot.experiments.plots import figure
from medslot.files import write_text
from medslot.formats.annotations import medications_of
from medslot.formats.jsonl import write_documents
from medslot.preprocessing.corpora.exect import PRESCRIPTIONS, read_exect
from medslot.preprocessing.corpora.model_labelled import read_mtsamples
from medslot.semisup.review_order import count_right, order_notes, random_notes

Row = dict[str, Any]

EXPERIMENTS = ("table", "damaged", "letters", "corrections", "thousand", "speed")
SIDES = ("before", "after")
REMOVED, MADE_WRONG = 0.3, 0.1
LETTERS_LEARNT = 50
CORRECTED, DRAWS = (10, 30, 100), 3
LOCAL_WORDS = re.compile(
    r"(?i)\b(?:medications|allergies|plan|discharge|course|continue|discontinued|started|given|daily"
    r"|aspirin|coumadin|heparin|insulin|lasix|lidocaine|prednisone|tylenol)\b"
)
PANELS = {"rules": "From rules, real notes", "default": "From default, a simulated site with 18 words of its own"}
TIMED = ("table", "default-chosen-30")


def main(
    mtsamples: Path,
    exect: Path,
    work: Annotated[Path, typer.Option(help="A folder for the tables and the models.")],
    only: Annotated[list[str] | None, typer.Option(help=f"Some of: {', '.join(EXPERIMENTS)}.")] = None,
    out: Path = Path("results/adapt.json"),
    plot: Path = Path("docs/images/corrections.png"),
) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("medslot").setLevel(logging.INFO)
    splits = read_mtsamples(mtsamples).splits
    notes, dev = (with_lists(splits[name]) for name in ("train", "dev"))
    rows = list(list_rows(notes))
    experiments = {
        "table": lambda: from_rules(notes, dev, work / "table", rows),
        "damaged": lambda: from_rules(notes, dev, work / "damaged", damaged(rows)),
        "letters": lambda: on_letters(read_exect(exect).splits["test"], dev, work),
        "corrections": lambda: {
            "rules": with_corrections("rules", notes, dev, work),
            "default": with_corrections("default", in_local_words(notes), in_local_words(dev), work),
        },
        "thousand": lambda: on_many(splits["train"][-1000:], dev, work),
        "speed": lambda: speeds([work / name for name in TIMED], dev),
    }
    for name in only or EXPERIMENTS:
        found = experiments[name]()
        results = (json.loads(out.read_bytes()) if out.exists() else {}) | {name: found}
        write_text(out, json.dumps(results, indent=1) + "\n")
        print(name, json.dumps(found))
        if name == "corrections":
            draw(found, plot)


def with_lists(notes: Sequence[Document]) -> list[Document]:
    return [note for note in notes if "drugs" in note.meta]


def list_rows(notes: Sequence[Document]) -> Iterator[Row]:
    for note in notes:
        for drug, side in ((drug, side) for drug in note.meta["drugs"] for side in SIDES if drug[side] is not None):
            for step in drug[side] or [{}]:
                low, high = step.get("dose_low"), step.get("dose_high")
                dose = low and "-".join(f"{size:g}" for size in dict.fromkeys([low, high or low]))
                regimen = {"dose": dose, "unit": step.get("dose_unit"), "per_day": step.get("per_day_high")}
                yield {"note_id": note.id, "drug": drug["drug"], "list": side, **regimen}


def damaged(rows: Sequence[Row]) -> list[Row]:
    """Remove some rows, and give others another drug, the other list or another dose."""
    rng = random.Random(0)
    kept = rng.sample(rows, round(len(rows) * (1 - REMOVED)))
    for place in range(round(len(rows) * MADE_WRONG)):
        row = kept[place]
        doses = [other["dose"] for other in rows if other["dose"] not in (None, row["dose"])]
        faults = [{"drug": rng.choice([other["drug"] for other in rows if other["drug"] != row["drug"]])}]
        faults += [{"list": SIDES[row["list"] == "before"]}, *[{"dose": rng.choice(doses)}] * bool(row["dose"])]
        kept[place] = row | rng.choice(faults)
    return sorted(kept, key=lambda row: row["note_id"])


def adapted(notes: Sequence[Document], out: Path, rows: Sequence[Row] = (), **options: Any) -> dict[str, Any]:
    """Run `adapt` on the bare notes, and return what it found."""
    bare, table = out.with_suffix(".jsonl"), out.with_suffix(".csv")
    write_documents(bare, (Document(note.id, note.text) for note in notes))
    if rows:
        pd.DataFrame(rows).to_csv(table, index=False)
    training = medslot.adapt(bare, out, orders=table if rows else None, force=True, **options)
    return {"notes": len(notes), "cpu_seconds": training["cpu_seconds"], **training["adaptation"]}


def from_rules(
    notes: Sequence[Document], dev: Sequence[Document], out: Path, rows: Sequence[Row] = (), **options: Any
) -> dict[str, Any]:
    found = adapted(notes, out, rows, start="rules", **options)
    return found | {"dev": {"start": dev_scores("rules", dev), "adapted": dev_scores(out, dev)}}


def on_many(notes: Sequence[Document], dev: Sequence[Document], work: Path) -> dict[str, Any]:
    """Few notes have labelled lists, so this table is made of the default model's. It serves only for the time."""
    entries = [(document.id, entry) for document in predictions("default", notes) for entry in reconcile(document)]
    rows = [
        {"note_id": key, "drug": entry.name, "list": side, "dose": step.dose_low, "unit": step.dose_unit}
        for key, entry in entries
        for side in SIDES
        if (regimen := getattr(entry, side))
        for step in regimen.steps or [Step()]
    ]
    return {
        "table": adapted(notes, work / "many-rows", rows, start="rules"),
        "teacher": from_rules(notes, dev, work / "many-taught", teacher="default"),
    }


def speeds(models: Sequence[Path], notes: Sequence[Document], passes: int = 5) -> dict[str, float]:
    """Return each model's speed over the default model's. They take turns, and each one's best pass counts."""
    loaded = {Path(model).name: medslot.load(model) for model in ("default", *models)}
    seconds: dict[str, list[float]] = {name: [] for name in loaded}
    for name in list(loaded) * passes:
        started = time.process_time()
        list(loaded[name].pipe(note.text for note in notes))
        seconds[name].append(time.process_time() - started)
    return {model.name: round(min(seconds["default"]) / min(seconds[model.name]), 2) for model in models}


def on_letters(letters: Sequence[Document], dev: Sequence[Document], work: Path) -> dict[str, Any]:
    learnt, last = letters[:LETTERS_LEARNT], letters[LETTERS_LEARNT:]
    drugs, rows = {row["drug"] for row in letter_rows(letters)}, list(letter_rows(learnt))
    runs = {"checked": {}, "unchecked": {"check": False}, "from-rules": {"start": "rules"}}
    found = {name: adapted(learnt, work / f"letters-{name}", rows, **options) for name, options in runs.items()}
    models = {"default": "default", "rules": "rules"} | {name: work / f"letters-{name}" for name in runs}
    return found | {
        "first_letters": {"default": letter_score("default", learnt, drugs)},
        "last_letters": {name: letter_score(model, last, drugs) for name, model in models.items()},
        "dev": {name: dev_scores(models[name], dev) for name in ("default", "unchecked")},
    }


def letter_rows(letters: Sequence[Document]) -> Iterator[Row]:
    for letter in letters:
        for found in letter.meta[PRESCRIPTIONS]:
            dose = found["dose_mg"]
            regimen = {"dose": dose and f"{dose:g}", "unit": dose and "mg", "per_day": found["per_day"]}
            yield {"note_id": letter.id, "drug": found["drug"], "list": "before", **regimen}


def in_local_words(notes: Sequence[Document]) -> list[Document]:
    """Spell some common words backwards, as a site's own shorthand. The labels keep their offsets."""

    def local(word: re.Match[str]) -> str:
        return word[0][::-1].capitalize() if word[0].istitle() else word[0][::-1]

    def respelt(note: Document) -> Document:
        text = LOCAL_WORDS.sub(local, note.text)
        spans = [replace(span, text=text[span.start : span.end]) for span in note.entities]
        said = {m.name.start: {"status": m.status, "when": m.when, "action": m.action} for m in note.medications}
        note = replace(note, text=text, entities=spans)
        return replace(note, medications=medications_of(note, {span: said.get(span.start, {}) for span in spans}))

    return list(map(respelt, notes))


def with_corrections(start: str, notes: Sequence[Document], dev: Sequence[Document], work: Path) -> dict[str, Any]:
    """The labels play the reviewer. A point of `random` is the mean of several draws."""
    predicted = predictions(start, notes)

    def score(name: str, picked: Sequence[Document]) -> float:
        keys, labels, out = {note.id for note in picked}, work / "corrected.jsonl", work / f"{start}-{name}"
        write_documents(labels, (replace(note, meta={}) for note in notes if note.id in keys))
        adapted(notes, out, labels=labels, start=start, check=False)
        return mentions_right(out, dev)

    chosen, drawn = ({0: mentions_right(start, dev)} for _ in range(2))
    for count in CORRECTED:
        chosen[count] = score(f"chosen-{count}", [pick.document for pick in order_notes(predicted, count)])
        drawn[count] = round(mean(score("random", random_notes(predicted, count, seed)) for seed in range(DRAWS)), 3)
    return {"chosen": chosen, "random": drawn}


def draw(found: dict[str, Any], path: Path) -> None:
    with figure(path, columns=len(PANELS), size=(4.8, 3.6)) as panels:
        for axes, (start, title) in zip(panels, PANELS.items(), strict=True):
            for name, label in (("chosen", "in the order of review"), ("random", "at random")):
                axes.plot(*zip(*found[start][name].items(), strict=True), marker="o", label=label)
            axes.set(xlabel="Notes corrected", xticks=[0, *CORRECTED])
            axes.set_title(title, fontsize=10)
        panels[0].set_ylabel("Mentions wholly right")
        panels[0].legend(frameon=False)


def predictions(model: str | Path, notes: Sequence[Document]) -> list[Document]:
    return list(medslot.load(model).pipe((note.id, note.text) for note in notes))


def mentions_right(model: str | Path, notes: Sequence[Document]) -> float:
    right, mentions = map(sum, zip(*map(count_right, predictions(model, notes), notes), strict=True))
    return round(right / mentions, 3)


def dev_scores(model: str | Path, notes: Sequence[Document]) -> dict[str, float]:
    """Return the F1 of the two lists, and some scores of mentions. An entry is the drug that its mentions overlap."""
    predicted = predictions(model, notes)
    counts: Counter[tuple[str, str]] = Counter()
    for note, document in zip(notes, predicted, strict=True):
        labelled = list(zip(note.medications, note.meta["drug_of_mention"], strict=True))
        for side in SIDES:
            wanted = {drug["drug"] for drug in note.meta["drugs"] if drug[side] is not None}
            counts[side, "all"] += len(wanted)
            for names in ([m.name for m in entry.mentions] for entry in reconcile(document) if getattr(entry, side)):
                keys = {key for m, key in labelled for n in names if n.start < m.name.end and m.name.start < n.end}
                counts[side, "all"] += keys != {"class"}
                counts[side, "right"] += bool(keys & wanted)
                wanted -= set(sorted(keys & wanted)[:1])
    lists = {side: 2 * counts[side, "right"] / counts[side, "all"] for side in SIDES}
    scores = score_documents(notes, predicted)
    mentions = {
        key: scores[f"mention/{key}"]
        for key in ("record/f1", "status", "when", "action/f1", "wrong_dose", "shown_active")
    }
    return {key: round(value, 3) for key, value in (lists | mentions).items()}


def letter_score(model: str | Path, letters: Sequence[Document], drugs: set[str]) -> float:
    """Return the F1 of the list on arrival, by drug, milligrams and times a day, over the drugs that ExECT marks."""
    right = total = 0
    for letter, document in zip(letters, predictions(model, letters), strict=True):
        wanted = {tuple(found.values()) for found in letter.meta[PRESCRIPTIONS]}
        entries = (entry for entry in reconcile(document) if entry.before and entry.concept)
        steps = ((entry.concept.name, step) for entry in entries for step in entry.before.steps)
        found = {(drug, *regimen) for drug, step in steps if drug in drugs and (regimen := as_marked(step))}
        right, total = right + len(wanted & found), total + len(wanted) + len(found)
    return round(2 * right / total, 3)


def as_marked(step: Step) -> tuple[float | None, float | None] | None:
    factor = {"mg": 1, "g": 1000}.get(step.dose_unit or "")
    if step.as_needed:
        return None, None
    return (step.dose_low * factor, step.per_day_low or 1) if factor and step.dose_low else None


if __name__ == "__main__":
    typer.run(main)
