"""Plots along the genome."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.optimize import linear_sum_assignment

from snplearn.genotypes.sites import chromosome_key

_SHADES = ["#1f5f8b", "#7fb2d5"]
LABEL_SLOTS, MOST_LABELS = 52, 40


class GenomeAxis:
    """Lays the study's chromosomes end to end."""

    def __init__(self, variants: pd.DataFrame) -> None:
        self._names = pd.Index(variants["variant"])
        spans = variants.groupby("chrom")["pos"].agg(["min", "max"])
        spans = spans.loc[sorted(spans.index, key=chromosome_key)]
        widths = spans["max"] - spans["min"] + 1
        widths += widths.sum() // 200
        self._middles, self._total = widths.cumsum() - widths / 2, widths.sum()
        self._x = (
            variants["chrom"].map(widths.cumsum() - widths - spans["min"]) + variants["pos"]
        ).to_numpy()
        self._odd = (
            variants["chrom"].map({chrom: n % 2 for n, chrom in enumerate(spans.index)}).to_numpy()
        )

    def places_of(self, variants: pd.Series[str]) -> np.ndarray:
        places: np.ndarray = self._names.get_indexer(variants)
        return places

    def visible(self, places: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of points that would fall on one pixel, keep one."""
        known = np.isfinite(values)
        places, values = places[known], values[known]
        rows = np.rint(values / max(values.max(initial=0), 1e-12) * 300)
        shown = np.unique(
            np.rint(self._x[places] / self._total * 1200) * 1000 + rows, return_index=True
        )[1]
        return places[shown], values[shown]

    def draw(
        self,
        axis: Axes,
        places: np.ndarray,
        values: np.ndarray,
        shades: list[str] = _SHADES,
        size: float = 5,
        most_names: int = 28,
    ) -> None:
        places, values = self.visible(places, values)
        for odd, shade in enumerate(shades):
            chosen = self._odd[places] == odd
            axis.scatter(
                self._x[places[chosen]], values[chosen], size, shade, lw=0, rasterized=True
            )
        labelled = [-np.inf]
        for middle in self._middles:  # as many names as have room
            if middle - labelled[-1] > self._total / most_names:
                labelled.append(middle)
        ticks = self._middles[self._middles.isin(labelled)]
        axis.set_xticks(ticks, ticks.index, fontsize=8)
        axis.set(xlim=(-0.01 * self._total, 1.01 * self._total), xlabel="Chromosome")

    def label(self, axis: Axes, places: np.ndarray, values: np.ndarray, names: list[str]) -> None:
        """Name some points in a row along the top, in their order along the genome."""
        slots = np.linspace(0, self._total, LABEL_SLOTS)
        x = self._x[places[:MOST_LABELS]]
        taken = linear_sum_assignment((x[:, None] - slots) ** 2)[1]
        for own, slot, value, name in zip(x, slots[taken], values, names, strict=False):
            axis.annotate(
                name,
                (own, value),
                (slot, 1.01),
                textcoords=("data", "axes fraction"),
                rotation=90,
                ha="center",
                va="bottom",
                fontsize=7.5,
                arrowprops={"arrowstyle": "-", "color": "#bbb", "lw": 0.5, "relpos": (0.5, 0)},
            )
