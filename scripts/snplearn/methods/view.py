"""What a method sees of one split. The trait of its test people is not in it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from snplearn.annotation.ontology import Ontology
from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Floats, Indices
from snplearn.core.errors import InputError
from snplearn.core.seeds import stream
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import common_among
from snplearn.genotypes.sparse import SparseCalls
from snplearn.methods.burdens import Burdens
from snplearn.methods.saved import SavedModel
from snplearn.outside.score import OutsideScore
from snplearn.stats.coarsening import coarse_means, levels_for_size
from snplearn.traits.roles import FINAL
from snplearn.traits.trait import Group


@dataclass(frozen=True)
class Member:
    """A model of the same split that a method builds on."""

    model: SavedModel
    places: Indices
    validation_scores: Floats  # for the final fit, those of its lessons' people


@dataclass(frozen=True)
class Lessons:
    """What a model's final fit takes from its splits."""

    choices: dict[str, Floats]  # by name, with a row per split
    held_out: Group  # each split's test people in turn
    scores: Floats  # theirs, before calibration and centred in each split


@dataclass(frozen=True, kw_only=True)
class View:
    seed: int
    name: str  # of the method
    split: int
    variants: pd.DataFrame  # the study's; a variant's place is its row here
    genotypes: Genotypes  # the study's
    fit: Group
    validation: Group  # in the final fit, some of the fit people
    test: Indices  # people
    snp_set: Indices  # the places of its variants
    places: Indices  # those that the method is to use; best first if a ranker chose them
    pairs: Indices = field(default_factory=lambda: np.zeros((0, 2), np.int64))  # best first
    members: dict[str, Member] = field(default_factory=dict)
    ontology: Ontology | None = None
    burdens: Burdens | None = None  # their places, and rows of `genotypes`, follow the variants'
    scanned: pd.DataFrame = field(default_factory=pd.DataFrame)  # by a scanner's earlier passes
    outside: OutsideScore | None = None  # it is the groups' last covariate
    published: pd.DataFrame = field(default_factory=pd.DataFrame)  # the `by_call` of a scoring file
    lessons: Lessons | None = None
    # What a fit notes for the final one.
    choices: dict[str, Floats | float] = field(default_factory=dict)
    threads: int = 1
    device: str = "cpu"

    def random(self, *item: str | int) -> np.random.Generator:
        return stream(self.seed, self.name, self.split, *item)

    def tuned(self, name: str, choose: Callable[[], Floats | float]) -> Any:
        """What validation people `choose`. The final fit has none, and takes the splits' median."""
        if self.lessons:
            return np.median(self.lessons.choices[name], axis=0).squeeze()[()]
        self.choices[name] = chosen = choose()
        return chosen

    @property
    def training(self) -> Group:
        """The fit and validation people."""
        return self.fit if self.split == FINAL else self.fit.joined(self.validation)

    def with_outside(self, outside: OutsideScore) -> View:
        """The null model then holds that score, so a method learns only what it lacks."""
        fit, validation = (part.beside(outside.of_people) for part in (self.fit, self.validation))
        return replace(self, outside=outside, fit=fit, validation=validation)

    @property
    def trust(self) -> float:
        """The effect of the outside score in the fit people."""
        return float(self.null.effects[-1]) if self.outside else 0.0

    def outside_score(self, group: Group) -> Floats:
        return group.covariates[:, -1] if self.outside else np.zeros(len(group))

    def own_covariates(self, group: Group) -> Floats:
        """Without the outside score."""
        return group.covariates[:, :-1] if self.outside else group.covariates

    def with_burdens(self, burdens: Burdens) -> View:
        calls = SparseCalls(burdens.carriers, np.arange(self.genotypes.sample_count))
        return replace(self, burdens=burdens, genotypes=self.genotypes.followed_by(calls))

    @property
    def names(self) -> pd.Series[str]:
        """By place."""
        variants = self.variants["variant"]
        return pd.concat([variants, self.burdens.names]) if self.burdens else variants

    def promising_burdens(self, most: int) -> Indices:
        """The places of those that the fit people single out."""
        if not self.burdens:
            return np.zeros(0, np.int64)
        return len(self.variants) + self.burdens.promising(self.tested, self.snp_set, most)

    def common(self, min_maf: float) -> Indices:
        """Those of `places` with at least this minor allele frequency."""
        return common_among(self.variants, self.places, min_maf)

    def require_common(self, min_maf: float) -> Indices:
        if not len(places := self.common(min_maf)):
            raise InputError(
                f"{self.name}: no variant of this SNP set has a minor allele frequency of {min_maf}. "
                f"Lower its `min_maf`, or leave {self.name} out."
            )
        return places

    def coarse_means(self, places: Indices) -> Floats:
        """Mean dosages that can be saved with a model."""
        mean = 2 * self.variants["frequency"].to_numpy()[places]
        return coarse_means(mean, levels_for_size(len(places), len(self.fit)))

    def genotypes_of(self, group: Group, places: Indices | None = None) -> Genotypes:
        return self.genotypes.take(self.places if places is None else places).for_people(
            group.people
        )

    @cached_property
    def null(self) -> NullModel:
        """The null model of the fit people."""
        return NullModel(self.fit)

    @cached_property
    def tested(self) -> NullModel:
        """That model for association tests."""
        return NullModel(self.fit.for_tests())

    def baseline(self, group: Group) -> Floats:
        """The score that a network adds its output to: the intercept and the covariates' offset."""
        return self.fit.trait.intercept + self.null.offset(group)
