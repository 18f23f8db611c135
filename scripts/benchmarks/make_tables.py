"""Write the docs' tables from results/, between `<!-- table: NAME -->` and `<!-- end -->`. tables.yaml defines them."""

import argparse
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from learning_curves import Shares, curve_table, ingredient_table, plot_curves

from medslot.experiments import report
from medslot.experiments.benchmark import RESULT_FILES
from medslot.experiments.plots import plot_speed
from medslot.experiments.results import Results
from medslot.experiments.tables import MISSING, NOT_RUN, Table, score_cell

ROOT = Path(__file__).resolve().parents[2]
MARKED = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
SPECS = yaml.safe_load(Path(__file__).with_name("tables.yaml").read_bytes())
REPORTS = {
    "summary": report.summary_table,
    "slots": lambda results: report.label_table(results, "slot"),
    "spans": lambda results: report.label_table(results, "span"),
    "significance": lambda results: report.significance_table(results, "span"),
    "errors": report.error_table,
    "ingredients": ingredient_table,
}


def read_track(track: str) -> Results:
    path = ROOT / "results" / track / "results.json"
    return json.loads(path.read_bytes()) if path.exists() else {"systems": {}}


def read_tracks(spec: dict[str, Any]) -> Results:
    """Put the systems of a table's tracks together. Only those of one track have been tested against each other."""
    first, *others = (read_track(track) for track in spec["tracks"])
    for other in others:
        first["systems"] = dict(sorted((first["systems"] | other["systems"]).items()))
    return first


def read_shares(spec: dict[str, Any]) -> Shares:
    shares = {share: read_track(track) for share, track in spec["shares"].items()}
    for share, names in spec.get("same_runs", {}).items():
        systems = shares[share]["systems"]
        systems |= {name: systems[run] for name, run in names.items() if run in systems}
    return shares


def report_table(spec: dict[str, Any]) -> Table:
    """One of the benchmark's own tables, with a row for each expected config that has no result."""
    results = read_tracks(spec)
    table = REPORTS[spec["report"]](results) if results["systems"] else Table("", ["Model", "F1"], [])
    absent = [name for name in spec.get("expected", ()) if name not in results["systems"]]
    return replace(table, rows=[*table.rows, *([name, NOT_RUN] + [""] * (len(table.header) - 2) for name in absent)])


def paper_table(spec: dict[str, Any]) -> Table:
    """Published figures, as tables.yaml quotes them, above ours."""
    rows = [[f"{name} (published)", *figures] for name, figures in spec.get("published", {}).items()]
    rows = [[MISSING if cell is None else str(cell) for cell in row] for row in rows]
    for name, run in spec["ours"].items():
        track, _, config = run.partition("/")
        system = read_track(track)["systems"].get(config)
        rows.append([name, *(score_cell(system, key) if system else NOT_RUN for key in spec["columns"].values())])
    return Table("", ["System", *spec["columns"]], rows)


def make_table(spec: dict[str, Any]) -> str:
    if "shares" in spec:
        table = curve_table(read_shares(spec), spec["configs"])
    else:
        table = report_table(spec) if "report" in spec else paper_table(spec)
    plot = f"\n![{spec['caption']}](../{spec['plot']})\n" if "plot" in spec else ""
    return table.markdown() + plot if table.rows else "Not run.\n"


def updated_pages() -> dict[Path, str]:
    """Return each page of the docs that has tables, as it should read."""
    pages = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
    return {
        path: MARKED.sub(lambda marked: f"{marked[1]}\n{make_table(SPECS[marked[2]])}\n{marked[3]}", text)
        for path, text in pages.items()
        if MARKED.search(text)
    }


def publish(folder: Path) -> None:
    """Copy a benchmark's result files to the track of its name, unless that would lose a system's figures."""
    if not (folder / "results.json").exists():
        raise SystemExit(f"error: {folder} has no results.json. Give the --out of a benchmark.")
    track = ROOT / "results" / folder.resolve().name
    if lost := read_track(track.name)["systems"].keys() - json.loads((folder / "results.json").read_bytes())["systems"]:
        raise SystemExit(
            f"error: results/{track.name} has {', '.join(sorted(lost))}, which {folder} has not. "
            "Run them there too, or rename the folder and list that name in tables.yaml."
        )
    track.mkdir(parents=True, exist_ok=True)
    for path in filter(Path.exists, (folder / name for name in RESULT_FILES)):
        shutil.copyfile(path, track / path.name)


def draw(spec: dict[str, Any]) -> None:
    if "shares" in spec:
        plot_curves(read_shares(spec), spec["configs"], ROOT / spec["plot"])
    else:
        plot_speed(read_tracks(spec), ROOT / spec["plot"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", type=Path, help="benchmark folders to copy first to results/THEIR_NAME")
    for folder in parser.parse_args().runs:
        publish(folder)
    for spec in SPECS.values():
        if "plot" in spec:
            draw(spec)
    for path, text in updated_pages().items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
