"""One look for every figure."""

from collections.abc import Iterable
from typing import Any

from matplotlib.rcsetup import cycler

# The colour-blind-safe palettes of Okabe and Ito, and of Tol.
PALETTE = [
    *["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"],
    *["#56B4E9", "#332288", "#882255", "#999933", "#000000"],
]
CONTROL, CASE = PALETTE[:2]
GREY = "#9aa0a6"
WIDTH = 9.0  # inches

STYLE: Any = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 130,
    "text.parse_math": False,  # users' labels may hold $ signs
}


def colours(names: Iterable[str]) -> dict[str, str]:
    return {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(dict.fromkeys(names))}


def short(label: object, most: int = 28) -> str:
    """A user's label, cut to fit an axis."""
    text = str(label)
    return text if len(text) <= most else text[: most - 1] + "…"
