"""Tables of text, as Markdown and as LaTeX."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

MISSING = "–"
NOT_RUN = "not run"

_MARKDOWN_SIGNS = re.compile(r"[\\|*`<>\[\]]|(?<![^\W_])_")
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "]": "{]}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", MISSING: "--"}
)
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


@dataclass(frozen=True, slots=True)
class Table:
    """The first `text_columns` columns hold words, and the others figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1

    def markdown(self) -> str:
        """Return the table alone, without its title and note."""
        rule = ["---" if column < self.text_columns else "---:" for column in range(len(self.header))]
        header, *rows = ([_markdown_text(cell) for cell in row] for row in (self.header, *self.rows))
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    def latex(self) -> str:
        columns = "l" * self.text_columns + "r" * (len(self.header) - self.text_columns)
        header, *rows = (" & ".join(map(_latex_text, row)) + r" \\" for row in (self.header, *self.rows))
        lines = [r"\begin{table*}", r"\centering", rf"\caption{{{_latex_text(f'{self.title}. {self.note}')}}}"]
        lines += [_SHRINK_TO_FIT, rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
        return "\n".join([*lines, r"\end{tabular}}", r"\end{table*}", ""])


def format_markdown(tables: Iterable[Table]) -> str:
    return "\n".join(
        f"## {table.title}\n\n{table.markdown()}" + (table.note and f"\n{table.note}\n") for table in tables
    )


def format_latex(tables: Iterable[Table]) -> str:
    return "\n".join([r"% Needs \usepackage{graphicx}.", *(table.latex() for table in tables)])


def score_cell(system: Mapping[str, Any], key: str) -> str:
    """Write a system's mean score, with its spread if it had several runs."""
    if key not in system["mean"]:
        return MISSING
    return f"{system['mean'][key]:.3f}" + (f" ± {system['std'][key]:.3f}" if key in system["std"] else "")


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX_SIGNS)
