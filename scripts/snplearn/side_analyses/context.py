"""What a side analysis is given."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from snplearn.core.arrays import Indices
from snplearn.methods.running import Rankings, narrowed, run_ranker, views_of
from snplearn.methods.settings import Selecting
from snplearn.methods.spec import Instance
from snplearn.methods.view import View
from snplearn.traits.study import Study


@dataclass(frozen=True, kw_only=True)
class Context:
    name: str
    study: Study
    snp_set: Indices  # the places of the first SNP set's variants
    methods: Mapping[str, Instance]  # those that its spec lists, and their rankers
    rankings: Rankings  # of its spec's `selection`
    seed: int
    build: str
    device: str
    threads: int

    def views(self, most: int) -> list[View]:
        return views_of(
            self.study,
            self.name,
            self.snp_set,
            self.seed,
            self.study.participants.splits[:most],
            self.device,
        )

    def rank(self, views: list[View], ranker: str, depth: int) -> Rankings:
        """Rank afresh. The views must have distinct split numbers."""
        return run_ranker(self.methods[ranker], views, depth, self.threads)

    def select(self, views: list[View], settings: Selecting) -> list[View]:
        """Limit the views to the variants that a method with these settings would choose in them."""
        return narrowed(views, self.rank(views, settings.select, settings.top), 1, settings.top)


def renumbered(views: list[View]) -> list[View]:
    return [replace(view, split=number) for number, view in enumerate(views, 1)]
