"""Write the docs' tables from results/, between `<!-- table: NAME -->` and `<!-- end -->`. tables.yaml defines them."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

import yaml
from learning_curves import Shares, curve_table, plot_curves

from medslot.experiments.report import label_table
from medslot.experiments.results import Results
from medslot.experiments.tables import MISSING, NOT_RUN, Table, score_cell

ROOT = Path(__file__).resolve().parents[2]
MARKED = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
_DEFINITIONS = yaml.safe_load(Path(__file__).with_name("tables.yaml").read_bytes())
CORPUS_OF = {name: corpus for corpus, names in _DEFINITIONS["corpora"].items() for name in names}
SPECS = _DEFINITIONS["tables"]


def corpus_file(benchmark: str) -> Path:
    if benchmark not in CORPUS_OF:
        raise SystemExit(f"error: tables.yaml has no benchmark {benchmark}. List it there, under its corpus.")
    return ROOT / "results" / f"{CORPUS_OF[benchmark]}.json"


def read_corpus(path: Path) -> dict[str, Results]:
    return json.loads(path.read_bytes()) if path.exists() else {}


def read_benchmark(name: str) -> Results:
    return read_corpus(corpus_file(name)).get(name, {"systems": {}})


def read_shares(spec: dict[str, Any]) -> Shares:
    shares = {share: read_benchmark(name) for share, name in spec["shares"].items()}
    for share, names in spec.get("same_runs", {}).items():
        systems = shares[share]["systems"]
        systems |= {name: systems[run] for name, run in names.items() if run in systems}
    return shares


def slot_table(spec: dict[str, Any]) -> Table:
    """Put the systems of several benchmarks in the paper's layout, the best first."""
    benchmarks = [read_benchmark(name) for name in spec["benchmarks"]]
    systems = {name: system for results in benchmarks for name, system in results["systems"].items()}
    ranked = dict(sorted(systems.items(), key=lambda item: -item[1]["mean"]["slot/macro/f1"]))
    return label_table(benchmarks[0] | {"systems": ranked}, "slot")


def paper_table(spec: dict[str, Any]) -> Table:
    """Published figures, as tables.yaml quotes them, above ours."""
    rows = [[f"{name} (published)", *figures] for name, figures in spec.get("published", {}).items()]
    rows = [[MISSING if cell is None else str(cell) for cell in row] for row in rows]
    for name, run in spec["ours"].items():
        benchmark, _, config = run.partition("/")
        system = read_benchmark(benchmark)["systems"].get(config)
        rows.append([name, *(score_cell(system, key) if system else NOT_RUN for key in spec["columns"].values())])
    return Table("", ["System", *spec["columns"]], rows)


def make_table(spec: dict[str, Any]) -> str:
    if "shares" in spec:
        return (
            f"{curve_table(read_shares(spec), spec['configs']).markdown()}\n![{spec['caption']}](../{spec['plot']})\n"
        )
    return (slot_table(spec) if "benchmarks" in spec else paper_table(spec)).markdown()


def updated_pages() -> dict[Path, str]:
    """Return each page of the docs that has tables, as it should read."""
    pages = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
    return {
        path: MARKED.sub(lambda marked: f"{marked[1]}\n{make_table(SPECS[marked[2]])}\n{marked[3]}", text)
        for path, text in pages.items()
        if MARKED.search(text)
    }


def publish(folder: Path) -> None:
    """Store a benchmark's results in its corpus's file, unless that would lose a system's figures."""
    if not (folder / "results.json").exists():
        raise SystemExit(f"error: {folder} has no results.json. Give the --out of a benchmark.")
    name, results = folder.resolve().name, json.loads((folder / "results.json").read_bytes())
    path = corpus_file(name)
    if lost := read_benchmark(name)["systems"].keys() - results["systems"]:
        raise SystemExit(
            f"error: {name} in results/{path.name} has {', '.join(sorted(lost))}, which {folder} has not. "
            "Run them there too, or rename the folder and list that name in tables.yaml."
        )
    path.write_text(json.dumps(read_corpus(path) | {name: results}, indent=1, ensure_ascii=False) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", type=Path, help="benchmark folders whose results are stored first")
    for folder in parser.parse_args().runs:
        publish(folder)
    for spec in SPECS.values():
        if "plot" in spec:
            plot_curves(read_shares(spec), spec["configs"], ROOT / spec["plot"])
    for path, text in updated_pages().items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
