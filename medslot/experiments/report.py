"""The tables of a benchmark, made from its results.json alone."""

from collections.abc import Sequence
from importlib.resources import files

import yaml

from medslot.document import SLOT_LABELS
from medslot.evaluation.error_analysis import KINDS
from medslot.experiments.results import Results
from medslot.experiments.tables import MISSING, Table, score_cell
from medslot.models.relations.baselines import BASELINES
from medslot.preprocessing.targets import marker

_TIMES = ("train_seconds", "train_cpu_seconds", "words_per_cpu_second")
_OFFICIAL = {
    "i2b2": ["exact/horizontal/system", "inexact/horizontal/system"],
    "n2c2": [f"{mode}/{kind}/micro" for kind in ("entities", "relations") for mode in ("strict", "lenient")],
    "pharmaconer": ["ner", "indexing"],
}


def report_tables(results: Results) -> list[Table]:
    """Return every table that the results have rows for."""
    tables = [
        summary_table(results),
        label_table(results, "slot"),
        _published_table(results),
        label_table(results, "span"),
        _official_table(results),
        relation_table(results),
        *(significance_table(results, kind) for kind in results["significance"]),
        error_table(results),
        Table("Failed runs", ["Run"], [[run] for run in results["failed"]]),
    ]
    return [table for table in tables if table.rows]


def summary_table(results: Results) -> Table:
    columns = {"Slot F1": "slot/micro/f1", "Span F1": "span/micro/f1", "Overlap F1": "overlap/micro/f1"}
    columns |= {"Record F1": "record/micro/f1", "Span F1, unrepeated": "unrepeated/span/micro/f1"}
    columns = {title: key for title, key in columns.items() if _having(results, key)}
    rows = [
        [name, str(system["runs"]), *(score_cell(system, key) for key in columns.values())]
        + [f"{system['timing'][key]:,.0f}" if key in system["timing"] else MISSING for key in _TIMES]
        for name, system in results["systems"].items()
    ]
    header = ["Model", "Runs", *columns, "Training, s", "Training, CPU s", "Words per CPU second"]
    note = f"Micro F1 on {results['data']['documents']:,} test documents: mean ± standard deviation over the runs."
    if "Span F1, unrepeated" in columns:
        note += " Unrepeated: without the test documents whose text is also in train or dev."
    return Table("Summary", header, rows, note)


def label_table(results: Results, kind: str) -> Table:
    """The paper's layout: macro F1, then a column for each label."""
    labels = results["data"]["labels"]
    keys = [f"{kind}/{label}/f1" for label in labels]
    rows = [
        [name, score_cell(system, f"{kind}/macro/f1"), *_means(system, keys), score_cell(system, f"{kind}/micro/f1")]
        for name, system in _having(results, f"{kind}/micro/f1").items()
    ]
    header = ["Model", "Macro F1", *map(_short_name, labels), "Micro F1"]
    return Table(
        f"{kind.capitalize()} F1 by label", header, rows, "Macro F1, which the paper reports, is the mean over labels."
    )


def relation_table(results: Results) -> Table:
    keys = ["span/micro/f1", "relation/micro/f1", "relation/macro/f1", *(f"baseline/{name}" for name in BASELINES)]
    systems = _having(results, "relation/micro/f1")
    rows = [[name, *(score_cell(system, key) for key in keys)] for name, system in systems.items()]
    if systems:
        on_gold = _means(next(iter(systems.values())), [f"baseline on gold entities/{name}" for name in BASELINES])
        rows.append(["gold entities", *[MISSING] * 3, *on_gold])
    header = ["Model", "Entities", "Relations", "Relations, macro", *(name.capitalize() for name in BASELINES)]
    return Table("Relations", header, rows, "Strict F1. The two baselines link the entities of their row.")


def significance_table(results: Results, kind: str) -> Table:
    """The best system against each other. results.json has every pair."""
    tests = results["significance"][kind]
    intervals = {name: "[{:.3f}, {:.3f}]".format(*ends) for name, ends in tests["bootstrap_intervals"].items()}
    best = tests["comparisons"][0]["first"] if tests["comparisons"] else next(iter(intervals))
    rows = [[best, intervals[best], *[MISSING] * 4]]
    for row in (row for row in tests["comparisons"] if row["first"] == best):
        gap = f"{row['difference']:.3f}", f"[{row['low']:.3f}, {row['high']:.3f}]"
        p_values = _p_value(row["bootstrap_p"]), _p_value(row["mcnemar_p"])
        rows.append([row["second"], intervals[row["second"]], *gap, *p_values])
    header = ["Model", "F1, 95% interval", "Behind the best", "95% interval", "Bootstrap p", "McNemar p"]
    note = "A paired bootstrap over test documents, and McNemar's exact test on the first seed."
    return Table(f"Significance of {kind} F1", header, rows, note)


def error_table(results: Results) -> Table:
    labels = results["data"]["labels"]
    rows = [
        [name, *(f"{sum(system['errors'].get(label, {}).get(kind, 0) for label in labels):,.0f}" for kind in KINDS)]
        for name, system in results["systems"].items()
        if system["errors"]
    ]
    header = ["Model", *(kind.replace("_", " ").capitalize() for kind in KINDS)]
    return Table("Errors", header, rows, "Spans in a run, on average. An unseen value is one that train does not have.")


def _official_table(results: Results) -> Table:
    measures = _OFFICIAL.get(results["data"]["corpus"], [])
    rows = [
        [name, *(score_cell(system, f"official/{measure}/f1") for measure in measures)]
        for name, system in results["systems"].items()
        if measures
    ]
    note = ""
    if results["data"]["corpus"] == "i2b2" and rows:
        rows += [[f"{name} (published)", f"{f1:.3f}", MISSING] for name, f1 in _published()["official"].items()]
        note = "The published figures are for the challenge's 251 test notes."
    return Table(f"Official {results['data']['corpus']} F1", ["Model", *measures], rows, note)


def _published_table(results: Results) -> Table:
    rows = []
    keys = [f"slot/{label}/f1" for label in ("macro", *SLOT_LABELS)]
    for row in _published()["paper"] if results["data"]["corpus"] == "i2b2" else ():
        rows.append([f"{row['model']} (published)", *(MISSING if f1 is None else f"{f1:.2f}" for f1 in row["f1"])])
        if system := results["systems"].get(row.get("config")):
            rows.append([f"{row['config']} (ours)", *_means(system, keys)])
    note = (
        "Published by Kocabiyikoglu et al. (2021), who call F1 a macro average, so ours is macro slot F1 here. "
        "In several of their rows it is not the mean of the six columns: compare slot by slot."
    )
    return Table("Beside the paper", ["Model", "Macro F1", *map(_short_name, SLOT_LABELS)], rows, note)


def _published() -> Results:
    return yaml.safe_load((files("medslot.experiments") / "published_i2b2.yaml").read_bytes())


def _having(results: Results, key: str) -> Results:
    return {name: system for name, system in results["systems"].items() if key in system["mean"]}


def _means(system: Results, keys: Sequence[str]) -> list[str]:
    return [f"{system['mean'][key]:.3f}" if key in system["mean"] else MISSING for key in keys]


def _short_name(label: str) -> str:
    return marker(label)[1:-1]


def _p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
