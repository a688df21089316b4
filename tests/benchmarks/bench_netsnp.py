"""netSNP at the paper's size: 3,200 training people and networks of 50, 50 and 10 units."""

import time
from dataclasses import replace

import numpy as np
import torch

from benchmarks.bench_speed import EXOME
from benchmarks.timing import BENCH, step
from snplearn.methods.netsnp.networks import TargetTrainer
from snplearn.networks.batch import Stopping
from snplearn.networks.scg import minimise
from support import DEFAULTS, Workflow, changed, simulated_config

PAPER = {"count": 20, "train_size": 3200, "test_size": 1500}


def paper_study():
    config = simulated_config(EXOME, BENCH / "exome", "genotypes.vcf.gz", splits=PAPER)
    return Workflow(BENCH / "paper", config | {"netsnp": {"select": "fisher"}})


def plain_dif(view, top, target):
    """One network from scratch, with torch's own layers and the same optimiser."""
    settings, places = DEFAULTS.netsnp, np.r_[top[:49], target]
    parts = [view.genotypes_of(part, places).dosages().T for part in (view.fit, view.validation)]
    mean = np.nanmean(parts[0], axis=0)
    fit, validation = (torch.tensor(np.nan_to_num(part - mean)) for part in parts)
    sizes, tanh = [(50, 50), (50, 10), (10, 1)], torch.nn.Tanh()
    first, second, last = layers = [torch.nn.Linear(*size) for size in sizes]
    network = torch.nn.Sequential(first, tanh, second, tanh, last)
    status, offset = (
        torch.tensor(x).float() for x in (view.fit.trait.values, view.null.offset(view.fit))
    )

    def objective(weights, _live):
        torch.nn.utils.vector_to_parameters(weights[0], network.parameters())
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            network(fit)[:, 0] + offset, status
        )
        loss = loss + settings.weight_decay / 2 / len(fit) * sum(
            x.weight.square().sum() for x in layers
        )
        gradients = torch.autograd.grad(loss, list(network.parameters()))
        return loss.detach()[None], torch.cat([g.ravel() for g in gradients])[None]

    start = torch.nn.utils.parameters_to_vector(network.parameters()).detach()[None]
    objective(minimise(objective, None, start, Stopping(settings.epochs))[0], None)
    outputs = []
    for copies in (0, 2):
        validation[:, -1] = copies - float(mean[-1])
        outputs.append(network(validation).sigmoid().mean().item())
    return outputs[1] - outputs[0]


def bench_netsnp():
    """4,000 targets x 20 splits through the workflow; then 150 targets x 2 splits three ways."""
    workflow = paper_study()
    whole = step(workflow, "results/scores/netsnp.tsv", "explain_variants", repeats=1)
    yield "the paper's whole job, s", whole.seconds
    yield "MB", round(whole.megabytes)

    views = workflow.views("fisher", 4000)[:2]
    inputs = [TargetTrainer(view, DEFAULTS.netsnp).top for view in views]
    targets = np.setdiff1d(np.intersect1d(*(view.places for view in views)), inputs)
    targets = np.random.default_rng(1).choice(targets, 150, replace=False)

    def mean_dif(seed, **settings):
        trainers = [
            TargetTrainer(
                replace(v, seed=seed, name="netsnp"), changed(DEFAULTS.netsnp, **settings)
            )
            for v in views
        ]
        return np.mean([trainer.shifts(targets)["dif"] for trainer in trainers], axis=0)

    first, second = (mean_dif(seed, from_scratch=True) for seed in (1, 2))
    yield "correlation of two from-scratch runs", np.corrcoef(first, second)[0, 1]
    yield "correlation of the fast path with one", np.corrcoef(first, mean_dif(3))[0, 1]

    torch.manual_seed(1)
    start = time.perf_counter()
    plain = [
        np.mean([plain_dif(view, top, target) for view, top in zip(views, inputs, strict=True)])
        for target in targets[:25]
    ]
    each = (time.perf_counter() - start) / 50
    yield (
        "correlation of the plain loop with one (25 targets)",
        np.corrcoef(first[:25], plain)[0, 1],
    )
    yield "plain torch loop, core-seconds per network", each
    yield "times as fast, at 2 cores each", each * 80_000 / 2 / whole.seconds
