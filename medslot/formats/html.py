"""One self-contained page: each note with its highlights beside its table, under a filter by drug and status."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from medslot.document import MEDICATION_LABELS, NAME, STATUSES, Document, Entity, Medication, Span, Step
from medslot.formats.wording import any_amount, describe_note, describe_step

UNCERTAIN_BELOW = 0.7

Rows = dict[tuple[str, int, int], list[int]]


class TextRun(NamedTuple):
    """A stretch of a note. A highlighted one has its entity, and the rows of the table that show it."""

    text: str
    entity: Entity | None = None
    rows: tuple[int, ...] = ()


def format_header(
    title: str = "Medication report", choice: str = "Status", choices: Sequence[str] = STATUSES, row: str = "mention"
) -> str:
    """Return the page up to its first note. Each `row` can be filtered by which of the `choices` it has."""
    return open_page("page", title, choice, choices, row)


def open_page(name: str, title: str, *controls: Any) -> str:
    """Return the top of a page, with the style, script and controls of that name. It may load nothing else."""
    style, script = _asset("frame.css") + _asset(f"{name}.css"), _asset(f"{name}.js")
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    own = load_template(f"{name}.html").controls(*controls)
    return str(load_template("frame.html").header(style, script, policy, title, own))


def format_note(document: Document) -> str:
    """Return one note's section. A model of other labels than medications gets a table of entities."""
    entities = document.with_entities().entities
    others = [] if document.medications else [entity for entity in entities if entity.label not in MEDICATION_LABELS]
    rows: Rows = {(e.label, e.start, e.end): [row] for row, e in enumerate(others)}
    rows |= rows_of([medication] for medication in document.medications)
    return str(load_template("page.html").note(document, pieces(document, entities, rows), others))


def format_footer() -> str:
    """Return the end of any page."""
    return str(load_template("frame.html").footer())


@cache
def load_template(name: str) -> Any:
    """Return the macros of a template in the folder `page`. They escape all that they are given."""
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(_asset), autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    environment.globals |= {"describe": describe_step, "is_uncertain": _is_uncertain, "is_unread": _is_unread}
    environment.globals |= {
        "about": describe_note,
        "known_labels": MEDICATION_LABELS,
        "uncertain_below": UNCERTAIN_BELOW,
    }
    return environment.get_template(name).module


def _asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()


def rows_of(table: Iterable[Iterable[Medication]]) -> Rows:
    """Return the rows in which each span shows, given the mentions of each row."""
    rows: Rows = {}
    for row, medications in enumerate(table):
        for medication in medications:
            for label, span in [(NAME, medication.name), *medication.attributes()]:
                rows.setdefault((label, span.start, span.end), []).append(row)
    return rows


def pieces(document: Document, entities: list[Entity], rows: Rows) -> Iterator[TextRun]:
    """Cut the text at its entities. Where they overlap, the one that starts later shows."""
    marks = [(start, end, e) for e in entities for start, end in e.fragments or [(e.start, e.end)]]
    waiting = sorted(marks, key=lambda mark: (mark[0], -mark[1]), reverse=True)
    begun = []
    for start, end in pairwise(sorted({0, len(document.text), *(edge for mark in marks for edge in mark[:2])})):
        while waiting and waiting[-1][0] <= start:
            begun.append(waiting.pop())
        while begun and begun[-1][1] <= start:
            begun.pop()
        entity = begun[-1][2] if begun else None
        shown_in = rows.get((entity.label, entity.start, entity.end), []) if entity else []
        yield TextRun(document.text[start:end], entity, tuple(shown_in))


def _is_uncertain(span: Span | Entity) -> bool:
    return span.score is not None and span.score < UNCERTAIN_BELOW


def _is_unread(medication: Medication) -> bool:
    """Tell whether the note gives a dose that did not become a number."""
    return bool(medication.dose) and not all(map(any_amount, medication.steps or [Step()]))
