"""Short cases that a model once got wrong, or easily would. The last stage trains on them, and the tests hold them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from medslot.document import Document
from medslot.preprocessing.corpora.markup import parse_markup


def read_hard_cases() -> Iterator[tuple[str, Document]]:
    """Yield each case with the heading that it stands under."""
    kind = ""
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            kind = line.removeprefix("## ")
        elif line.strip():
            yield kind, parse_markup(line.replace(r"\n", "\n").replace(r"\t", "\t"))


def hard_lessons() -> Iterator[Document]:
    """Yield what the cases can teach. Those on links have no status, and some leave a drug unmarked."""
    for kind, case in read_hard_cases():
        if kind.startswith("status"):
            yield case
        elif "unmarked" not in kind and "zorbitol" not in case.text.lower():
            yield replace(case, medications=[])
