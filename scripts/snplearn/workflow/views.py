"""The views that one job of a method works on."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from snplearn.annotation.ontology import Ontology
from snplearn.core.parallel import Shard
from snplearn.genotypes.store import Store
from snplearn.methods.burdens import Burdens
from snplearn.methods.job_files import by_method, read_rankings, read_tables, with_members
from snplearn.methods.running import narrowed, views_of
from snplearn.methods.view import View
from snplearn.workflow.loading import load_study
from snplearn.workflow.task import Task


def load_views(inputs: SimpleNamespace, task: Task, shard: Shard) -> list[View]:
    """The job's share of the splits or, for a ranker that is cut that way, of the variants."""
    spec = task.method.spec
    study = load_study(inputs, design=not spec.ranks or spec.ranks.adjusted)
    if spec.needs_ontology:
        study = replace(study, ontology=Ontology.load(inputs.ontology))
    places, splits = np.load(inputs.snp_set), study.participants.splits[: task.splits]
    if spec.ranks and spec.ranks.by_variants:
        places = places[shard.share_of(len(places), study.genotypes.block)]
    else:
        splits = splits[shard.share_of(len(splits))]
    if not (len(places) and splits):
        return []
    views = views_of(study, task.method.name, places, task.seed, splits, task.device)
    if task.selection:
        views = narrowed(
            views, read_rankings(inputs.ranking), task.selection.first, task.selection.last
        )
    if inputs.burdens:
        people = Store(inputs.store).samples.get_indexer(study.participants.samples["sample"])
        burdens = Burdens.load(Path(inputs.burdens)).for_people(people)
        views = [view.with_burdens(burdens) for view in views]
    if spec.ranks and inputs.scans:
        scanned = dict(list(read_tables(inputs.scans)["scanned"].groupby("split")))
        views = [replace(view, scanned=scanned[view.split]) for view in views]
    return with_members(views, {name: by_method(inputs.members)[name] for name in task.members})
