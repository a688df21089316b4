"""How a method describes itself to the workflow, as the METHOD of its folder's `__init__.py`.

Its code is given as a function that imports it, since most methods take seconds to load.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from snplearn.core.costs import Cost, Workload, light_cost
from snplearn.core.settings import Section
from snplearn.methods.protocols import Explainer, Figure, Model, Ranker, Scanner


@dataclass(frozen=True)
class Ranks[Settings: Section]:
    code: Callable[[], Ranker[Settings]]
    always: bool = False  # runs and nominates whatever the config says
    is_reference: bool = False  # the other methods' nominees are compared with its own
    adjusted: bool = True  # needs covariates, cohort and PCs
    by_variants: bool = False  # its jobs share out the variants, not the splits
    table: str | None = None  # lists every split's best variants, in association/
    scanner: Callable[[], Scanner[Settings]] | None = None
    passes: int = 0  # of the scanner, each in jobs of its own


@dataclass(frozen=True)
class Fits[Settings: Section]:
    code: Callable[[], Model[Settings]]
    stacks: bool = False  # builds on every other model
    takes_burdens: bool = False  # of genes, where the study has consequences
    linear: bool = False  # has the weights of `methods.linear`
    exported: bool = False  # as a PGS Catalog file; it must be linear
    is_published: bool = False  # takes a scoring file, and no outside GWAS
    is_reference: bool = False  # the report sets the other models against it


@dataclass(frozen=True)
class Explains[Settings: Section]:
    code: Callable[[], Explainer[Settings]]
    tables: tuple[str, ...]  # in scores/
    builds_on: tuple[str, ...] = ()  # models; it runs whenever they do
    nominates: bool = True
    predictors: Mapping[str, str] = field(
        default_factory=dict
    )  # labels, by column of `Explanation.predictors`
    drawn_predictors: tuple[str, ...] = ()
    track: str | None = None  # the title of a locus plot of its first table's neg_log10_p


@dataclass(frozen=True, kw_only=True)
class Method[Settings: Section]:
    settings: type[Settings]
    wording: str  # in the report's methods. Braces take its settings, or the trait's `regression`.
    ranks: Ranks[Settings] | None = None
    fits: Fits[Settings] | None = None
    explains: Explains[Settings] | None = None
    figure: Callable[[], Figure[Settings]] | None = None
    hint: str | None = None  # what the report says when it did not run
    cost: Callable[[Workload, Settings], Cost] = light_cost
    needs_ontology: bool = False
    needs_cases: bool = False  # has no meaning in another kind of trait
    gpu: bool = False  # heeds the config's `device`

    def ranker(self) -> Ranker[Settings]:
        assert self.ranks
        return self.ranks.code()

    def model(self) -> Model[Settings]:
        assert self.fits
        return self.fits.code()

    def explainer(self) -> Explainer[Settings]:
        assert self.explains
        return self.explains.code()


@cache
def method_named(name: str) -> Method[Any]:
    """Jobs find a method by its folder and not in the registry, so that a new one reruns no other."""
    method: Method[Any] = import_module(f"snplearn.methods.{name}").METHOD
    return method


class Instance(NamedTuple):
    """A method under a name, with its settings. The name is the method's own, but for a named model."""

    name: str
    method: str
    settings: Section

    @property
    def spec(self) -> Method[Any]:
        return method_named(self.method)

    def settings_as[Kind: Section](self, kind: type[Kind]) -> Kind:
        assert isinstance(self.settings, kind)
        return self.settings
