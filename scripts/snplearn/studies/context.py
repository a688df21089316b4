"""What a side analysis is given."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from snplearn.arrays import Indices
from snplearn.cohort.study import Study
from snplearn.methods.running import narrowed, run_ranker, views_of
from snplearn.methods.view import View


@dataclass(frozen=True)
class Context:
    name: str
    study: Study
    pool: Indices  # of the first SNP set
    config: dict[
        str, Any
    ]  # seed, build, device, and the sections that the registry lists for the study
    threads: int
    ranking: pd.DataFrame | None = None  # by the ranker that the study's `select` names

    @property
    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = self.config[self.name]
        return settings

    def views(self, most: int) -> list[View]:
        splits = self.study.cohort.splits[:most]
        return views_of(
            self.study, self.name, self.pool, self.config["seed"], splits, self.config["device"]
        )

    def best(self, views: list[View], top: int) -> list[View]:
        assert self.ranking is not None  # the plan supplies it to a study with a `select`
        return narrowed(views, self.ranking, 1, top)

    def rank(self, views: list[View], ranker: str, depth: int) -> pd.DataFrame:
        """Rank afresh. The views must have distinct split numbers."""
        named = [replace(view, key=(view.key[0], ranker, view.split)) for view in views]
        return run_ranker(named, self.config[ranker], depth, self.threads)

    def select(self, views: list[View], ranker: str, top: int) -> list[View]:
        return narrowed(views, self.rank(views, ranker, top), 1, top)


def renumbered(views: list[View]) -> list[View]:
    return [replace(view, key=(*view.key[:2], number)) for number, view in enumerate(views, 1)]
