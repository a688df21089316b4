"""How a final model's scores lie in new controls, although it has seen everyone.

Its own people's scores are too far apart. Dealing each stretch of their genomes out afresh gives
people whom it has not seen, all of the study's average ancestry.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from snplearn.core.arrays import Array, Floats, Indices
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.view import View

LEVELS = (np.arange(200) + 0.5) / 200
STRETCH = 20_000_000  # bases; APOE's region and the MHC each lie within one


def control_quantiles(view: View, score: Callable[[Genotypes], Floats]) -> Floats:
    """At LEVELS. A trait with no cases has everyone as a control."""
    people, variants = view.validation, view.variants
    real = view.genotypes.for_people(people.people)
    stretch = variants.groupby([variants["chrom"], variants["pos"] // STRETCH]).ngroup().to_numpy()
    donors = np.tile(np.arange(len(people)), (stretch.max() + 1, 1))
    dealt = Dealt(
        real,
        np.pad(stretch, (0, len(real) - len(stretch))),
        view.random("donors").permuted(donors, axis=1),
    )
    scores = score(Genotypes(dealt, np.arange(len(real))))
    weights = expit(-scores) if people.trait.kind.has_cases else None
    return np.quantile(scores, LEVELS, weights=weights, method="inverted_cdf")


@dataclass(frozen=True)
class Dealt:
    """A reader of made-up people, who have each stretch from one of the `real` ones."""

    real: Genotypes
    stretch: Indices  # of each variant
    donors: Indices  # (stretches, people)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.real), self.donors.shape[1]

    @property
    def has_dosages(self) -> bool:
        return self.real.reader.has_dosages

    def read_exact(self, rows: Indices) -> Array:
        real, stretch = self.real.exact(rows), self.stretch[rows]
        values = np.empty((len(rows), self.shape[1]), real.dtype)
        for each in np.unique(stretch):
            values[stretch == each] = real[stretch == each].take(self.donors[each], axis=1)
        return values

    def for_people(self, people: Indices) -> Dealt:
        return replace(self, donors=self.donors[:, people])
