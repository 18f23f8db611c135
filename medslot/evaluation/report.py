"""Scores as a table to read."""

from collections import defaultdict
from collections.abc import Mapping

from rich import box
from rich.table import Table
from rich.text import Text

from medslot.evaluation.counts import MEASURES, Counts


def score_table(scores: Mapping[str, float], counts: Mapping[str, Counts | None]) -> Table:
    """Lay out flat scores with a row for each precision, recall and F1, and any other figure below the table."""
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    others = []
    for key, value in scores.items():
        name, _, measure = key.rpartition("/")
        if measure in MEASURES:
            rows[name][measure] = value
        else:
            others.append(f"{key} {value}" if isinstance(value, int) else f"{key} {value:.4f}")
    table = Table("score", box=box.SIMPLE_HEAD, caption=Text("\n".join(others)), caption_justify="left")
    for heading in (*MEASURES, *(("gold", "predicted") if counts else ())):
        table.add_column(heading, justify="right")
    previous = None
    for name, row in rows.items():
        if previous not in (None, kind := name.partition("/")[0]):
            table.add_section()
        previous = kind
        sizes = [str(row_counts.gold), str(row_counts.predicted)] if (row_counts := counts.get(name)) else []
        style = "bold" if name.endswith(("/micro", "/horizontal/system")) else None
        table.add_row(Text(name), *(f"{row[measure]:.4f}" for measure in MEASURES), *sizes, style=style)
    return table
