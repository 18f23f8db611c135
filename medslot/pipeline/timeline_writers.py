"""Write patients' eras in each of `timeline`'s formats."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from medslot.era import Era
from medslot.errors import ConfigError
from medslot.formats import drug_exposure, html, timeline_page
from medslot.formats.csv import format_row
from medslot.formats.era_rows import COLUMNS, describe_dose
from medslot.formats.jsonl import json_line
from medslot.formats.table import section
from medslot.pipeline.output import whole_output
from medslot.pipeline.writers import Writer, choose_format, pack_parquet

logger = logging.getLogger(__name__)

FORMATS = ("table", "jsonl", "csv", "parquet", "omop", "html")

Records = Callable[[Sequence[Era]], Iterable[str]]


def timeline_format(to: str | None, out: Path | None) -> str:
    """Return the format that `--to` or `--out` names, if it can hold eras."""
    if (name := to.lower() if to else choose_format(None, out)) not in FORMATS:
        raise ConfigError(f"A timeline cannot be written as {name}. Set --to to one of: {', '.join(FORMATS)}.")
    return choose_format(name, out)


def write_timelines(patients: Iterable[Sequence[Era]], name: str, out: Path | None, *, force: bool) -> tuple[int, int]:
    """Write a file whole or not at all, and return the numbers of eras and of patients."""
    records, writer = _format(name)
    rows = people = undated = 0
    with whole_output(out, writer, force=force) as output:
        for eras in patients:
            output.append([record.encode() for record in records(eras)])
            rows, people = rows + len(eras), people + 1
            undated += sum(not (era.start_date and era.end_date) for era in eras)
    if undated and name == "omop":
        logger.warning("eras of past use left out, as DRUG_EXPOSURE needs both dates: %s", f"{undated:,}")
    return rows, people


def _format(name: str) -> tuple[Records, Writer]:
    frame = partial(Writer, lambda _: [])
    match name:
        case "csv":
            return lambda eras: (format_row(era.row()) for era in eras), frame(format_row(COLUMNS))
        case "jsonl":
            return lambda eras: (json_line(dict(zip(COLUMNS, era.row(), strict=True))) for era in eras), frame()
        case "parquet":
            return lambda eras: (json_line(era.row()) for era in eras), frame(pack=partial(pack_parquet, COLUMNS))
        case "omop":
            return drug_exposure.DrugExposures(), frame(format_row(drug_exposure.COLUMNS), numbered=True)
        case "html":
            page = frame(timeline_page.format_header(), html.format_footer())
            return lambda eras: [timeline_page.format_patient(eras)], page
    return lambda eras: [section(f"patient {eras[0].patient}", [*map(_cells, eras)])], frame()


def _cells(era: Era) -> dict[str, str]:
    cells = {
        "ingredient": era.product if (era.product or "").startswith(f"{era.ingredient} (") else era.ingredient,
        "dose": describe_dose(era),
        "from": era.stated_start or era.start_date,
        "to": era.stated_end or era.end_date,
        "begins": era.start_reason,
        "ends": era.end_reason,
        "total MME": era.total_mme and f"{era.total_mme:g}",
        "adverse event": era.adverse_event,
        "notes": era.notes,
    }
    return {name: value or "" for name, value in cells.items()}
