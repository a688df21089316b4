"""Error rates and power over many simulated cohorts, through the workflow."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.timing import BENCH
from snplearn.simulate.design import Design
from support import DEFAULTS, Workflow, read, simulated_config
from test_real_data import mouse_config
from test_reruns import TARGETS, edit_and_compare, new_study

CONFOUNDED = Design(people=3000, variants=4000, confounding=1.5, duplicates=60, siblings=100)


def cohorts(name, design, seeds, *targets, **settings):
    for seed in seeds:
        folder = BENCH / name / str(seed)
        config = simulated_config(replace(design, seed=seed), folder, **settings)
        yield Workflow(folder, config).run(*targets)


def mean_auc(workflows):
    metrics = pd.concat([workflow.table("metrics.tsv") for workflow in workflows])
    for model, means in metrics.groupby("model")[["auc", "auc_adjusted"]].mean().iterrows():
        yield f"{model}, raw AUC", means["auc"]
        yield f"{model}, adjusted AUC", means["auc_adjusted"]


def bench_null_auc():
    """Default models in 10 cohorts of 3,000 with confounding, duplicates and siblings but no genetic risk."""
    null = CONFOUNDED.without_genetic_risk()
    yield from mean_auc(cohorts("null", null, range(1, 11), "results/metrics.tsv"))


def bench_planted_auc():
    """3 such cohorts with genetic risk."""
    workflows = list(
        cohorts("planted", CONFOUNDED, range(1, 4), "evaluate", models=["mlp", "logistic"])
    )
    yield from mean_auc(workflows)
    truth = [
        roc_auc_score(
            read(run.folder / "phenotypes.tsv")["diagnosis"] == "AD",
            read(run.folder / "truth_people.tsv")["genetic_log_odds"],
        )
        for run in workflows
    ]
    yield "the true genetic risk, AUC", sum(truth) / len(truth)


def block_of(table):
    """A simulated block of LD spans under 1,000 bases, as do the two APOE variants."""
    return table["chrom"] + ":" + (table["pos"].astype(int) // 1000).astype(str)


def true_blocks(run):
    return set(block_of(read(run.folder / "truth_variants.tsv").query("role != 'batch'")))


def found_blocks(run, method="any"):
    names = (
        run.table("hits.tsv").query("method == @method")[["variant", "partner"]].stack().dropna()
    )
    return set(block_of(names.astype("str").str.extract(r"(?P<chrom>\w+):(?P<pos>\d+)")))


FAMILIES = Design(
    people=5000,
    variants=12_000,
    block_size=2,
    confounding=1.5,
    log_odds=-3.7,
    siblings=400,
    sibship_size=3,
    cousins=250,
    cousin_set_size=5,
    shared_environment_sd=1,
)


def bench_null_hits():
    """40 cohorts of 5,000 with no genetic risk: confounding, cousins, siblings, 1:20 and batch errors."""
    light = {
        "models": ["logistic"],
        "scores": [],
        "splits": {"count": 1},
        "screen": {"pair_budget": 10**7},
    }
    runs = list(
        cohorts("families", FAMILIES.without_genetic_risk(), range(1, 41), "discover", **light)
    )
    yield "share of cases", np.mean([run.table("qc/samples.tsv")["status"].mean() for run in runs])
    yield "cohorts with a false locus", sum(len(run.table("hits.tsv")) > 0 for run in runs)
    p = pd.concat([run.table("association/gwas.tsv.gz")["p_value"] for run in runs])
    for level in (0.05, 1e-3, 1e-4):
        yield f"GWAS, share with p < {level}", np.mean(p < level)
    nominees = pd.concat(
        [
            run.table("discovery/nominees.tsv.gz").drop_duplicates(["split", "variant", "partner"])
            for run in runs
        ]
    )
    yield "nominees tested", len(nominees)
    for level in (0.05, 0.001):
        yield (
            f"nominees, share with held-out p < {level}",
            np.mean(nominees["neg_log10_p"] > -np.log10(level)),
        )


def bench_netsnp_truth():
    """5 cohorts of 5,000 with APOE and four additive loci."""
    design, traits = replace(CONFOUNDED, people=5000), {"onset_age": "onset"}
    targets = ["results/scores/netsnp.tsv", "results/traits/slopes.tsv"]
    signs, ranks, slopes = [], [], []
    for run in cohorts(
        "netsnp", design, range(1, 6), *targets, phenotypes=traits, models=["logistic"]
    ):
        truth = read(run.folder / "truth_variants.tsv").query("role in ['apoe', 'additive']")
        dif = run.table("scores/netsnp.tsv").set_index("variant")["dif"].reindex(truth["variant"])
        signs += list(np.sign(dif.to_numpy()) == np.sign(truth["effect"]))
        means = run.table("scores/netsnp_apoe.tsv").pivot(
            index="genotype", columns="kind", values="mean"
        )
        ranks.append(means.corr("spearman").min().min())
        slopes.append(
            run.table("traits/slopes.tsv").set_index("predictor").loc[["e4", "e2"], "slope"]
        )
    yield "DIF with the planted sign", f"{sum(signs)} of {len(signs)}"
    yield "lowest rank correlation of assigned and true APOE genotypes", min(ranks)
    for allele, planted in (("e4", design.onset_per_e4), ("e2", design.onset_per_e2)):
        yield (
            f"years of onset per {allele} (planted {planted})",
            np.mean([each[allele] for each in slopes]),
        )


PLAIN = Design(people=4700, variants=3000, heterozygote_loci=0, pairs=0)
ARCHITECTURES = {
    "additive": PLAIN,
    "many_additive": replace(PLAIN, additive_loci=40, additive_odds_ratio=1.35),
    "recessive": replace(PLAIN, recessive_loci=4, causal_frequency=(0.35, 0.5)),
}


def bench_mlp():
    """The default mlp less logistic regression, in adjusted AUC: 3 cohorts of 4,700 each."""
    for name, design in ARCHITECTURES.items():
        means = dict(
            mean_auc(cohorts(name, design, range(11, 14), "evaluate", models=["mlp", "logistic"]))
        )
        yield name, means["mlp, adjusted AUC"] - means["logistic, adjusted AUC"]


def bench_mice():
    """The default models, on both coat colours: mean AUC (adjusted AUC) over 4 splits."""
    for colour in ("albino", "black"):
        config = mouse_config(colour, models=DEFAULTS.models, splits={})
        metrics = Workflow(BENCH / colour, config).run("results/metrics.tsv").table("metrics.tsv")
        for model, means in (
            metrics.groupby("model", sort=False)[["auc", "auc_adjusted"]].mean().iterrows()
        ):
            yield f"{colour}, {model}", f"{means['auc']:.3f} ({means['auc_adjusted']:.3f})"


def bench_reruns():
    """A longer series of edits, moves and copies than the tests have time for. It stops at any difference."""
    with tempfile.TemporaryDirectory() as folder:
        edit_and_compare(
            new_study(Path(folder, "start")).run(*TARGETS), Path(folder), seed=2, rounds=4
        )
    yield "rounds that gave the results of a first run", 4
