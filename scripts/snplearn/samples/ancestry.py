"""Principal components of the genotypes, by block Krylov iteration (Musco and Musco 2015)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.core.parallel import Pool
from snplearn.core.seeds import stream
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.packed import Packed
from snplearn.stats.coding import centred

PASSES = 10
OVERSAMPLING = 6
PEOPLE_PER_COMPONENT = 20
SMALLEST_GROUP = 50
CLEAR_CUT = 0.8  # of the variance. Cutting a normal takes 0.64, and an even spread 0.75.
OUTLIER_COMPONENTS = 10
OUTLIER_DEVIATIONS = 6
OUTLIER_ROUNDS = 3
LARGEST_OUTLYING_SHARE = 0.1  # any more on one side of a component are a population


@dataclass(frozen=True)
class Components:
    """What places anyone on a study's PCs."""

    mean: Floats  # dosage per marker
    loadings: Floats  # (markers, components), per unit of centred dosage

    def project(self, markers: Genotypes, threads: int) -> Floats:
        """(people, components)."""
        scores = np.zeros((markers.sample_count, self.loadings.shape[1]))
        for part in markers.scan(
            lambda span: centred(markers.exact(span), self.mean[span]).T @ self.loadings[span],
            threads,
        ):
            scores += part
        return scores


def fit_components(markers: Genotypes, frequency: Floats, count: int, threads: int) -> Components:
    """The top components, scaled so that the people of `markers` have variance 1 on each."""
    mean = (2 * frequency).astype(np.float32)
    scale = (1 / np.sqrt(2 * frequency * (1 - frequency)))[:, None]

    count = min(
        count, markers.sample_count // PEOPLE_PER_COMPONENT, len(markers) // PASSES - OVERSAMPLING
    )
    if count <= 0:
        return Components(mean, np.zeros((len(markers), 0), np.float32))
    block: Floats = stream("pcs").normal(size=(len(markers), count + OVERSAMPLING))
    basis = images = np.zeros((len(markers), 0))
    with Pool(threads) as pool:
        packed = Packed(markers, pool)
        for _ in range(PASSES):
            for _again in range(2):  # once leaves rounding errors along the basis
                block = np.linalg.qr(block - basis @ (basis.T @ block)).Q
            basis = np.hstack([basis, block])
            block = scale * packed.times(packed.scores(scale * block))
            images = np.hstack([images, block])
    values, vectors = np.linalg.eigh(basis.T @ images)
    top = basis @ vectors[:, ::-1][:, :count]
    top *= np.sign(top[np.abs(top).argmax(axis=0), np.arange(count)])
    loadings = scale * top * np.sqrt(markers.sample_count / values[::-1][:count])
    return Components(mean, loadings.astype(np.float32))


def placed_on(loadings: pd.DataFrame, genotypes: Genotypes, threads: int) -> pd.DataFrame:
    """The PCs of any people of the store, from the loadings that `principal_components` gave."""
    weights = loadings.filter(like="PC")
    components = Components(loadings["mean"].to_numpy(), weights.to_numpy(np.float32))
    return pd.DataFrame(
        components.project(genotypes.take(loadings["row"].to_numpy()), threads),
        columns=weights.columns,
    )


def principal_components(
    genotypes: Genotypes, unrelated: Indices, markers: pd.DataFrame, count: int, threads: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Everyone's PCs, fitted on the `unrelated`, and each marker's mean and loadings."""
    markers = markers[markers["independent"]]
    panel = genotypes.take(markers["row"].to_numpy())
    fitted = fit_components(
        panel.for_people(unrelated), markers["frequency"].to_numpy(), count, threads
    )
    names = [f"PC{number + 1}" for number in range(fitted.loadings.shape[1])]
    loadings = pd.DataFrame(fitted.loadings, columns=names)
    loadings.insert(0, "mean", fitted.mean)
    loadings.insert(0, "row", markers["row"].to_numpy())
    loadings.insert(0, "variant", markers["variant"].to_numpy())
    return pd.DataFrame(fitted.project(panel, threads), columns=names), loadings


def robust_sd(values: Floats) -> Floats:
    """Along the first axis, from the median absolute deviation. NaN is passed over."""
    spread: Floats = 1.4826 * np.nanmedian(np.abs(values - np.nanmedian(values, axis=0)), axis=0)
    return spread


def outlying(pcs: Floats) -> Flags:
    """Who lies far out on any component. The spread is robust, or outliers would hide each other."""
    gaps = pcs[:, :OUTLIER_COMPONENTS] - np.median(pcs[:, :OUTLIER_COMPONENTS], axis=0)
    limit = OUTLIER_DEVIATIONS * robust_sd(gaps)
    sides = np.hstack([gaps > limit, gaps < -limit])
    return np.asarray(sides[:, sides.mean(axis=0) <= LARGEST_OUTLYING_SHARE].any(axis=1))


def ancestry_outliers(
    genotypes: Genotypes,
    unrelated_without: Callable[[Flags], Indices],
    markers: pd.DataFrame,
    threads: int,
) -> Flags:
    """The farthest hide the next, so the components are fitted again without them."""
    far = np.zeros(genotypes.sample_count, bool)
    for _ in range(OUTLIER_ROUNDS):
        pcs = principal_components(
            genotypes, unrelated_without(far), markers, OUTLIER_COMPONENTS, threads
        )[0]
        found = np.flatnonzero(~far)[outlying(pcs.to_numpy()[~far])]
        if not len(found):
            break
        far[found] = True
    return far


def pcs_of(pcs: pd.DataFrame, ids: pd.Series[str]) -> pd.DataFrame:
    """The rows of these samples, from a table of `sample` and PCs."""
    return pcs.set_index("sample").loc[ids].reset_index(drop=True)


def ancestry_groups(pcs: Floats) -> Indices:
    """Number the clusters from 1, the largest first. A group is cut where a PC has two clear modes."""
    todo, done = [np.arange(len(pcs))], []
    while todo:
        people = todo.pop()
        upper = next((found for each in pcs[people].T if (found := _upper_mode(each)).any()), None)
        if upper is None:
            done.append(people)
        else:
            todo += [people[upper], people[~upper]]
    numbers = np.empty(len(pcs), int)
    for number, people in enumerate(
        sorted(done, key=lambda each: (-len(each), *pcs[each].mean(axis=0))), 1
    ):
        numbers[people] = number
    return numbers


def _upper_mode(values: Floats) -> Flags:
    """Those above the best cut, if it leaves little variance and two groups of some size."""
    ordered, below = np.sort(values - values.mean()), np.arange(1, len(values))
    between = ordered.cumsum()[:-1] ** 2 * len(values) / (below * below[::-1])
    between[np.minimum(below, below[::-1]) < SMALLEST_GROUP] = 0
    if between.max(initial=0) <= CLEAR_CUT * ordered @ ordered:
        return np.zeros(len(values), bool)
    upper: Flags = values - values.mean() > ordered[between.argmax()]
    return upper
