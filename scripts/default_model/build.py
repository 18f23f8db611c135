"""Rebuild the default model: a teacher learns from the labels and labels more text, and a student learns from both.

    python scripts/default_model/build.py --work runs/default --install

It downloads the corpora, unless --data holds them. Each stage is stored under --work and is not repeated.
"""

import logging
import random
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml
from distillation import read_lessons, teacher_labels
from generator import drug_free_sentences, generated_documents
from hard_cases import hard_lessons
from sources import TrainingNotes, read_sources
from transfer import crossovers, stand_ins

from medslot.document import Document
from medslot.formats.jsonl import write_documents
from medslot.models.data import TrainingData
from medslot.models.folder import CONFIG, MANIFEST, load_model, model_folder, read_manifest, write_manifest
from medslot.models.records.examples import SHARE
from medslot.models.registry import create_model
from medslot.models.train import train_model

HERE = Path(__file__).resolve().parent
FIRST_EPOCHS, STUDENT_EPOCHS = 22, 14
STUDENT_SETTINGS = {"learning_rate": 2e-3, "dropout": 0.25, "reach": 24, "gate_threshold": 0.15}
LAST_SETTINGS = STUDENT_SETTINGS | {"epochs": 6, "learning_rate": 9e-4, "dropout": 0.15, "gate_threshold": 0.25}
GENERATED_AN_EPOCH = 2_000
CROSSOVERS, TAUGHT_SHARE = 16_000, 0.25


def main(
    work: Annotated[Path, typer.Option(help="Where the stages are kept.")],
    data: Annotated[Path | None, typer.Option(help="The corpora, laid out as in sources.py.")] = None,
    install: Annotated[bool, typer.Option(help="Copy the result into medslot/default_model.")] = False,
) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("medslot").setLevel(logging.INFO)
    sources = read_sources(data)

    def stage(name: str, config: str, documents: Callable[[], list[Document]], **settings: Any) -> Path:
        if not (work / name / MANIFEST).exists():
            train_model(create_model(HERE / config, settings), TrainingData(documents(), sources.dev), work / name)
        return work / name

    first = stage("first", "student.yaml", lambda: student_data(sources, FIRST_EPOCHS), epochs=FIRST_EPOCHS)
    teacher = stage("teacher", "teacher.yaml", lambda: teacher_data(sources))
    labels = work / "teacher-labels.jsonl"
    if not labels.exists():
        write_documents(labels, teacher_labels(load_model(teacher), load_model(first), transfer_texts(sources)))
    student = stage(
        "student",
        "student.yaml",
        lambda: student_data(sources, STUDENT_EPOCHS) + shared(read_lessons(labels), lambda _: TAUGHT_SHARE),
        epochs=STUDENT_EPOCHS,
        warm_start=str(first),
        **STUDENT_SETTINGS,
    )
    last = stage("last", "student.yaml", lambda: last_data(sources), warm_start=str(student), **LAST_SETTINGS)
    if install:
        install_model(last, model_folder("default"))


def shared(documents: Iterable[Document], share: Callable[[Document], float]) -> list[Document]:
    """Say how often an epoch reads each document."""
    return [replace(document, meta=document.meta | {SHARE: share(document)}) for document in documents]


def real_share(note: Document) -> float:
    return (1.0 if note.medications else 0.4) * (0.3 if note.id.endswith("dialogue") else 1.0)


def student_data(sources: TrainingNotes, epochs: int) -> list[Document]:
    generated = generated_documents(GENERATED_AN_EPOCH * epochs, epochs, drug_free_sentences(sources.labelled))
    written = shared(sources.written, lambda _: 0.7)
    return shared(sources.labelled, real_share) + written + shared(generated, lambda _: 1 / epochs)


def last_data(sources: TrainingNotes) -> list[Document]:
    """End on labels alone. Short passages cost little, and hold the rare kinds."""
    generated = generated_documents(GENERATED_AN_EPOCH * 2, "last", drug_free_sentences(sources.labelled))
    written = shared(sources.written, lambda passage: 0.9 if len(passage.text) < 130 else 0.25)
    real = shared(sources.labelled, lambda note: 0.8 * real_share(note))
    return real + written + shared(hard_lessons(), lambda _: 5) + shared(generated, lambda _: 0.25)


def teacher_data(sources: TrainingNotes) -> list[Document]:
    """The teacher is slow, so it mostly reads what has a rare status or an action."""

    def rarity(note: Document) -> float:
        rare = sum(m.status != "active" or m.action is not None for m in note.medications)
        return min(1.0, 0.3 + 500 * rare / (300 + min(len(note.text), 200 * len(note.medications))))

    real = shared(sources.labelled, lambda note: real_share(note) * rarity(note))
    return real + shared(sources.written, lambda passage: 0.6 * rarity(passage))


def transfer_texts(sources: TrainingNotes) -> list[str]:
    rng = random.Random(0)
    notes = [note for note in sources.labelled if not note.id.endswith("dialogue")]
    made = stand_ins(notes, rng) + crossovers(notes + sources.written, CROSSOVERS, rng)
    return list(dict.fromkeys([note.text for note in sources.unlabelled] + made))


def install_model(source: Path, target: Path) -> None:
    """Replace the model but for its card, which is written by hand, and leave out the path that it was started from."""
    for old in target.iterdir():
        if old.name != "README.md":
            old.unlink()
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("README.md", ".*"), dirs_exist_ok=True)
    config = yaml.safe_load((source / CONFIG).read_text()) | {"warm_start": None}
    (target / CONFIG).write_text(yaml.safe_dump(config, sort_keys=False))
    write_manifest(target, read_manifest(target))


if __name__ == "__main__":
    typer.run(main)
