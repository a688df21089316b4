"""SWAT's speed, its error rate and its power."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.bench_honesty import CONFOUNDED, cohorts, mean_auc
from benchmarks.bench_scale import PAPERS
from benchmarks.timing import BENCH, THREADS, step, versus
from plain_cnn import train_alone
from snplearn.methods.swat import scanner as swat
from snplearn.methods.swat.windows import WindowTrainer
from snplearn.networks.sequence import Cnn
from support import DEFAULTS, Workflow, changed, read, simulated_config


def bench_swat():
    """The fragment scan of 981 x 200,000, against a plain loop over torch modules with early stopping."""
    design = replace(
        PAPERS["swat"], variants=200_000, additive_odds_ratio=2.5, heterozygote_odds_ratio=4
    )
    config = simulated_config(design, BENCH / "swat", scores=["swat"], splits={"count": 1})
    workflow = Workflow(BENCH / "swat", config).run("results/work/rankings/gwas/_every/1of1")
    ours = step(workflow, "results/work/scans/swat/_every/1/1of1", "scan_variants")
    view, settings = workflow.views("gwas", 1)[0], changed(DEFAULTS.swat, grace=None)
    view = replace(view, seed=1, name="swat", places=view.snp_set, threads=THREADS)
    genome = swat.Genome(view, settings)
    trainer, windows = (
        WindowTrainer(view, Cnn(2, 40, settings.sizes), settings),
        genome.places_in(genome.fragments),
    )
    began = time.perf_counter()
    alone = [
        train_alone(trainer, trainer.inputs(window[None], 0)[0], 0, settings) for window in windows
    ]
    seconds = time.perf_counter() - began
    yield "fragments", len(windows)
    yield from versus(ours, seconds / THREADS, "the plain loop on one core, halved")
    truth = read(workflow.folder / "truth_variants.tsv").query(
        "role in ['additive', 'heterozygote'] or pos == 44908684"
    )
    planted = np.isin(windows, np.flatnonzero(view.variants["variant"].isin(truth["variant"]))).any(
        axis=1
    )
    gains = {
        "batched": swat.scan(view, DEFAULTS.swat, 1)["score"].to_numpy(),
        "plain": trainer.judge(np.array(alone), 0)["gain"],
    }
    for name, gain in gains.items():
        yield (
            f"ranks of the planted fragments, {name}",
            (np.argsort(np.argsort(-gain))[planted] + 1).tolist(),
        )


def bench_swat_null():
    """cnn on SWAT's top variants in 8 confounded cohorts of 1,500 with no genetic risk."""
    null = replace(CONFOUNDED.without_genetic_risk(), people=1500)
    runs = list(
        cohorts(
            "swat_null",
            null,
            range(1, 9),
            "evaluate",
            "results/hits.tsv",
            models=["cnn"],
            scores=[],
            splits={"count": 2},
        )
    )
    yield from mean_auc(runs)
    yield "cohorts with a confirmed hit", sum(len(run.table("hits.tsv")) > 0 for run in runs)


def bench_swat_truth():
    """3 cohorts of 3,000 x 8,000 with APOE and two heterozygote-only loci, in 2 splits each."""
    design = replace(CONFOUNDED, variants=8000, heterozygote_loci=2, heterozygote_odds_ratio=2.5)
    for run in cohorts(
        "swat_truth",
        design,
        range(21, 24),
        "discover",
        models=["cnn"],
        scores=[],
        splits={"count": 2},
    ):
        kept = (
            run.table("qc/variants.tsv.gz")
            .query("kept and 0.01 <= frequency <= 0.99")["variant"]
            .tolist()
        )
        yield (
            "variants from the top PIS to rs429358",
            abs(
                kept.index(run.table("scores/swat.tsv")["variant"][0])
                - kept.index("19:44908684:T:C")
            ),
        )
        hidden = read(run.folder / "truth_variants.tsv").query("role == 'heterozygote'")["variant"]
        yield (
            "  heterozygote-only loci that swat confirms",
            int(hidden.isin(run.table("hits.tsv").query("method == 'swat'")["variant"]).sum()),
        )
