"""The mixed model and its findings, against LDAK-KVIK and BOLT-LMM."""

import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtri

from benchmarks import peers
from benchmarks.bench_eadb import NINETEEN_LOCI
from benchmarks.bench_honesty import block_of, cohorts, found_blocks, true_blocks
from benchmarks.timing import BENCH, step, versus
from snplearn.genotypes.formats.plink import open_plink
from snplearn.simulate.design import Design
from support import DATA, Workflow, discovered, draw_status, spaced_variants, study_of
from test_real_data import mouse_config

FRESH_SEEDS = (201, 202, 203)
NULL_CHROMOSOMES = tuple(range(2, 23, 2))
LIGHT = {"models": ["logistic"], "scores": [], "splits": {"count": 1}}
LARGE = Design(people=40_000, variants=25_000, rare_share=0, polygenic_sd=0.5)
SIBSHIPS = Design(
    people=12_000,
    variants=25_000,
    rare_share=0,
    siblings=2000,
    sibship_size=4,
    shared_environment_sd=1,
    log_odds=-3.1,
    additive_loci=40,
    additive_odds_ratio=1.3,
    heterozygote_loci=0,
    pairs=0,
    polygenic_sd=0.8,
    null_chromosomes=NULL_CHROMOSOMES,
)


def large_cohorts(seeds, *targets):
    designs = {
        "realistic": LARGE.with_loci_of(DATA / "ad_loci/bellenguez2022.tsv"),
        "sibships": SIBSHIPS,
    }
    for name, design in designs.items():
        yield name, cohorts(name, design, seeds, *targets, **LIGHT)


def bench_loci():
    """True (and false) loci in 3 cohorts each of 40,000 and of 12,000 in sibships, against KVIK."""
    for name, runs in large_cohorts(FRESH_SEEDS, "discover"):
        rows = []
        for run in runs:
            causal, gwas = true_blocks(run), run.table("association/gwas.tsv.gz")
            names = {"chromosome": "chrom", "base_pair_location": "pos", "p_value": "p"}
            found = {"snplearn": (found_blocks(run), gwas.rename(columns=names))}
            if peers.installed("ldak"):
                table = peers.kvik(run)[1]
                passing = table[table["p"] <= run.table("discovery/families.tsv")["threshold"][0]]
                found["KVIK"] = set(block_of(passing)), table
            for tool, (blocks, table) in found.items():
                null = table.loc[table["chrom"].astype(int).isin(NULL_CHROMOSOMES), "p"]
                rows.append(
                    (tool, len(blocks & causal), len(blocks - causal), chdtri(1, null).mean())
                )
        for tool, own in pd.DataFrame(rows, columns=["tool", "true", "false", "chi2"]).groupby(
            "tool"
        ):
            yield (
                f"{name}, {tool}",
                f"{own['true'].sum()} ({own['false'].sum()}): {own['true'].tolist()}",
            )
            if name == "sibships":
                yield (
                    f"{name}, {tool}, mean chi-square on null chromosomes",
                    own["chi2"].round(3).tolist(),
                )


def bench_mixed_model():
    """The `gwas` target on one of each of those cohorts, against KVIK's two steps and BOLT-LMM."""
    for name, (run,) in large_cohorts(FRESH_SEEDS[:1], "qc"):
        yield "cohort", name
        ours = step(run, "gwas", "fit_mixed_model")
        if peers.installed("ldak"):
            yield from versus(ours, peers.kvik(run)[0], "KVIK")
        if peers.installed("bolt"):
            yield from versus(ours, peers.bolt_seconds(run), "BOLT-LMM")


def bench_few_people():
    """True (and false) loci of the 19 of `non_additive`, in 5 cohorts of 2,400."""
    design = replace(NINETEEN_LOCI, people=2400)
    for run in cohorts("nineteen_small", design, range(101, 106), "results/hits.tsv", **LIGHT):
        causal, found = true_blocks(run), found_blocks(run)
        gwas = run.table("association/gwas.tsv.gz").query("p_value < 5e-8")
        additive = set(
            block_of(gwas.rename(columns={"chromosome": "chrom", "base_pair_location": "pos"}))
        )
        yield (
            run.folder.name,
            f"{len(found & causal)} ({len(found - causal)}); GWAS at 5e-8, {len(additive)}",
        )


def bench_gemma():
    """The mice with a simulated trait: the correlation of z with GEMMA's, along the autosomes."""
    if not peers.installed("gemma"):
        return
    source, rng = open_plink(DATA / "mouse_hs_coat/mouse.bed"), np.random.default_rng(1)
    people = pd.read_csv(DATA / "mouse_hs_coat/phenotypes.tsv", sep="\t")
    calls = source.read(np.sort(rng.choice(len(source.sites), 100, replace=False))).clip(0)
    risk = rng.normal(size=100) @ calls
    people["simulated"] = 1 + draw_status(rng, 1.5 * risk / risk.std()).astype(int)
    run = Workflow(BENCH / "gemma", mouse_config("simulated"))
    people.to_csv(run.folder / "people.tsv", sep="\t", index=False)
    run.config["phenotypes"]["file"] = "people.tsv"
    ours = step(run, "gwas", "fit_mixed_model")
    gwas = run.table("association/gwas.tsv.gz").set_index("id")
    expected, seconds = peers.gemma(run.folder, DATA / "mouse_hs_coat/mouse", people["simulated"])
    yield "correlation", expected.corr(gwas["beta"] / gwas["standard_error"])
    yield from versus(ours, seconds, "GEMMA")


SUSIE = """
x <- as.matrix(read.table("{0}/x")) + 0; y <- scan("{0}/y", quiet = TRUE)
cat(susieR::susie(x, y)$pip)
"""


def bench_fine_mapping():
    """300 regions of 1000 Genomes LD, as 4,000 people, with one or two simulated causes each."""
    source, rng = open_plink(DATA / "kg_eur_chr17_22/EUR_subset.bed"), np.random.default_rng(1)
    held, sizes, pips = [], [], []
    for region in range(300):
        calls = source.read(rng.integers(len(source.sites) - 100) + np.arange(100))
        calls = calls[np.abs(calls.mean(axis=1) - 1) < 0.95].take(
            rng.integers(379, size=4000), axis=1
        )
        causes = rng.choice(len(calls), 1 + region % 2, replace=False)
        effects = rng.choice([-1, 1], len(causes)) * rng.uniform(0.13, 0.3, len(causes))
        status = draw_status(rng, effects / calls[causes].std(axis=1) @ calls[causes])
        variants = spaced_variants(len(calls), gap=4000)
        sets = discovered(study_of(calls, status, variants=variants))["credible_sets"]
        for _, members in sets.groupby(["locus", "signal"])["variant"]:
            held.append(members.isin(variants["variant"][causes]).any())
            sizes.append(len(members))
        if region < 40 and peers.installed("Rscript"):
            np.savetxt(BENCH / "x", calls.T, "%d")
            np.savetxt(BENCH / "y", status)
            said = subprocess.check_output(["Rscript", "-e", SUSIE.format(BENCH)], text=True)
            expected = pd.Series(said.split(), variants["variant"]).astype(float)
            pips.append(sets.assign(expected=sets["variant"].map(expected)))
    yield "sets that hold a cause", f"{sum(held)} of {len(held)}"
    yield "their median size", np.median(sizes)
    if pips:
        both = pd.concat(pips)
        yield "correlation of PIPs with susieR's", both["pip"].corr(both["expected"])
        yield "their largest gap", (both["pip"] - both["expected"]).abs().max()
