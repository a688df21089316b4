"""What differs between kinds of trait. A method asks its trait, and never which kind that is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from scipy.special import expit

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.regression import Regression
from snplearn.stats.roc import Gap, Interval
from snplearn.traits.kinds import Kind

Family = Literal["bernoulli", "normal", "poisson"]
SCARCE_SHARE = 1 / 3


class Adjustment(NamedTuple):
    """What a measure of a score holds fixed."""

    covariates: Floats
    strata: Indices  # of people whose covariates predict the same


@dataclass(frozen=True)
class Trait(ABC):
    """The values of some people. A score is on the scale of the link, such as log odds.

    Every field that is an array has one entry per person.
    """

    kind: ClassVar[Kind]
    family: ClassVar[Family]  # of each person's loss, given their `exposed` score

    values: Floats
    is_ranked: bool = field(default=False, kw_only=True)  # whether normal scores stand in for them

    # Who is in it

    @property
    def affected(self) -> Flags:
        """The cases, or those with the event."""
        affected: Flags = self.values == 1
        return affected

    @property
    @abstractmethod
    def groups(self) -> dict[str, Flags]:
        """The people as tables count them, such as cases and controls."""

    @property
    def counts(self) -> dict[str, int]:
        return {name: int(members.sum()) for name, members in self.groups.items()}

    @property
    def described(self) -> str:
        return " and ".join(f"{count:,} {name}" for name, count in self.counts.items())

    @property
    @abstractmethod
    def informative(self) -> int:
        """The count that limits what can be learnt, such as that of the smaller class."""

    @abstractmethod
    def needed(self, informative: int) -> str:
        """What gives that count, in words."""

    @property
    def rarer_share(self) -> float:
        """Of people. Normal theory needs enough carriers of a variant among them."""
        return self.informative / len(self.values)

    @property
    @abstractmethod
    def strata(self) -> Indices:
        """The group of each person, from 0, whose share every split and fold keeps."""

    @property
    def is_scarce(self) -> Flags:
        """Who is worth the most to a test, and so stays where one of two relatives must go."""
        share = self.affected.mean()
        return np.where(self.affected, share, 1 - share) < SCARCE_SHARE

    def take(self, people: Indices | Flags | slice) -> Self:
        return replace(self, **{name: each[people] for name, each in self._arrays().items()})

    def joined(self, other: Self) -> Self:
        both = {name: np.r_[each, getattr(other, name)] for name, each in self._arrays().items()}
        return replace(self, **both)

    def _arrays(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}

    # Its scale

    @property
    def unit(self) -> float:
        """A step of 1 in the score, as users read it."""
        return 1.0

    @property
    def intercept(self) -> float:
        """The score of a person of whom nothing else is known."""
        return 0.0

    @property
    def centre(self) -> float:
        """That score, as users read it."""
        return self.intercept

    def for_training(self, fit: Indices, covariates: Floats) -> Self:
        """On the scale that methods work on, which the `fit` people alone decide."""
        return self

    def for_tests(self, covariates: Floats) -> Self:
        """In the form that association tests need."""
        return self

    def reported(self, score: Floats, offsets: Floats) -> Floats:
        """The intercept and slope that take scores at an offset of 0 to what users read.

        `offsets` stand for those of the covariates, which a saved model does not know.
        """
        return np.array([self.centre - self.unit * score.mean(), self.unit])

    # Its likelihood

    @abstractmethod
    def residual(self, score: Floats) -> Floats:
        """The slope of the log-likelihood in each person's score."""

    @abstractmethod
    def variance(self, score: Floats) -> Floats:
        """That residual's, which is a person's weight in a regression."""

    @abstractmethod
    def loss(self, score: Floats, used: Flags | bool = True) -> Floats:
        """The negative log-likelihood of all the `used` people, who are the last axis."""

    def slopes(self, score: Array, along: Array, used: Flags) -> tuple[Array, Array]:
        """At (rows, people) scores: the residuals, and the information times (rows, k, people) directions."""
        return self.residual(score) * used, (self.variance(score) * used)[:, None] * along

    @abstractmethod
    def regress(self, design: Floats, **options: Any) -> Regression:
        """Fit the (people, terms) `design`. `stats.regression.maximise` describes the options."""

    def exposed(self, score: Floats) -> Floats:
        """The score with any baseline added, so that each person's loss stands alone."""
        return score

    def response(self, score: Floats) -> Floats:
        """What least squares can fit in its place, given the covariates' score."""
        return self.values

    @property
    def is_high(self) -> Flags:
        """The cases, the values above the mean, or the events that came early."""
        high: Flags = self.residual(np.full(len(self.values), self.intercept)) > 0
        return high

    def is_called_right(self, score: Floats) -> Flags:
        """A person is called high when their score is above 0."""
        right: Flags = (score > 0) == self.is_high
        return right

    def contrast(self, residual: Floats) -> tuple[Flags, Flags]:
        """The high and the low group whose comparison keeps most of what the residual says."""
        shares = np.array([0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.18, 0.27, 0.4, 0.5, 0.7, 0.9])
        order = np.argsort(residual, kind="stable")
        sizes = np.ceil(shares * len(order)).astype(int)
        low, high = (residual[each].cumsum()[sizes - 1] / sizes for each in (order, order[::-1]))
        worth = (high[:, None] - low) ** 2 / (1 / sizes[:, None] + 1 / sizes)
        worth[sizes[:, None] + sizes > len(order)] = -1
        top, bottom = sizes[list(np.unravel_index(worth.argmax(), worth.shape))]
        rank = order.argsort()
        return rank >= len(order) - top, rank < bottom

    # Measures of a score

    @abstractmethod
    def interval(
        self, score: Floats, unrelated: Flags, given: Adjustment | None = None
    ) -> Interval:
        """The kind's measure, where higher is better, with its 95% interval."""

    def discrimination(self, score: Floats, given: Adjustment | None = None) -> float:
        return self.interval(score, np.ones(len(score), bool), given).value

    def metrics(self, score: Floats, given: Adjustment, unrelated: Flags) -> dict[str, float]:
        """One row of metrics.tsv."""
        forms = {self.kind.measure: None, self.kind.headline: given}
        row = {
            name + end: value
            for name, form in forms.items()
            for end, value in zip(
                ("", "_low", "_high"), self.interval(score, unrelated, form), strict=True
            )
        }
        return row | self._more_metrics(score, given)

    def _more_metrics(self, score: Floats, given: Adjustment) -> dict[str, float]:
        return dict(self.counts)

    @abstractmethod
    def gap(self, first: Array, second: Array, given: Adjustment | None = None) -> Gap:
        """The first score's measure less the second's, with the error that unrelated people would give."""

    def compare(self, first: Array, second: Array, given: Adjustment) -> tuple[float, ...]:
        """The kind's `comparison` of two scores, in unrelated people."""
        gap = self.gap(first, second, given)
        return gap.value, gap.p


def beside_score(kind: Kind, score: Floats) -> dict[str, Floats]:
    """The columns that stand beside a score in tables."""
    if kind.has_cases:
        return {"probability": expit(score)}
    return {kind.effect: kind.shown(score)} if kind.no_effect else {}


@dataclass(frozen=True)
class Group:
    """Some of a study's people, such as a split's fit people."""

    people: Indices  # columns of the study's genotypes
    trait: Trait
    covariates: Floats  # (people, terms), with cohort and PCs

    def __len__(self) -> int:
        return len(self.people)

    def take(self, chosen: Indices | Flags) -> Group:
        return Group(self.people[chosen], self.trait.take(chosen), self.covariates[chosen])

    def in_store_order(self) -> Group:
        """The fastest to read, for methods to which the order of people is immaterial."""
        return self.take(np.argsort(self.people))

    def joined(self, other: Group) -> Group:
        trait = self.trait.joined(other.trait)
        return Group(
            np.r_[self.people, other.people], trait, np.r_[self.covariates, other.covariates]
        )

    def beside(self, column: Floats) -> Group:
        """With a last covariate, whose `column` is of all the study's people."""
        return replace(self, covariates=np.c_[self.covariates, column[self.people]])

    def for_training(self, fit: Indices) -> Group:
        return replace(self, trait=self.trait.for_training(fit, self.covariates))

    def for_tests(self) -> Group:
        return replace(self, trait=self.trait.for_tests(self.covariates))
