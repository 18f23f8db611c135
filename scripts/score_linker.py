"""Measure the vocabulary and the linker apart from any tagger: on gold spans, and on the names of a terminology."""

import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from medslot.clinical.concepts import ConceptLinker, MentionDictionary, Terminology, read_terminology
from medslot.clinical.concepts.terminology import Term
from medslot.evaluation.official.pharmaconer import score_pharmaconer
from medslot.formats.jsonl import read_documents, write_documents
from medslot.languages.drugs import identify, lookup

FOLDS = 5

app = typer.Typer(add_completion=False)


@app.command()
def ingredients(labels: Path, notes: Path) -> None:
    """Compare each labelled mention's ingredients with its `drug`, word for word. Classes are counted apart."""
    counts: Counter[str] = Counter()
    for note in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        text = (notes / f"{note['id']}.txt").read_bytes().decode("utf-8")
        for mention in note["medications"]:
            concept = identify(text[mention["name"]["start"] : mention["name"]["end"]])
            found = concept and (set(concept.ingredients) or {"class"})
            outcome = "none" if not found else "same" if found == set(mention["drug"].split("/")) else "other"
            counts[f"{'class' if mention['drug'] == 'class' else 'drug'}, {outcome}"] += 1
    print(dict(sorted(counts.items())))


@app.command()
def vocabulary(terminology: Path) -> None:
    """Identify a terminology's one-word names: the listed ones with a random slip, and the others unchanged."""
    generator = random.Random(0)
    counts: Counter[str] = Counter()
    for term in _one_word_names(read_terminology(terminology).terms):
        if entry := lookup(term.text):
            concept = identify(_misspell(term.text, generator))
            is_right = concept and entry.concept and concept.name == entry.concept.name
            counts["misspelt, " + ("none" if not concept else "right" if is_right else "wrong")] += 1
        else:
            counts["unlisted, " + ("respelt" if identify(term.text) else "none")] += 1
    print(dict(sorted(counts.items())))


@app.command()
def pharmaconer(data: Path) -> None:
    """Index the gold spans of dev with a dictionary of train, and those of test with one of train and dev."""
    for split, sources in (("dev", ["train"]), ("test", ["train", "dev"])):
        known = [document for source in sources for document in read_documents(data / f"{source}.jsonl")]
        linker = ConceptLinker(MentionDictionary.from_documents(known))
        gold = data / f"{split}.jsonl"
        uncoded = (replace(d, entities=[replace(e, concept=None) for e in d.entities]) for d in read_documents(gold))
        with TemporaryDirectory() as folder:
            write_documents(predicted := Path(folder, "predicted.jsonl"), map(linker.link_document, uncoded))
            scores = score_pharmaconer(gold, predicted)
        print(split, {key: round(value, 3) for key, value in scores.items() if key.startswith("indexing")})


@app.command()
def spelling(terminology: Path) -> None:
    """Link each one-word preferred name with a random slip, and unchanged to a terminology that lacks its drug."""
    terms = read_terminology(terminology).terms
    names = _one_word_names(terms)
    generator = random.Random(0)
    linker = ConceptLinker(terminology=Terminology(terms))
    misspelt: Counter[str] = Counter()
    for term in names:
        code = _code(linker, _misspell(term.text, generator))
        misspelt["no code" if not code else "right" if code == term.concept.code else "wrong"] += 1
    absent: Counter[str] = Counter()
    for fold in range(FOLDS):
        held_out = {term.concept.code for term in names[fold::FOLDS]}
        linker = ConceptLinker(terminology=Terminology(term for term in terms if term.concept.code not in held_out))
        absent.update("wrong" if _code(linker, term.text) else "no code" for term in names[fold::FOLDS])
    print(f"{len(names)} names; misspelt: {dict(misspelt)}; absent: {dict(absent)}")


def _code(linker: ConceptLinker, name: str) -> str | None:
    return concept.code if (concept := linker.link(name)) else None


def _one_word_names(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.rank == 0 and term.text.isalpha() and len(term.text) > 3]


def _misspell(name: str, generator: random.Random) -> str:
    """Drop, double or move one inner letter, or put a vowel in its place."""
    at = generator.randrange(1, len(name) - 1)
    letter, following = name[at : at + 2]
    vowel = generator.choice([vowel for vowel in "aeiou" if vowel != letter])
    pair = generator.choice([following, letter * 2 + following, following + letter, vowel + following])
    return name[:at] + pair + name[at + 2 :]


if __name__ == "__main__":
    app()
