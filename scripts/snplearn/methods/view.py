"""What a method sees of one split, and what it gives back. No test status is in a view."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from snplearn.arrays import Array, Floats, Indices, Weights
from snplearn.biology.ontology import Ontology
from snplearn.cohort.splits import FIT, TEST, VALIDATION
from snplearn.cohort.study import Study
from snplearn.errors import InputError
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.saved import SavedModel
from snplearn.seeds import stream
from snplearn.stats.linear import with_intercept
from snplearn.stats.logistic import fit_logistic

NO_PARTNER = -1


@dataclass(frozen=True)
class Part:
    """The fit people, or the validation people."""

    people: Indices  # columns of the study's genotypes
    status: Floats
    covariates: Floats  # with cohort and PCs

    def take(self, chosen: Indices) -> "Part":
        return Part(self.people[chosen], self.status[chosen], self.covariates[chosen])

    def in_store_order(self) -> "Part":
        """The fastest to read, for methods to which the order of people is immaterial."""
        return self.take(np.argsort(self.people))

    def joined(self, other: "Part") -> "Part":
        return Part(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )


@dataclass(frozen=True)
class Member:
    """A model of the same split that a method builds on."""

    model: SavedModel
    places: Indices
    validation_scores: Floats


@dataclass(frozen=True)
class View:
    key: tuple[int, str, int]  # seed, method, split
    variants: pd.DataFrame  # the study's; a variant's `place` is its row here
    genotypes: Genotypes  # the study's
    fit: Part
    validation: Part
    test: Indices  # people, with no status
    pool: Indices  # the variants of the SNP set
    places: Indices  # those that the method is to use; best first if a ranker chose them
    pairs: Indices = field(default_factory=lambda: np.zeros((0, 2), np.int64))  # best first
    members: dict[str, Member] = field(default_factory=dict)
    ontology: Ontology | None = None
    scanned: pd.DataFrame = field(default_factory=pd.DataFrame)  # by a ranker's earlier passes
    threads: int = 1
    device: str = "cpu"

    @classmethod
    def of(cls, study: Study, seed: int, method: str, split: int, pool: Indices) -> "View":
        cohort = study.cohort
        members = (cohort.members(split, role) for role in (FIT, VALIDATION))
        fit, validation = (Part(m, cohort.status[m], cohort.covariates[m]) for m in members)
        people = fit, validation, cohort.members(split, TEST)
        return cls(
            (seed, method, split),
            study.variants,
            study.genotypes,
            *people,
            pool,
            pool,
            ontology=study.ontology,
        )

    @property
    def split(self) -> int:
        return self.key[2]

    def random(self, *item: str | int) -> np.random.Generator:
        return stream(*self.key, *item)

    def common(self, min_maf: float) -> Indices:
        """Those of `places` with at least this minor allele frequency."""
        frequency = self.variants["frequency"].to_numpy()[self.places]
        places: Indices = self.places[np.minimum(frequency, 1 - frequency) >= min_maf]
        return places

    def require_common(self, min_maf: float) -> Indices:
        places, method = self.common(min_maf), self.key[1]
        if not len(places):
            raise InputError(
                f"{method}: no variant of this SNP set has a minor allele frequency of {min_maf}. "
                f"Lower its `min_maf`, or leave {method} out."
            )
        return places

    def genotypes_of(self, part: Part, places: Indices | None = None) -> Genotypes:
        return self.genotypes.take(self.places if places is None else places).of(part.people)

    def offset(self, part: Part) -> Floats:
        """Log odds from covariates alone, centred on the fit people."""
        offset: Floats = (part.covariates - self.fit.covariates.mean(axis=0)) @ self._null[1:]
        return offset

    def residual(self, part: Part) -> Floats:
        """Status less what covariates predict, by least squares on the fit people."""
        residual: Floats = part.status - with_intercept(part.covariates) @ self._least_squares
        return residual

    @cached_property
    def _null(self) -> Floats:
        # The ridge keeps a cohort or category of one class from an infinite offset.
        ridge = np.r_[1e-8, np.ones(self.fit.covariates.shape[1])]
        design = with_intercept(self.fit.covariates)
        return fit_logistic(design, self.fit.status, ridge=ridge).coefficients

    @cached_property
    def _least_squares(self) -> Floats:
        return np.linalg.lstsq(with_intercept(self.fit.covariates), self.fit.status, 1e-8)[0]


@dataclass(frozen=True)
class Fitted:
    places: Indices  # the variants that `score` will be given, in order
    weights: Weights  # all that `score` needs; nothing about any one person
    importance: pd.DataFrame  # from `ranked`
    validation_scores: Floats | None = None  # needed only if the final fit saw those people


def ranked(
    places: Indices, importance: Array, partners: Indices | int = NO_PARTNER
) -> pd.DataFrame:
    """Variants, or pairs, from the most important down. Ties go by position, and NaN is left out."""
    table = pd.DataFrame({"place": places, "partner": partners, "importance": importance}).dropna()
    order = np.lexsort((table["partner"], table["place"], -table["importance"]))
    return table.iloc[order].reset_index(drop=True)
