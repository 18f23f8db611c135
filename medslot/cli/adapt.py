"""`medslot adapt`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import medslot
from medslot.cli.options import DateColumn, DateOrder, Encoding, IdColumn, PatientColumn, TextColumn
from medslot.cli.train import Force, ModelFolder, Settings, announce


def adapt(
    notes: Annotated[Path, typer.Argument(help="A folder or table of notes, as for extract.")],
    out: ModelFolder,
    settings: Settings = None,
    orders: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Their orders: CSV, xlsx, Parquet, MIMIC's PRESCRIPTIONS or FHIR."),
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Corrected notes, as 'medslot review' writes them.")
    ] = None,
    teacher: Annotated[
        list[str] | None,
        typer.Option(metavar="CONFIG|DIR", help="An llm config or a model, to learn from. Repeat it for more."),
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="default (if not given), rules or a folder.")
    ] = None,
    config: Annotated[str, typer.Option(help="An adapt or semisup config, by name or path.")] = "adapt",
    max_notes: Annotated[int, typer.Option(min=1, help="Learn from a random sample of this many notes.")] = 5000,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    patient_column: PatientColumn = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Adapt a model to your notes, by your order table, a few corrections or a teacher.

    It checks the new model on patients whom it keeps aside, and writes the starting model if that is as good.
    """
    from medslot.config import parse_overrides

    training = medslot.adapt(
        notes,
        out,
        parse_overrides(settings or []),
        orders=orders,
        labels=labels,
        teacher=teacher,
        start=start,
        config=config,
        max_notes=max_notes,
        text_column=text_column,
        id_column=id_column,
        patient_column=patient_column,
        date_column=date_column,
        date_order=date_order,
        encoding=encoding,
        force=force,
    )
    if findings := training.get("adaptation"):
        print(*_in_words(findings), sep="\n")
    announce(out, training)


def _in_words(findings: dict[str, Any]) -> list[str]:
    from medslot.semisup.adaptation.check import FEWEST_PATIENTS

    lines = []
    if table := findings.get("table"):
        lines += [
            f"Rows: {table['rows']:,}, of which {table['rows_not_found']:,} name a drug that is not in their note.",
            f"Corrected by them: names {table['names']:,}, regimens {table['regimens']:,}, "
            f"statuses or times {table['judgements']:,}.",
        ]
        if "complete" in table:
            lines += [
                f"The table seems {table['complete']:.0%} complete, with {table['wrong']:.0%} of matched rows wrong."
            ]
    if "agreement" not in findings and not findings["is_adapted"]:
        return [
            f"Notes alone show no mistake, so the starting model ({findings['start']}) was kept. "
            "Give --orders, --labels or --teacher."
        ]
    if "agreement" not in findings:
        return [*lines, "The new model was not checked. Measure it on corrected notes before you switch."]
    agreements = findings["agreement"]
    lines += [
        f"Agreement with the {source}, on {found['patients']:,} patients kept aside: F1 {found['before']:.3f} before, "
        f"{found['after']:.3f} after (95% interval of the gain: {found['low']:+.3f} to {found['high']:+.3f})"
        for source, found in agreements.items()
    ]
    if findings["is_adapted"]:
        return [*lines, "The new model is better, so it learnt from all the patients."]
    is_tested = any(found["patients"] >= FEWEST_PATIENTS for found in agreements.values())
    cause = "The new model is not clearly better" if is_tested else f"A check needs {FEWEST_PATIENTS} patients or more"
    return [*lines, f"{cause}, so the starting model ({findings['start']}) was kept. check=false trains regardless."]
