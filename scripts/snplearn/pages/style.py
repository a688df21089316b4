"""One look for every figure."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogLocator, NullFormatter

from snplearn.core.arrays import Floats
from snplearn.pages.lettering import make_readable

# The colour-blind-safe palettes of Okabe and Ito, and of Tol.
PALETTE = [
    *["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"],
    *["#56B4E9", "#332288", "#882255", "#999933", "#000000", "#44AA99"],
]
CONTROL, CASE = PALETTE[:2]
GREY = "#9aa0a6"
GREYS = ["#b4b9be", "#d5d9dd"]  # for chromosomes in the background
WIDTH = 9.0  # inches

STYLE: Any = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.hspace": 0.06,
    "font.size": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 130,
    "text.parse_math": False,  # users' labels may hold $ signs
}


@contextmanager
def saved_figure(
    stem: Path,
    panels: int = 1,
    *,
    columns: int = 3,
    width: float = WIDTH,
    height: float = 3.0,
    **layout: Any,
) -> Iterator[list[Axes]]:
    """Yield the axes of a new figure, and then save it as PNG and PDF. `height` is per row."""
    columns = min(panels, columns)
    rows = math.ceil(panels / columns)
    with rc_context(STYLE):
        figure = Figure(figsize=(width, height * rows))
        axes = list(figure.subplots(rows, columns, squeeze=False, **layout).flat)
        for spare in axes[panels:]:
            spare.remove()
        yield axes[:panels]
        make_readable(figure)
        stem.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(f"{stem}.png")
        figure.set_layout_engine("none")  # the layout is settled, and is slow to redo
        figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})


def colours(names: Iterable[str]) -> dict[str, str]:
    return {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(dict.fromkeys(names))}


def short(label: object, most: int = 28) -> str:
    """A user's label, cut to fit an axis."""
    text = str(label)
    return text if len(text) <= most else text[: most - 1] + "…"


def legend(axis: Axes) -> None:
    """One legend beside the whole figure, from one panel's labels."""
    axis.figure.legend(*axis.get_legend_handles_labels(), loc="outside right upper")


def boxes(
    axis: Axes, table: pd.DataFrame, positions: Iterable[float], colour: str, width: float = 0.6
) -> None:
    """Box plots from the columns q05, q25, q50, q75 and q95."""
    places = list(positions)
    axis.vlines(places, table["q05"], table["q95"], color=colour, lw=1)
    axis.bar(places, table["q75"] - table["q25"], width, table["q25"], color=colour)
    axis.hlines(
        table["q50"], [x - width / 2 for x in places], [x + width / 2 for x in places], "white"
    )
    axis.use_sticky_edges = False


def qq_plot(axis: Axes, evidence: Floats, colour: str, label: str | None = None) -> None:
    """-log10 p-values against those of chance."""
    observed = np.sort(evidence[np.isfinite(evidence)])[::-1]
    ranks = np.unique(np.geomspace(1, max(len(observed), 1), 400).astype(int))[: len(observed)]
    expected = -np.log10((ranks - 0.5) / max(len(observed), 1))
    axis.plot([0, expected.max(initial=1)], [0, expected.max(initial=1)], color=GREY, lw=1)
    axis.plot(expected, observed[ranks - 1], ".", ms=3, color=colour, label=label)
    axis.set(xlabel="Expected -log10 p", ylabel="Observed -log10 p")


def log_scale(axis: Axis) -> None:
    """Make an axis logarithmic. It gets plain numbers, since mathematical text is switched off."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
    axis.set_major_formatter(lambda value, _: f"{value:g}")
    axis.set_minor_formatter(NullFormatter())
    low, high = axis.get_view_interval()
    if high < 300 * low:
        axis.set_major_locator(
            LogLocator(subs=(1, 1.5, 2, 3, 5, 7) if high < 20 * low else (1, 2, 5))
        )
