"""Draw learning curves, and print their tables, from the results of benchmarks with more or fewer labels."""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from medslot.experiments.plots import figure
from medslot.experiments.results import Results
from medslot.experiments.tables import MISSING, NOT_RUN, Table, format_markdown, score_cell

_SCORE = "span/micro/f1"

Shares = Mapping[float, Results]
"""Results by the percentage of the labels that was trained on."""


def curve_table(shares: Shares, configs: Sequence[str]) -> Table:
    columns = [shares[share]["systems"] for share in sorted(shares)]
    rows = [[name, *(score_cell(c[name], _SCORE) if name in c else NOT_RUN for c in columns)] for name in configs]
    return Table("Span F1 by share of the labels", ["Model", *(f"{share:g}%" for share in sorted(shares))], rows)


def ingredient_table(results: Results) -> Table:
    """Set each variant, named `recipe-something`, against its recipe."""
    systems = results["systems"]
    gaps = {}
    for row in results["significance"].get("span", {}).get("comparisons", ()):
        gaps[row["first"], row["second"]] = row["difference"], row["low"], row["high"]
        gaps[row["second"], row["first"]] = -row["difference"], -row["high"], -row["low"]
    rows = []
    for name, system in systems.items():
        recipe = max((other for other in systems if name.startswith(f"{other}-")), key=len, default="")
        gap = "{:+.3f} [{:+.3f}, {:+.3f}]".format(*gaps[name, recipe]) if (name, recipe) in gaps else MISSING
        rows.append([name, recipe or MISSING, str(system["runs"]), score_cell(system, _SCORE), gap])
    header = ["Model", "Variant of", "Runs", "Span F1", "Difference, with its 95% interval"]
    return Table("What each ingredient adds", header, rows, text_columns=2)


def plot_curves(shares: Shares, configs: Sequence[str], path: Path) -> None:
    """Draw span F1 against the share of the labels, with the spread over seeds."""
    with figure(path) as (axes,):
        for name in configs:
            runs = {
                share: shares[share]["systems"][name] for share in sorted(shares) if name in shares[share]["systems"]
            }
            means = [system["mean"][_SCORE] for system in runs.values()]
            spreads = [system["std"].get(_SCORE, 0.0) for system in runs.values()]
            if runs:
                axes.errorbar(list(runs), means, spreads, marker="o", capsize=3, label=name)
        axes.set(xscale="log", xlabel="Share of the labels", ylabel="Micro span F1")
        axes.set_xticks(sorted(shares), [f"{share:g}%" for share in sorted(shares)])
        axes.minorticks_off()
        axes.legend()


def share_and_results(argument: str) -> tuple[float, Results]:
    share, _, folder = argument.partition("=")
    try:
        return float(share), json.loads((Path(folder) / "results.json").read_bytes())
    except (OSError, ValueError):
        raise argparse.ArgumentTypeError(f"{argument} is not PERCENT=FOLDER, with a results.json in FOLDER") from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shares", nargs="+", type=share_and_results, metavar="PERCENT=FOLDER")
    parser.add_argument("--configs", nargs="+", help="the curves to draw; by default, all that have two points")
    parser.add_argument("--out", type=Path, required=True, help="the PNG file to write")
    options = parser.parse_args()
    shares = dict(options.shares)
    names = [name for results in shares.values() for name in results["systems"]]
    configs = options.configs or sorted({name for name in names if names.count(name) > 1}) or names
    plot_curves(shares, configs, options.out)
    ingredients = [
        replace(ingredient_table(shares[share]), title=f"Variants at {share:g}%") for share in sorted(shares)
    ]
    print(format_markdown([curve_table(shares, configs), *ingredients]))


if __name__ == "__main__":
    main()
