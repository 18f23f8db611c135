"""Rebuild the default model: a teacher learns from the labels and labels more text, and a student learns from both.

    python scripts/default_model/build.py --work runs/default --install

It downloads the corpora, unless --data holds them. Each stage is stored under --work and is not repeated.
"""

import logging
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml
from generator import drug_free_sentences, generated_documents
from rich.progress import track
from sources import Sources, read_sources
from transfer import transfer_passages

from medslot.document import Document
from medslot.formats.jsonl import read_documents, write_documents
from medslot.models.base import Model
from medslot.models.data import TrainingData
from medslot.models.fast.config import UNSURE
from medslot.models.folder import CONFIG, MANIFEST, load_model, model_folder, read_manifest, write_manifest
from medslot.models.records.examples import SHARE
from medslot.models.registry import create_model
from medslot.models.train import train_model

HERE = Path(__file__).resolve().parent
FIRST_EPOCHS, STUDENT_EPOCHS = 5, 24
GENERATED_AN_EPOCH = 3_000
SURE_SPAN, SURE_JUDGEMENT = 0.75, 0.5


def main(
    work: Annotated[Path, typer.Option(help="Where the stages are kept.")],
    data: Annotated[Path | None, typer.Option(help="The corpora, laid out as in sources.py.")] = None,
    until: Annotated[str, typer.Option(help="Stop after this stage: first, teacher or student.")] = "student",
    install: Annotated[bool, typer.Option(help="Copy the last stage into medslot/default_model.")] = False,
) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("medslot").setLevel(logging.INFO)
    sources = read_sources(data)

    def stage(name: str, config: str, documents: Callable[[], list[Document]], **settings: Any) -> Path:
        if not (work / name / MANIFEST).exists():
            train_model(create_model(HERE / config, settings), TrainingData(documents(), sources.dev), work / name)
        return work / name

    last = first = stage("first", "student.yaml", lambda: student_data(sources, FIRST_EPOCHS), epochs=FIRST_EPOCHS)
    if until != "first":
        teacher = stage("teacher", "teacher.yaml", lambda: teacher_data(sources), warm_start=str(first))
        labels = work / "teacher-labels.jsonl"
        if not labels.exists():
            write_documents(labels, teacher_labels(load_model(teacher), sources))
    if until == "student":
        taught = [without_doubts(document) for document in read_documents(labels)]
        last = stage(
            "student",
            "student.yaml",
            lambda: student_data(sources, STUDENT_EPOCHS) + shared(taught, lambda d: 0.4 if "#" in d.id else 0.12),
            epochs=STUDENT_EPOCHS,
            warm_start=str(first),
        )
    if install:
        install_model(last, model_folder("default"))


def shared(documents: Iterable[Document], share: Callable[[Document], float]) -> list[Document]:
    """Say how often an epoch reads each document."""
    return [replace(document, meta=document.meta | {SHARE: share(document)}) for document in documents]


def real_share(note: Document) -> float:
    return (1.0 if note.medications else 0.4) * (0.3 if note.id.endswith("dialogue") else 1.0)


def student_data(sources: Sources, epochs: int) -> list[Document]:
    generated = generated_documents(GENERATED_AN_EPOCH * epochs, epochs, drug_free_sentences(sources.labelled))
    written = shared(sources.written, lambda _: 0.7)
    return shared(sources.labelled, real_share) + written + shared(generated, lambda _: 1 / epochs)


def teacher_data(sources: Sources) -> list[Document]:
    """The teacher is slow, so it mostly reads what has a rare status or an action."""

    def rarity(note: Document) -> float:
        rare = sum(m.status != "active" or m.action is not None for m in note.medications)
        return min(1.0, 0.2 + 500 * rare / (300 + min(len(note.text), 200 * len(note.medications))))

    real = shared(sources.labelled, lambda note: real_share(note) * rarity(note))
    return real + shared(sources.written, lambda passage: 0.35 * rarity(passage))


def teacher_labels(teacher: Model[Any], sources: Sources) -> Iterable[Document]:
    for document in track(sources.unlabelled + transfer_passages(sources.labelled), "The teacher labels"):
        yield from teacher.predict([document])


def without_doubts(document: Document) -> Document:
    """Return a teacher's document, with what it was unsure of marked so that nothing is learnt from it."""
    entities = [e if (e.score or 0) >= SURE_SPAN else replace(e, label=UNSURE) for e in document.entities]
    relations = [r for r in document.relations if entities[r.head].label != UNSURE]
    medications = [m for m in document.medications if (m.status_score or 0) >= SURE_JUDGEMENT]
    return replace(document, entities=entities, relations=relations, medications=medications)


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
