"""The final polygenic score in 10,000 new people, against LDAK and LDpred2."""

import sys
from functools import cache

import numpy as np
import pandas as pd

from benchmarks import peers
from benchmarks.outside_cohorts import real_ld, realistic
from benchmarks.timing import THREADS, cost, step
from snplearn.annotation.summary_statistics import match_statistics
from snplearn.association.null_model import NullModel
from snplearn.association.score_test import ScoreTests
from snplearn.evaluation.metrics import risk_strata
from snplearn.genotypes.formats.plink import open_plink
from snplearn.genotypes.linear_scores import linear_scores
from snplearn.genotypes.matrix import Genotypes
from snplearn.outside.facts import OutsideFacts
from snplearn.outside.overlap import estimate_overlap
from snplearn.outside.weighing import weigh
from snplearn.stats.coding import mean_dosage
from snplearn.stats.roc import auc
from support import PHENOTYPES, Workflow, group_of, read
from test_gain import repeated_gains, true_gain

SEEDS = (401, 402, 403)


def study(folder, size, statistics=None):
    config = {
        "genotypes": str(folder / f"{size}.bed"),
        "build": "GRCh37" if "real_ld" in str(folder) else "GRCh38",
        "phenotypes": PHENOTYPES | {"file": str(folder / f"{size}.tsv")},
        "models": ["prs"],
        # Many copies of a few real genotypes are out of equilibrium, which would cost half the variants.
        "qc": {"hwe": 0} if "real_ld" in str(folder) else {},
        "outside": {"summary_statistics": statistics and str(folder / f"{statistics}.tsv.gz")},
        "predict": {"genotypes": str(folder / "new.bed")},
    }
    return Workflow(folder / size, config).run("results/metrics.tsv", "predict")


@cache
def new_people(folder):
    people = read(folder / "new.tsv")
    covariates = pd.get_dummies(people[["site", "sex", "ancestry"]], drop_first=True).to_numpy(
        float
    )
    is_case = (people["diagnosis"] == "AD").to_numpy()
    return people, is_case, risk_strata(group_of(is_case * 1.0, covariates))


def in_new_people(folder, score):
    """The adjusted AUC."""
    return auc(np.asarray(score), *new_people(folder)[1:])


def ours(run):
    return in_new_people(run.folder.parent, run.table("new_samples/predictions.tsv")["score"])


def of_effects(folder, effects):
    calls = open_plink(folder / "new.bed").read(effects.index.to_numpy())
    sums = linear_scores(
        Genotypes.in_memory(calls), effects.to_numpy()[None], mean_dosage(calls)[None], 2
    )
    return in_new_people(folder, sums[0])


def shown(found, digits=4):
    return ", ".join(f"{name} {value:.{digits}f}" for name, value in found.items())


def against_peers(folder):
    """The peers use no one's trait, and take their LD from the larger study."""
    runs = {size: study(folder, size, "outside") for size in ("small", "large")}
    found = {size: ours(run) for size, run in runs.items()}
    tools = {"MegaPRS": ("ldak", peers.mega_prs), "LDpred2": (peers.BIGSNPR, peers.ldpred2)}
    seconds = {
        "snplearn": step(
            runs["large"], "results/outside/variants.tsv.gz", "weigh_outside", repeats=1
        ).seconds
    }
    for name, (program, fit) in tools.items():
        if peers.installed(program):
            seconds[name], effects = fit(runs["large"], folder / "outside.tsv.gz")
            found[name] = of_effects(folder, effects)
    found["true risk"] = in_new_people(folder, new_people(folder)[0]["genetic_log_odds"])
    yield f"cohort {folder.name}", shown(found)
    yield "seconds for the outside fit, with LD", shown(seconds, 1)


def bench_outside():
    """With an outside GWAS of 150,000, and 3,000 or 40,000 own people: the adjusted AUC."""
    for seed in SEEDS:
        yield from against_peers(realistic(seed))


def bench_outside_real_ld():
    """The same on the LD of 1000 Genomes, with the outside study from other haplotypes."""
    for seed in SEEDS:
        yield from against_peers(real_ld(seed))


def bench_final_prs():
    """With no outside file, against LDAK's Bolt-Predict on all the same people."""
    for folder in map(realistic, SEEDS if peers.installed("ldak") else ()):
        for size in ("small", "large"):
            run = study(folder, size)
            out = peers.export_people(run)[0] / "score"
            peers.ldak(run, "--bolt", out, "--LOCO", "NO")
            theirs = of_effects(folder, peers.ldak_effects(f"{out}.effects"))
            yield f"cohort {folder.name}, {size}", shown({"snplearn": ours(run), "LDAK": theirs})


def bench_bad_outside():
    """3,000 own people with no file, one of pure noise, and one with a tenth of its signs flipped."""
    for seed in SEEDS:
        folder, rng = realistic(seed), np.random.default_rng(seed)
        table = read(folder / "outside.tsv.gz").drop(columns="p_value")
        betas = {
            "noise": table["standard_error"] * rng.normal(size=len(table)),
            "flipped": table["beta"] * np.where(rng.random(len(table)) < 0.1, -1, 1),
        }
        for name, beta in betas.items():
            table.assign(beta=beta).to_csv(folder / f"{name}.tsv.gz", sep="\t", index=False)
        yield (
            f"cohort {seed}",
            shown({name or "none": ours(study(folder, "small", name)) for name in (None, *betas)}),
        )


def bench_overlap():
    """15,000 own people as a tenth of the outside GWAS (a correlation of 0.316), and as none of it."""
    for folder in [*map(realistic, SEEDS), real_ld(SEEDS[0])]:
        for statistics in ("overlapping", "outside"):
            run = study(folder, "middle", statistics)
            facts = OutsideFacts.load(run.results / "work/outside/facts.json")
            found = {
                "reported": run.table("metrics.tsv")["auc_adjusted"].mean(),
                "in new people": ours(run),
            }
            yield (
                f"{folder.parent.name} {folder.name}, {statistics}",
                shown(found | {"correlation": facts.overlap}),
            )


def bench_false_overlap():
    """Alarms where there is no overlap: each study of 40,000, whole and as 13 of about 3,000."""
    found = []
    for folder in [*map(realistic, SEEDS), *map(real_ld, SEEDS)]:
        whole = study(folder, "large", "outside").study(roles=False)
        statistics = match_statistics(folder / "outside.tsv.gz", whole.variants, "other")
        evidence, _, _, facts = weigh(whole, statistics, 1, THREADS)
        fitted = evidence.fit(whole.variants, 1, THREADS).fitted
        found.append(facts.has_overlap)
        groups = np.array_split(whole.participants.everyone.people, 13)
        genotypes = whole.genotypes.take(evidence.places)
        tests = ScoreTests(
            genotypes.sample_count, [NullModel(whole.participants.group(each)) for each in groups]
        )
        parts = genotypes.scan(lambda span, g=genotypes, t=tests: t.test(g.exact(span)), THREADS)
        for own in np.nan_to_num(np.concatenate([each.effect / each.error for each in parts])).T:
            found.append(
                estimate_overlap(
                    evidence.ld, facts.mismatch, evidence.z, fitted, own, evidence.used, THREADS
                ).is_found
            )
    yield "alarms", f"{sum(found)} of {len(found)}"


def bench_gain():
    """The gain over age and APOE, in 1,000 studies of 3,000 each."""
    rng = np.random.default_rng(SEEDS[0])
    for size in (0.3, 0.6):
        found, truth = pd.DataFrame(repeated_gains(rng, size, 1000)), true_gain(rng, size)
        yield (
            f"intervals that hold the true {truth:.3f}",
            ((found["gain_low"] < truth) & (truth < found["gain_high"])).mean(),
        )
    yield "p < 0.05 with no gain", (pd.DataFrame(repeated_gains(rng, 0, 1000))["p"] < 0.05).mean()


def bench_read_statistics():
    """A gzip file of 20 million rows, matched to a study of a million variants."""
    command = [sys.executable, "-m", "benchmarks.large_statistics"]
    cost(*command, "write")
    seconds, megabytes = cost(*command, "read")
    yield "seconds", seconds
    yield "MB", round(megabytes)
