"""What a GPU gains. These need one, and XGBoost's full build."""

import time
from dataclasses import replace

import numpy as np
import torch

from benchmarks.timing import THREADS
from snplearn.association.standardised import Standardised
from snplearn.core.parallel import Pool
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.netsnp.networks import TargetTrainer
from snplearn.methods.registry import METHODS
from snplearn.methods.swat import scanner
from snplearn.stats.roc import auc
from support import DEFAULTS, draw_status, random_calls, view_of

DEVICES = ("cpu", "cuda") if torch.cuda.is_available() else ()


def timed(work, *arguments):
    began = time.perf_counter()
    found = work(*arguments)
    torch.cuda.synchronize()
    return time.perf_counter() - began, found


def simulated(people, variants):
    """A view with 40 additive loci, its test people and their status."""
    rng = np.random.default_rng(1)
    calls = random_calls(rng, variants, people)
    status = draw_status(rng, np.geomspace(1, 0.1, 40) @ calls[:: variants // 40][:40])
    view, test = view_of(calls, status)
    return replace(view, threads=THREADS), test, status[test] == 1


def bench_gpu_models():
    """One split's fit on each device, with its AUC. The first, small one also starts the libraries."""
    for people in (300, 3000, 40_000) if DEVICES else ():
        for name in ("mlp", "cnn", "xgboost", "forest"):
            model, settings = METHODS[name].model(), DEFAULTS.section(name)
            view, test, is_case = simulated(people, min(settings.top, 1000))
            for device in DEVICES:
                seconds, fitted = timed(model.fit, replace(view, device=device), settings)
                scores = model.score(
                    fitted.weights, view.genotypes.take(fitted.places).for_people(test)
                )
                yield (
                    f"{name}, {people:,} x {len(view.places):,}, {device}",
                    f"{seconds:.2f} s, AUC {auc(scores, is_case):.3f}",
                )
    for people in (3000, 40_000) if DEVICES else ():
        view = simulated(people, 1000)[0]
        for device in DEVICES:
            trainer = TargetTrainer(replace(view, device=device), DEFAULTS.netsnp)
            seconds, found = timed(trainer.shifts, view.places)
            yield (
                f"netsnp, {people:,} x 1,000, {device}",
                f"{seconds:.2f} s, top DIF {found['dif'].max():.4f}",
            )


def bench_gpu_swat():
    """The fragment scan on each device, and how alike its scores are."""
    for people, variants in ((981, 8000), (981, 400_000), (10_000, 40_000)) if DEVICES else ():
        view, scores = simulated(people, variants)[0], []
        for device in DEVICES:
            seconds, found = timed(scanner.scan, replace(view, device=device), DEFAULTS.swat, 1)
            scores.append(found["score"])
            yield f"{people:,} x {variants:,}, {device}, s", seconds
        yield "  correlation", scores[0].corr(scores[1])
        yield "  GB on the GPU", torch.cuda.max_memory_allocated() / 2**30


def bench_gpu_products():
    """One pass of the mixed model's products, for 16 fits at 40,000 x 25,000, against plain torch."""
    if not DEVICES:
        return
    rng = np.random.default_rng(1)
    calls = np.tile(random_calls(rng, 1000, 40_000), (25, 1))
    columns = rng.normal(size=(40_000, 16)).astype(np.float32)
    with Pool(THREADS) as pool:
        matrix = Standardised(Genotypes.in_memory(calls), np.zeros((40_000, 0)), pool)
        seconds, expected = min(
            (timed(matrix.times, columns) for _ in range(3)), key=lambda each: each[0]
        )
    yield "cpu, s", seconds
    seconds, held = timed(torch.from_numpy(calls).cuda)
    yield "copying the calls to the GPU, s", seconds
    centred = torch.from_numpy(matrix.project(columns)).cuda()
    for block in (32, 32, 512):
        seconds, found = timed(
            lambda b=block: torch.cat([part.float() @ centred for part in held.split(b)])
        )
        yield f"cuda, in blocks of {block} variants, s", seconds
    yield (
        "largest gap",
        float(
            np.abs(found.cpu().numpy() * matrix.scale[:, None] - expected).max() / expected.std()
        ),
    )
