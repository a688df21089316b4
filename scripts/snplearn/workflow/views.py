"""The views that one job of a method works on."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

from snplearn.annotation.ontology import Ontology
from snplearn.core.parallel import Shard
from snplearn.genotypes.store import Store
from snplearn.methods.burdens import Burdens
from snplearn.methods.job_files import by_method, read_rankings, read_tables, with_members
from snplearn.methods.running import narrowed, views_of
from snplearn.methods.view import View
from snplearn.outside.score import OutsideScore
from snplearn.traits.roles import FINAL
from snplearn.workflow.loading import load_study
from snplearn.workflow.task import Task


def load_views(inputs: SimpleNamespace, task: Task, shard: Shard) -> list[View]:
    """The job's share of the splits or, for a ranker that is cut that way, of the variants."""
    spec = task.method.spec
    study = load_study(inputs, design=not spec.ranks or spec.ranks.adjusted)
    if spec.needs_ontology:
        study = replace(study, ontology=Ontology.load(inputs.ontology))
    places, splits = np.load(inputs.snp_set), list(study.participants.splits[: task.splits])
    if spec.fits:
        # The final fit needs all the splits, so of several jobs it has the last to itself.
        splits = splits[Shard(shard.number, max(shard.total - 1, 1)).share_of(len(splits))]
        splits += [FINAL] * (shard.number == shard.total)
    elif spec.ranks and spec.ranks.by_variants:
        splits += [FINAL] * task.final
        places = places[shard.share_of(len(places), study.genotypes.block)]
    else:
        splits += [FINAL] * task.final
        splits = splits[shard.share_of(len(splits))]
    if not (len(places) and splits):
        return []
    final = np.load(inputs.final_people)
    views = views_of(study, task.method.name, places, task.seed, splits, task.device, final)
    if task.selection:
        rankings = read_rankings(inputs.ranking, task.final)
        views = narrowed(views, rankings, task.selection.first, task.selection.last)
    # The members of a stack hold the outside score already.
    if inputs.outside and not (spec.fits and spec.fits.stacks):
        outside = OutsideScore.load(inputs.outside)
        views = [view.with_outside(outside) for view in views]
    if inputs.published:
        views = [replace(view, published=pd.read_parquet(inputs.published)) for view in views]
    if inputs.burdens:
        people = Store(inputs.store).samples.get_indexer(study.participants.samples["sample"])
        burdens = Burdens.load(Path(inputs.burdens)).for_people(people)
        views = [view.with_burdens(burdens) for view in views]
    if spec.ranks and inputs.scans:
        scanned = dict(list(read_tables(inputs.scans)["scanned"].groupby("split")))
        views = [replace(view, scanned=scanned[view.split]) for view in views]
    return with_members(views, {name: by_method(inputs.members)[name] for name in task.members})
