"""An outside GWAS as a score: its fit, its checks, and the study's own people in it."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

from snplearn.methods.fitting import Fitting
from snplearn.methods.running import views_of
from snplearn.outside import sampler, weighing
from snplearn.outside.facts import AT_ODDS, USED
from snplearn.outside.ld_blocks import STEPS, LdBlocks
from snplearn.outside.weighing import weigh
from snplearn.simulate.design import Design
from snplearn.stats.roc import auc
from snplearn.traits.roles import FIT, TEST, VALIDATION
from support import (
    DEFAULTS,
    Workflow,
    changed,
    draw_status,
    read,
    simulated_config,
    snplearn,
    spaced_variants,
    study_of,
)

OWN, OUTSIDE, NEW = slice(1500), slice(1500, 16_500), slice(16_500, None)


@pytest.fixture(scope="module")
def world():
    """Calls in blocks of four, of whom `OUTSIDE` make the other study, and everyone's risk and status."""
    rng = np.random.default_rng(1)
    haplotypes = rng.random((1000, 1, 2, 20_000), np.float32) < 0.35
    changed = rng.integers(20, size=(1000, 4, 2, 20_000), dtype=np.uint8) == 0
    calls = (haplotypes ^ changed).sum(axis=2, dtype=np.int8).reshape(4000, -1)
    risk = rng.normal(0, 0.13, 100) @ calls[::40]
    return calls, risk, draw_status(rng, risk)


def statistics_of(world, people):
    calls, status = world[0][:, people].astype(np.float32), world[2][people]
    error = 1 / (calls.std(axis=1) * status.std() * np.sqrt(len(status)))
    z = calls @ (status - status.mean()).astype(np.float32) * error
    return pd.DataFrame(
        {"z": z, "error": error, "neg_log10_p": 1, "frequency": np.nan, "people": np.nan},
        dtype=float,
    )


def weighed(world, statistics, status=None):
    status = world[2][OWN] if status is None else status
    study = study_of(world[0][:, OWN].copy(), status, variants=spaced_variants(4000, 200_000, 4))
    return weigh(study, statistics, seed=1, threads=2)


def in_new_people(world, score):
    return auc(score.effects @ world[0][score.places, NEW], world[2][NEW] == 1)


def test_the_sampler_gives_the_exact_posterior_mean(rng, monkeypatch):
    """In many pairs of variants, whose prior it has to learn."""
    monkeypatch.setattr(sampler, "BLUR", 0)
    r, pairs = np.array([[1, 0.7], [0.7, 1]]), 3000
    effects = rng.normal(0, 4, (pairs, 2)) * (rng.random((pairs, 2)) < 0.1)
    z = effects @ r + rng.multivariate_normal([0, 0], r, pairs)
    ld = LdBlocks(
        2 * np.arange(pairs + 1),
        4 * np.arange(pairs + 1),
        np.tile(STEPS * r.ravel(), pairs).astype(np.int16),
    )
    total, weighted = 0, 0
    for causal in map(np.array, product([0, 1], repeat=2)):
        prior = np.diag(16.0 * causal)
        chance = (
            np.prod(np.where(causal, 0.1, 0.9))
            * multivariate_normal(cov=r + r @ prior @ r).pdf(z)[:, None]
        )
        total, weighted = (
            total + chance,
            weighted + chance * (z @ np.linalg.solve(r + r @ prior @ r, r @ prior)),
        )
    found = sampler.posterior(ld, 0, z.ravel(), np.ones(z.size), seed=1, threads=2).mean
    assert np.std(found - (weighted / total).ravel()) < 0.06 * np.std(found)


def test_the_score_nears_the_true_risk_with_no_alarm(world):
    evidence, score, table, facts = weighed(world, statistics_of(world, OUTSIDE))
    assert in_new_people(world, score) > auc(world[1][NEW], world[2][NEW] == 1) - 0.035
    assert (set(table["outcome"]), facts.has_overlap, facts.could_tell) == ({USED}, False, True)
    assert set(np.diff(evidence.ld.starts)) == {4}
    (block, *_), *_ = evidence.ld.map(lambda _, r: r, threads=1)
    expected = np.corrcoef(world[0][:4, OWN])
    np.testing.assert_allclose(block, expected + facts.mismatch * (np.eye(4) - expected), atol=1e-3)


def test_strong_variants_of_the_wrong_sign_are_dropped(world, rng):
    statistics = statistics_of(world, OUTSIDE)
    flipped, strong = rng.random(4000) < 0.1, statistics["z"].abs() > 4.5
    flipped[::120] = True  # a third of the causes
    statistics.loc[flipped, "z"] *= -1
    dropped = weighed(world, statistics).table["outcome"] == AT_ODDS
    assert dropped[flipped & strong].mean() > 0.7
    assert dropped[~flipped].mean() < 0.005


@pytest.mark.parametrize("sign", [1, -1])
def test_the_study_s_own_people_are_found_and_taken_out(world, sign):
    statistics = statistics_of(world, slice(6000))
    _, score, _, facts = weighed(world, statistics.assign(z=sign * statistics["z"]))
    assert facts.has_overlap
    assert facts.overlap == pytest.approx(sign * 0.5, abs=0.04)
    is_case = world[2][OWN] == 1
    assert auc(score.of_people, is_case) == pytest.approx(in_new_people(world, score), abs=0.03)
    assert auc(statistics["z"].to_numpy() @ world[0][:, OWN], is_case) > 0.8  # left in


def test_the_study_s_own_gwas_is_left_out(world):
    _, score, _, facts = weighed(world, statistics_of(world, OWN))
    assert facts.is_left_out
    assert (len(score.places), score.of_people.any()) == (0, False)


def test_variants_of_few_people_the_other_strand_or_too_many_are_counted(world, monkeypatch):
    monkeypatch.setattr(weighing, "MOST_VARIANTS", 1000)
    statistics, variants = (
        statistics_of(world, OUTSIDE),
        spaced_variants(4000).assign(frequency=0.2),
    )
    statistics.loc[:3, ["neg_log10_p", "z"]] = [[np.nan, np.nan], [1, np.nan], [1, 1], [1, 1]]
    statistics.loc[2, "error"] *= 3
    statistics.loc[3, "frequency"], variants.loc[3, "alt"] = 0.8, "T"
    outcome = weighing._screened(variants, statistics)["outcome"]
    assert [each.split()[0] for each in outcome[:4]] == ["not", "no", "far", "A/T"]
    assert (outcome == USED).sum() == 1000
    assert outcome[statistics["z"].abs().idxmax()] == USED


@pytest.mark.parametrize("name", ["prs", "xgboost"])
def test_models_gain_from_a_good_file_and_lose_little_by_noise(world, name, rng, tmp_path):
    calls, _, status = world
    study = study_of(calls[:, np.r_[:1500, 16_500:20_000]], np.r_[status[OWN], status[NEW]])
    study.participants.roles[0] = np.repeat([FIT, VALIDATION, TEST], [1200, 300, 3500])
    method = DEFAULTS.instance(name)
    method = (
        method._replace(settings=changed(method.settings, draws=1)) if name == "xgboost" else method
    )

    def tested(z=None):
        (view,), outside = views_of(study, name, np.arange(0, 4000, 8), 1, [1]), None
        if z is not None:
            outside = weighed(world, statistics.assign(z=z)).score
            sums = outside.effects @ (study.genotypes.calls(outside.places) - outside.mean[:, None])
            view = view.with_outside(outside := outside._replace(of_people=sums))
        scores = Fitting(method, "all", "other", tmp_path, outside).in_splits([view], 2)[0][
            "scores"
        ]
        return auc(scores.query("role == @TEST")["score"].to_numpy(), status[NEW] == 1)

    statistics = statistics_of(world, OUTSIDE)
    alone, noise = tested(), statistics_of((calls, None, rng.permutation(status)), OUTSIDE)["z"]
    assert tested(statistics["z"]) > alone + 0.05
    assert tested(noise) > alone - 0.01


def test_published_scores_alone_are_a_run(tmp_path):
    design = Design(people=1200, variants=600, pairs=0, heterozygote_loci=0, additive_odds_ratio=2)
    outside = {"scores": {"Theirs": "theirs.txt"}}
    config = simulated_config(
        design, tmp_path, models=[], scores=[], splits={"count": 2}, outside=outside
    )
    truth = read(tmp_path / "truth_variants.tsv").query("role != 'batch'")
    sites = (
        truth["variant"]
        .str.split(":", expand=True)
        .set_axis(["chr_name", "chr_position", "other_allele", "effect_allele"], axis=1)
    )
    rows = sites.assign(effect_weight=truth["effect"] / 10).to_csv(sep="\t", index=False)
    (tmp_path / "theirs.txt").write_text(
        f"#pgs_id=made_up\n#citation=Simulated <b>weights</b>\n{rows}"
    )
    run = Workflow(tmp_path, config | {"association": {"mixed_model": False}}).run()
    assert "made_up Simulated <b>weights</b>" in run.report()
    sums = run.table("published/Theirs.tsv").merge(read(tmp_path / "truth_people.tsv"))
    assert np.corrcoef(sums["sum"], sums["genetic_log_odds"])[0, 1] > 0.99
    gain = run.table("classifier/gain.tsv").set_index(["baseline", "split"])
    assert (
        gain.at[("covariates", 1), "gain"]
        > gain.at[("apoe", 1), "gain"]
        > gain.at[("apoe", 1), "gain_low"]
        > 0
    )
    snplearn("predict", "--models", "results/models", "genotypes.bed", cwd=tmp_path)
    both = run.table("new_samples/predictions.tsv").merge(sums)
    assert np.corrcoef(both["score"], both["sum"])[0, 1] > 0.9999
    assert np.polyfit(both["genetic_log_odds"], both["score"], 1)[0] == pytest.approx(0.95, abs=0.2)


def test_the_demo_s_models_all_use_its_outside_gwas_within_their_snp_set(demo):
    metrics = demo.table("metrics.tsv").groupby(["snp_set", "model"])["auc_adjusted"].mean()
    assert metrics["no_apoe"].min() > 0.62
    assert (metrics["all"] - metrics["no_apoe"]).min() > 0.03
    loci = demo.table("outside/loci.tsv")
    assert loci.loc[0, ["locus", "agrees", "replicates"]].tolist() == ["APOE", True, True]
    assert loci["agrees"].mean() > 0.7
    assert "show no sign of sharing people" in demo.report()
    assert re.search(
        r"and APOE, the genotypes give a gain in AUC: \+0.\d+ \(95% interval", demo.report()
    )
