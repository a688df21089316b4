"""What new people are compared with: the study's controls and its ancestry. It names no person."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import ndtr, ndtri

from snplearn.core.arrays import Array, Flags, Floats, Weights
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.saved import SavedModel, read_arrays, write_arrays
from snplearn.predict.reduction import Reduction
from snplearn.samples.ancestry import OUTLIER_COMPONENTS, OUTLIER_DEVIATIONS, Components, robust_sd
from snplearn.stats.coarsening import coarse_means, levels_for_size
from snplearn.stats.linear import residuals, with_intercept
from snplearn.traits.roles import FINAL

FILE_NAME = "study.safetensors"
MOST_PCS, CLEAR_PC = 6, 1.3  # that scores are adjusted for; over the strongest of noise
FEWEST_MARKERS = 200  # with a call, to place a person


@dataclass(frozen=True)
class Reference:
    markers: list[str]
    arrays: Weights

    @classmethod
    def from_study(
        cls,
        controls: pd.DataFrame,
        sampled: pd.DataFrame,
        has_cases: bool,
        loadings: pd.DataFrame,
        markers: Genotypes,
        threads: int,
    ) -> tuple[Reference, Floats]:
        """From the final fits' tables. Also returns everyone's PCs of ancestry."""
        mean = loadings["mean"].to_numpy(np.float32)
        weights = loadings.filter(like="PC").to_numpy(np.float32)
        coarse = coarse_means(mean, levels_for_size(len(mean), markers.sample_count))
        arrays = {
            "mean": coarse,
            "loadings": weights,
            "shift": (coarse - mean) @ weights,  # of the PCs, which undoes the coarsening
            "case_shares": controls["case_share"].to_numpy()[:1],
        }
        for (model, snp_set), rows in controls.groupby(["model", "snp_set"]):
            arrays[f"controls/{model}/{snp_set}"] = rows["score"].to_numpy()[None]
        reference = cls(loadings["variant"].tolist(), arrays)
        pcs: Floats = np.zeros((markers.sample_count, 0))
        if arrays["loadings"].size:
            pcs, rest, _ = reference.place(markers, np.ones(len(markers), bool), threads)
            reach = np.maximum(np.quantile(np.abs(pcs), 0.999, axis=0), OUTLIER_DEVIATIONS)
            # The components fit some of their own people's noise, and none of a new person's.
            overfit = pcs.shape[1] * (len(markers) ** -0.5 + len(pcs) ** -0.5) ** 2
            spread = robust_sd(rest)
            arrays |= {"reach": reach, "rest": np.array([np.nanmedian(rest) + overfit, spread])}
            # A PC that is no stronger than noise can be a locus, whose risk must not be taken out.
            strength = 1 / (len(markers) * (weights**2).T @ (mean * (1 - mean / 2)))
            pcs = pcs[:, : min(np.sum(strength > CLEAR_PC * overfit / pcs.shape[1]), MOST_PCS)]
        for (model, snp_set), rows in sampled.groupby(["model", "snp_set"]):
            name, own = f"{model}/{snp_set}", pcs[rows["person"]]
            controls_of = arrays[f"controls/{name}"]
            arrays[f"ancestry/{name}"] = slopes = _by_ancestry(
                rows, own, controls_of.var() * has_cases
            )
            # The sampled people's ancestry is not quite the average.
            arrays[f"controls/{name}"] = controls_of - own.mean(axis=0) @ slopes[0]
        return reference, pcs

    def save(self, folder: Path) -> None:
        write_arrays(folder / FILE_NAME, {}, self.markers, self.arrays)

    @classmethod
    def load(cls, path: Path) -> Reference:
        return cls(*read_arrays(path)[1:])

    @property
    def splits(self) -> int:
        return len(self.arrays["case_shares"])

    def case_share(self, model: SavedModel) -> float:
        return float(self.arrays["case_shares"][_row(model)])

    def controls(self, model: SavedModel) -> Floats:
        """The quantiles of their scores."""
        quantiles: Floats = self.arrays[f"controls/{model.model}/{model.snp_set}"][_row(model)]
        return quantiles

    def _ancestry(self, model: SavedModel) -> Floats:
        return self.arrays.get(f"ancestry/{model.model}/{model.snp_set}", np.zeros((2, 0)))

    def levelled(
        self, model: SavedModel, reduction: Reduction, score: Floats, pcs: Floats
    ) -> Floats:
        """The reduced model's score, as if each person had the study's average ancestry."""
        centre, spread = self._ancestry(model)
        pcs = pcs[:, : len(centre)]
        tilt = reduction.tilt if len(reduction.tilt) == len(centre) else 0
        score = reduction.intercept + reduction.slope * (score - pcs @ (centre + tilt))
        middle = reduction.controls(self.controls(model)).mean()
        scaled: Floats = middle + (score - middle) / np.sqrt(
            np.clip(1 + reduction.share * pcs @ spread, 0.25, 4)
        )
        return scaled

    def percentiles(self, model: SavedModel, quantiles: list[Floats], scores: Floats) -> Floats:
        """Among people who are no cases, from the (fits, people) scores of a final model or of splits.

        A mean over splits varies less than one split's score, by how little the splits agree.
        """
        name, normal = f"{model.model}/{model.snp_set}", []
        centre, spread = np.linalg.norm(self._ancestry(model), axis=1)
        for controls, own in zip(quantiles, scores, strict=True):
            # Ties count half, and a small shift for ancestry must not break them.
            tie = 1e-5 * min(np.ptp(controls) or 1, 1)
            tie += min(4 * (centre + spread * controls.std()), controls.std() / 4)
            below = np.searchsorted(controls, own - tie) + np.searchsorted(
                controls, own + tie, "right"
            )
            edge = 0.5 / len(controls)
            normal.append(ndtri((below / 2 / len(controls)).clip(edge, 1 - edge)))
        agreement = self.arrays.get(f"agreement/{name}", 1)
        percentiles: Floats = 100 * ndtr(
            np.mean(normal, axis=0) / np.sqrt(agreement + (1 - agreement) / len(scores))
        )
        return percentiles.round(6)

    def place(self, markers: Genotypes, found: Flags, threads: int) -> tuple[Floats, Floats, Array]:
        """Each person's PCs, their variance per marker that the PCs leave, and their number of calls."""
        mean, loadings = self.arrays["mean"][found], self.arrays["loadings"]
        markers = markers.take(np.flatnonzero(found))
        shares = loadings**2 * (self.arrays["mean"] * (1 - self.arrays["mean"] / 2))[:, None]
        # Absent markers would pull everyone toward the middle.
        pcs = (
            Components(mean, loadings[found]).project(markers, threads)
            * shares.sum(axis=0)
            / shares[found].sum(axis=0).clip(1e-30)
        ) + self.arrays.get("shift", 0)
        parts = markers.scan(lambda span: _squares(markers.exact(span), mean[span]), threads)
        squares, calls = sum(parts, np.zeros((2, markers.sample_count)))
        explained = (pcs**2 / shares.sum(axis=0)).sum(axis=1) / len(loadings)
        return pcs, squares / np.where(calls > 0, calls, np.nan) - explained, calls

    def ancestry(self, markers: Genotypes, found: Flags, threads: int) -> pd.DataFrame:
        """The PCs, and `outside_ancestry`: far out on a PC, or unlike the study beyond its PCs."""
        table = pd.DataFrame(
            {"outside_ancestry": pd.array([None] * markers.sample_count, "boolean")}
        )
        if "reach" not in self.arrays:
            return table
        pcs, rest, calls = self.place(markers, found, threads)
        noise = np.sqrt(len(found) / calls.clip(1))
        usual, spread = self.arrays["rest"]
        far = (np.abs(pcs) > self.arrays["reach"] * np.sqrt(noise)[:, None])[:, :OUTLIER_COMPONENTS]
        table["outside_ancestry"] = pd.array(
            far.any(axis=1) | (rest > usual + OUTLIER_DEVIATIONS * spread * noise), "boolean"
        )
        table = table.join(pd.DataFrame(pcs).rename(columns=lambda number: f"PC{number + 1}"))
        return table.where(pd.Series(calls >= min(FEWEST_MARKERS, len(found) / 2)), axis=0)


def _by_ancestry(people: pd.DataFrame, pcs: Floats, separation: float) -> Floats:
    """The slopes of controls' mean score, and of its relative variance, on the PCs.

    The model fits its own controls too well, but not a whole ancestry. So the mean is everyone's, less
    the `separation` of cases from controls that a calibrated score has.
    """
    score, trait = people["score"].to_numpy(), people["trait"].to_numpy()
    squares = residuals(score, np.column_stack([pcs, trait])) ** 2
    return np.array(
        [
            _clear_slopes(score - separation * trait, pcs, 1),
            _clear_slopes(squares / (squares.mean() or 1), pcs, 4),
        ]
    )


def _clear_slopes(values: Floats, pcs: Floats, chance_chi2: float) -> Floats:
    """Each counts as far as it is beyond chance."""
    solver = np.linalg.pinv(with_intercept(pcs))[1:]
    slopes, variances = solver @ values, solver**2 @ residuals(values, pcs) ** 2
    clear: Floats = slopes * (1 - chance_chi2 * variances / (slopes**2 + 1e-30)).clip(0)
    return clear


def _row(model: SavedModel) -> int:
    """Format 1 has one for each split, and format 2 only the final model's."""
    return 0 if model.split == FINAL else model.split - 1


@njit(cache=True, nogil=True)
def _squares(values: Array, mean: Array) -> Array:
    """Per person: the sum of squared, standardised dosages, and the number of calls."""
    squares, calls = np.zeros(values.shape[1], np.float32), np.zeros(values.shape[1], np.float32)
    for variant in range(len(values)):
        middle = mean[variant]
        scale = np.float32(1 / (middle * (1 - middle / 2)))
        for person in range(values.shape[1]):
            dosage = np.float32(values[variant, person])
            called = np.float32(dosage >= 0)
            squares[person] += called * scale * (dosage - middle) * (dosage - middle)
            calls[person] += called
    return np.stack((squares, calls))
