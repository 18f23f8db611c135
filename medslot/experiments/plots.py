"""Plots of benchmarks and of searches. They need no display."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from medslot.errors import ModelError, needs_extra
from medslot.experiments.results import Results
from medslot.files import replacing

logger = logging.getLogger(__name__)

_MARKERS = "os^Dv"


def can_plot() -> bool:
    """Tell whether matplotlib is there, and say so if not: the tables need only the base install."""
    try:
        with needs_extra("train", "The plot"):
            import_module("matplotlib")
    except ModelError as error:
        logger.warning("%s", error)
        return False
    return True


@contextmanager
def figure(path: Path, columns: int = 1, rows: int = 1, size: tuple[float, float] = (7, 4.2)) -> Iterator[list[Any]]:
    """Yield panels of the given size that share their y axis, and save them as one PNG file."""
    import matplotlib
    from matplotlib.figure import Figure

    style = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "axes.grid": True}
    with matplotlib.rc_context({**style, "grid.alpha": 0.25, "axes.axisbelow": True}):
        drawing = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
        yield list(drawing.subplots(rows, columns, sharey=True, squeeze=False).flat)
        with replacing(path) as temporary:
            drawing.savefig(temporary, format="png", dpi=120)


def use_log_scale(axes: Any) -> None:
    """Make the x axis logarithmic, with plain numbers on it."""
    from matplotlib.ticker import LogLocator, NullFormatter

    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


def plot_speed(results: Results, path: Path) -> None:
    """Draw each system's F1, with its spread over the runs, against its speed. Outside predictions have none."""
    systems = {name: system for name, system in results["systems"].items() if system["timing"]}
    kind = "span" if all("span/micro/f1" in system["mean"] for system in systems.values()) else "slot"
    key = f"{kind}/micro/f1"
    with figure(path, size=(8, max(4.2, 0.24 * len(systems)))) as (axes,):
        for number, name in enumerate(sorted(systems, key=lambda name: -systems[name]["mean"][key])):
            system = systems[name]
            point = system["timing"]["words_per_cpu_second"], system["mean"][key], system["std"].get(key)
            axes.errorbar(*point, fmt=_MARKERS[number // 10 % len(_MARKERS)], markersize=7, capsize=3, label=name)
        use_log_scale(axes)
        axes.set(xlabel="Words per CPU second", ylabel=f"Micro {kind} F1")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, title="Best first")
