"""Score a model's whole pipeline, first on text that people wrote, then on cases that a language model wrote.

    python scripts/default_model/evaluate.py --data DATA [--cases CASES] [--test]

MTSamples and the cases are model-labelled. ExECT's and MACCROBAT's labels are their authors'.
"""

import json
import math
import random
import re
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

import medslot
from medslot.clinical.reconciliation import reconcile
from medslot.document import ATTRIBUTE_LABELS, NAME, Document, Medication, Step
from medslot.evaluation.counts import Counts
from medslot.evaluation.scores import score_documents
from medslot.files import write_text
from medslot.formats.jsonl import read_documents
from medslot.pipeline.extractor import Extractor
from medslot.preprocessing.corpora.exect import PRESCRIPTIONS, read_exect
from medslot.preprocessing.corpora.maccrobat import read_maccrobat
from medslot.preprocessing.corpora.model_labelled import read_mtsamples

NOTE_SCORES = r"(mention|list)/(\w+/f1|\w+)"
CASE_SCORES = r"span/name/f1|record/all/f1|status/\w+"
DOSE_KEYS = ("dose_low", "dose_high", "dose_unit")
SCORE_BANDS = (0.0, 0.5, 0.7, 0.9, 0.98)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds mtsamples/, exect/ and maccrobat/.")],
    cases: Annotated[Path | None, typer.Option(help="The folder of notes, dosing and pitfalls.jsonl.")] = None,
    test: Annotated[bool, typer.Option(help="Score the test sets too. Choose a model without them.")] = False,
    model: str = "default",
    out: Path = Path("results/default_model.json"),
) -> None:
    extractor = medslot.load(model)
    splits = read_mtsamples(data / "mtsamples").splits
    results: dict[str, Any] = {
        "mtsamples_dev": scores(extractor, splits["dev"], NOTE_SCORES),
        "mtsamples_dev_with_scrambled_names": scores(extractor, scrambled(splits["dev"]), "overlap/name/recall"),
    }
    if test:
        reports = read_maccrobat(data / "maccrobat").splits["test"]
        results |= {
            "mtsamples_test": scores(extractor, splits["test"], NOTE_SCORES),
            "mtsamples_test_status_score": calibration(extractor, splits["test"]),
            "exect": letter_scores(extractor, read_exect(data / "exect").splits["test"]),
            "maccrobat_test": scores(extractor, reports, r"overlap/name/\w+"),
        }
    if cases:
        results |= {
            "case_notes": scores(extractor, list(read_documents(cases / "notes.jsonl")), CASE_SCORES),
            "prescriptions": prescription_scores(extractor, json_lines(cases / "dosing.jsonl")),
            "pitfalls": pitfall_scores(extractor, json_lines(cases / "pitfalls.jsonl")),
        }
    write_text(out, json.dumps(results, indent=1) + "\n")
    print(out.read_text(), end="")


def json_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def scores(extractor: Extractor, gold: list[Document], keys: str) -> dict[str, float]:
    found = score_documents(gold, extractor.pipe(gold))
    return {"documents": len(gold), **{key: round(value, 4) for key, value in found.items() if re.fullmatch(keys, key)}}


def scrambled(notes: list[Document]) -> list[Document]:
    """Return the notes with the letters of each one-word drug shuffled, and only those drugs as gold."""
    rng = random.Random(0)
    results = []
    for note in notes:
        letters, names = list(note.text), []
        for name in note.with_entities().entities:
            if name.label == NAME and re.fullmatch(r"[A-Za-z]{6,}", name.text):
                word = name.text[0] + "".join(rng.sample(name.text[1:], len(name.text) - 1))
                letters[name.start : name.end] = word
                names.append(replace(name, text=word))
        results.append(Document(note.id, "".join(letters), names))
    return results


def calibration(extractor: Extractor, notes: list[Document]) -> list[dict[str, float]]:
    """For each band of `status_score`: its mentions, and the share whose status, time and action are all right."""
    bands: dict[float, list[tuple[float, bool]]] = {low: [] for low in SCORE_BANDS}
    for note, predicted in zip(notes, extractor.pipe(notes), strict=True):
        gold = {m.name.start: (m.status, m.when, m.action) for m in note.medications}
        for m in predicted.medications:
            if m.name.start in gold and m.status_score is not None:
                band = max(low for low in SCORE_BANDS if low <= m.status_score)
                bands[band].append((m.status_score, (m.status, m.when, m.action) == gold[m.name.start]))
    means = {
        low: [round(fmean(column), 3) for column in zip(*rows, strict=True)] for low, rows in bands.items() if rows
    }
    return [
        {"from_score": low, "mentions": len(bands[low]), "mean_score": score, "right": right}
        for low, (score, right) in means.items()
    ]


def letter_scores(extractor: Extractor, letters: list[Document]) -> dict[str, float]:
    """Score the `before` list's distinct (drug, mg, times a day). ExECT labels anti-seizure drugs alone."""
    counts = Counts()
    for letter, predicted in zip(letters, extractor.pipe(letters), strict=True):
        wanted = {tuple(prescription.values()) for prescription in letter.meta[PRESCRIPTIONS]}
        given = {
            (entry.concept.name, None, None)
            if step.as_needed
            else (entry.concept.name, step.dose_low * (1000 if step.dose_unit == "g" else 1), step.per_day_low or 1)
            for entry in reconcile(predicted)
            if entry.before and entry.concept and {"anticonvulsant", "benzodiazepine"} & set(entry.concept.classes)
            for step in entry.before.steps
            if step.as_needed or (step.dose_low and step.dose_unit in ("mg", "g"))
        }
        counts += Counts(len(wanted & given), len(given), len(wanted))
    return {"documents": len(letters), **{key: round(value, 4) for key, value in counts.measures().items()}}


def prescription_scores(extractor: Extractor, cases: list[dict[str, Any]]) -> dict[str, Any]:
    """A prescription is right if it gives one drug with every step right. A dose is wrong if no step has it."""
    failed, wrong_dose = [], []
    for case in cases:
        medications = extractor(case["text"]).medications
        steps, expected = [step for medication in medications for step in medication.steps], case["steps"]
        if len(medications) != 1 or len(steps) != len(expected) or not all(map(step_matches, steps, expected)):
            failed.append(case["id"])
        doses = [{key: step[key] for key in DOSE_KEYS} for step in expected]
        if any(step.dose_low is not None and not any(step_matches(step, dose) for dose in doses) for step in steps):
            wrong_dose.append(case["id"])
    return {
        "cases": len(cases),
        "every_step_right": round(1 - len(failed) / len(cases), 4),
        "wrong_dose": round(len(wrong_dose) / len(cases), 4),
        "failed": failed,
    }


def step_matches(step: Step, expected: dict[str, Any]) -> bool:
    pairs = ((getattr(step, key), value) for key, value in expected.items())
    return all(
        math.isclose(given, value, rel_tol=1e-3) if isinstance(value, float) and given is not None else given == value
        for given, value in pairs
    )


def pitfall_scores(extractor: Extractor, cases: list[dict[str, Any]]) -> dict[str, Any]:
    failed = []
    for case in cases:
        records = [record_of(medication) for medication in extractor(case["text"]).medications]
        as_asked = [{key: record[key] for key in keys} for record, keys in zip(records, case["expect"], strict=False)]
        if len(records) != len(case["expect"]) or as_asked != case["expect"]:
            failed.append(case["id"])
    return {"cases": len(cases), "right": len(cases) - len(failed), "failed": failed}


def record_of(medication: Medication) -> dict[str, Any]:
    attributes = {label: [span.text for span in getattr(medication, label)] for label in ATTRIBUTE_LABELS}
    return {"name": medication.name.text, "status": medication.status, **attributes}


if __name__ == "__main__":
    typer.run(main)
