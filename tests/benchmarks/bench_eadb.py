"""The GWAS, the pair scan, the polygenic score and the ensemble."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks import peers
from benchmarks.bench_honesty import cohorts, found_blocks, true_blocks
from benchmarks.timing import BENCH, THREADS, cost, plink, step, versus
from gibbs import gibbs_effects
from snplearn.genotypes.formats.plink import open_plink
from snplearn.methods.job_files import read_rankings
from snplearn.methods.prs import model as prs
from snplearn.simulate.design import Design
from snplearn.stats.roc import auc
from support import DEFAULTS, Workflow, read, simulated_config, view_of
from test_gennet import planted_pathway

ARRAY = Design(rare_share=0, duplicates=0, siblings=0, cohorts=1, confounding=0, batch_variants=0)
GWAS = replace(ARRAY, people=29_180, variants=20_000)


def one_split(name, design, training):
    """A workflow whose one split trains on the first `training` people."""
    config = simulated_config(design, BENCH / name, splits={"column": "role", "max_kinship": None})
    table = read(BENCH / name / "phenotypes.tsv")
    table["role"] = np.where(table.index < training, "train", "test")
    table["code"] = 1 + (table["diagnosis"] == "AD")
    rng = np.random.default_rng(1)
    table = table.assign(**{f"c{n}": rng.normal(0.05 * table["code"]).round(4) for n in range(22)})
    table.insert(0, "FID", 0)
    table.to_csv(BENCH / name / "people.tsv", sep="\t", index=False, na_rep="NA")
    config["phenotypes"] |= {
        "file": "people.tsv",
        "cohort": [],
        "covariates": [f"c{n}" for n in range(22)],
    }
    return Workflow(BENCH / name, config | {"pcs": 0})


def for_plink(workflow):
    people = workflow.folder / "people.tsv"
    return ["--bfile", workflow.folder / "genotypes", "--pheno", people, "--pheno-name", "code"]


def bench_gwas():
    """29,180 people x 20,000 variants x 22 covariates, with no mixed model."""
    workflow = one_split("gwas", GWAS, 20_000)
    workflow.config["association"] = {"mixed_model": False}
    ours = step(workflow, "gwas", "associate")
    covariates = ["--covar", workflow.folder / "people.tsv", "--covar-name", "c0-c21"]
    peer = plink("plink2", *for_plink(workflow), *covariates, "--glm", "hide-covar", repeats=1)
    yield from versus(ours, peer.seconds, "plink2")
    expected = pd.read_csv(
        BENCH / "plink.code.glm.logistic.hybrid", sep="\t", dtype={"#CHROM": str}
    )
    both = workflow.table("association/gwas.tsv.gz").merge(
        expected, left_on=["chromosome", "base_pair_location"], right_on=["#CHROM", "POS"]
    )
    both = both[(both["P"].between(1e-300, 0.01)) | (both["p_value"].between(1e-300, 0.01))]
    yield "variants with p < 0.01", len(both)
    yield (
        "largest relative gap in -log10 p",
        np.abs(both["neg_log_10_p_value"] / -np.log10(both["P"]) - 1).max(),
    )


def bench_pairs():
    """The screen's whole step, with all pairs of 6,000 variants in 8,000 fit people."""
    design = replace(ARRAY, people=9600, variants=6000, pairs=4, causal_frequency=(0.45, 0.5))
    workflow, target = (
        one_split("pairs", design, 9412),
        "results/work/rankings/screen/_every/1of1",
    )
    ours = step(workflow, target, "rank_variants")
    fit = workflow.table("splits.tsv").query("role == 'fit'")
    fit.assign(family=0)[["family", "sample"]].to_csv(
        BENCH / "fit.txt", sep=" ", index=False, header=False
    )
    options = ["--keep", BENCH / "fit.txt", "--allow-no-sex", "--fast-epistasis", "boost"]
    yield from versus(ours, plink("plink1.9", *for_plink(workflow), *options).seconds, "plink1.9")
    truth = read(workflow.folder / "truth_variants.tsv").query("role == 'pair'")
    names = pd.read_parquet(workflow.results / "work/qc/variants.parquet")["variant"].to_numpy()
    best = read_rankings([workflow.folder / target])[1].pairs[:4]
    found = set(map(frozenset, names[best]))
    yield (
        "planted pairs among the best 4",
        len(found & set(truth.groupby("pair")["variant"].agg(frozenset))),
    )


POLYGENIC = replace(
    ARRAY, people=12_000, variants=20_000, additive_loci=0, heterozygote_loci=0, pairs=0, fst=1e-4
)
POLYGENIC = replace(
    POLYGENIC, e4_odds_ratio=1, e2_odds_ratio=1, polygenic_sd=1.3, polygenic_share=0.02
)


def bench_prs():
    """8,400 training people x 20,000 variants x 22 covariates, tuning included."""
    workflow = one_split("prs", POLYGENIC, 8400)
    ours = step(workflow, "results/work/fits/prs/all/1of1", "fit_model")
    if peers.installed("ldak"):
        yield from versus(ours, peers.bolt_predict_seconds(workflow), "LDAK")


def bench_prs_accuracy():
    """AUC of prs less that of a Gibbs sampler given the true prior, at 8,400 x 10,000."""
    for seed, share in enumerate((0.01, 0.05, 0.2), start=1):
        folder = BENCH / "gibbs" / str(seed)
        simulated_config(
            replace(POLYGENIC, variants=10_000, polygenic_share=share, seed=seed), folder
        )
        source = open_plink(folder / "genotypes.bed")
        calls = source.read(np.arange(len(source.sites)))
        status = (read(folder / "phenotypes.tsv")["diagnosis"] == "AD").to_numpy(float)
        risk = read(folder / "truth_people.tsv")["genetic_log_odds"].to_numpy()
        view, test = view_of(calls, status)
        weights = prs.fit(replace(view, threads=THREADS), DEFAULTS.prs).weights
        ours = auc(prs.score(weights, view.genotypes.for_people(test)), status[test] == 1)
        effects = gibbs_effects(calls[:, :8400], status[:8400], risk[:8400], share, sweeps=250)
        best = auc(effects @ calls[:, test].clip(0), status[test] == 1)
        yield f"{share:.0%} of variants causal", f"{ours - best:+.4f} (prs {ours:.3f})"


SMALL = replace(ARRAY, people=4000, variants=1500, causal_frequency=(0.4, 0.5))
ARCHITECTURES = {
    "few_additive": replace(SMALL, additive_loci=6, heterozygote_loci=0, pairs=0, polygenic_sd=0),
    "polygenic": replace(SMALL, additive_loci=0, heterozygote_loci=0, pairs=0, polygenic_sd=1),
    "non_additive": replace(SMALL, additive_loci=6, heterozygote_loci=4, pairs=4, polygenic_sd=0),
}


def bench_ensemble():
    """Mean adjusted AUC over 10 cohorts of 4,000 per architecture, with 4 XGBoost draws."""
    settings = {"splits": {"count": 1, "max_kinship": None}, "pcs": 0, "xgboost": {"draws": 4}}
    for name, design in ARCHITECTURES.items():
        runs = cohorts(name, design, range(11, 21), "results/metrics.tsv", **settings)
        means = (
            pd.concat([run.table("metrics.tsv") for run in runs])
            .groupby("model")["auc_adjusted"]
            .mean()
        )
        members = means.drop("ensemble")
        yield (
            name,
            f"ensemble {means['ensemble']:.4f}, best member {members.idxmax()} {members.max():.4f}",
        )


NINETEEN_LOCI = replace(
    ARCHITECTURES["non_additive"], people=8000, variants=6000, causal_frequency=(0.45, 0.5)
)


def bench_non_additive():
    """Default settings on 8,000 x 6,000: APOE, 6 additive loci, 4 heterozygote-only loci and 4 pairs."""
    for run in cohorts(
        "nineteen", NINETEEN_LOCI, (101, 102), "results/hits.tsv", "results/metrics.tsv"
    ):
        causal = true_blocks(run)
        for method in ("any", "gwas"):
            found = found_blocks(run, method)
            yield (
                f"{method}: true of {len(causal)}, and false",
                f"{len(found & causal)}, {len(found - causal)}",
            )
        means = run.table("metrics.tsv").groupby("model")["auc"].mean()
        tested = (
            run.table("predictions.tsv.gz")
            .query("model == 'prs'")
            .merge(read(run.folder / "truth_people.tsv"))
        )
        best = np.mean(
            [
                auc(t["genetic_log_odds"].to_numpy(), t["status"].to_numpy() == 1)
                for _, t in tested.groupby("split")
            ]
        )
        yield (
            "AUC of prs, ensemble and truth",
            f"{means['prs']:.3f}, {means['ensemble']:.3f}, {best:.3f}",
        )
        yield "share of the gap closed", (means["ensemble"] - means["prs"]) / (best - means["prs"])


def bench_gennet():
    """Planted pathways on the real GO; then one epoch at 29,180 x 215,193."""
    for seed in (5, 6, 7):
        genes, term = planted_pathway(seed, people=4000)
        yield "ranks of the five planted genes, and of their term", f"{genes}, {term}"
    store = one_split("gwas", GWAS, 20_000).run("compress").results / "genotypes/genotypes.pgen"
    whole = cost(sys.executable, "-m", "benchmarks.gennet_epoch", store)
    yield "reading, one epoch and validation, s", whole.seconds
    yield "MB", round(whole.megabytes)
