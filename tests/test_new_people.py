"""Risks stay true when variants or calls are lacking, and between ancestries."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from families import HAZARD, inherit, onsets
from snplearn.core.errors import InputError
from snplearn.genotypes import apoe
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.store import Store
from snplearn.methods.saved import SavedModel
from snplearn.predict.population import Population
from snplearn.predict.reduction import Reduction
from snplearn.predict.reference import Reference
from snplearn.simulate.writers import write_bed
from snplearn.stats.roc import auc
from snplearn.traits.roles import FINAL
from support import Workflow, random_calls, read, snplearn, spaced_variants
from test_predict import scored

E4 = "19:44908684:T:C"


@pytest.fixture(scope="module")
def cohort(demo):
    store = Store([demo.shared / "genotypes/simulated.pgen"])
    return (
        store.variants,
        store.samples[:1000].tolist(),
        store.genotypes(store.samples[:1000]).calls(),
    )


def without(demo, cohort, absent, folder, part="", **settings):
    variants, samples, calls = cohort
    write_bed(folder / "new.bed", samples, [(variants[~absent], calls[~absent])])
    return scored(demo, folder / "new.bed", folder, part, **settings)


def test_half_of_the_variants_leave_every_model_s_mean_risk(demo, cohort, tmp_path, rng, caplog):
    names = cohort[0]["variant"]
    half = (rng.random(len(names)) < 0.5) | (names == E4).to_numpy()
    whole, less = (without(demo, cohort, absent, tmp_path) for absent in (half & False, half))
    assert (whole["overlap"]["share"] == 1).all()
    both = (
        whole["predictions"]
        .merge(less["predictions"], on=["model", "snp_set", "sample"])
        .query("snp_set == 'all'")
    )
    models = both.groupby("model")
    assert len(models) == 10
    ratio = models["probability_y"].mean() / models["probability_x"].mean()
    np.testing.assert_allclose(ratio, 1, atol=0.1)
    np.testing.assert_allclose(models["percentile_y"].median(), 54, atol=8)
    own = less["overlap"].query("snp_set == 'all'").set_index("model")
    real = models.apply(
        lambda rows: rows["score_calibrated_x"].corr(rows["score_calibrated_y"]) ** 2
    )
    np.testing.assert_allclose(own["share"][real.index], real, atol=0.12)
    assert own.at["prs", "most_missed"].startswith("APOE rs429358")
    assert "predict.phenotypes.apoe" in caplog.text


def test_overlap_is_by_weight_and_typed_apoe_fills_it(demo, cohort, tmp_path):
    variants, samples, _ = cohort
    near = ((variants["chrom"] == "19") & variants["pos"].between(44.4e6, 46.5e6)).to_numpy()
    with pytest.raises(InputError, match=r"Too few variants.*lack APOE rs429358"):
        without(demo, cohort, near, tmp_path, "prs/all", min_overlap=0.9)
    markers = variants["id"].isin(["rs429358", "rs7412"]).to_numpy()
    expected = without(demo, cohort, markers & False, tmp_path, "prs/all")["predictions"]
    assert without(demo, cohort, markers, tmp_path, "prs/all")["overlap"]["share"].item() < 0.95
    people = demo.table("qc/samples.tsv").set_index("sample").loc[samples, ["apoe"]]
    people.rename_axis("RID").to_csv(tmp_path / "people.csv")
    typed = ["--phenotypes", "people.csv", "--id", "RID", "--apoe", "apoe"]
    snplearn(
        "predict",
        "--models",
        demo.results / "models/prs/all",
        "new.bed",
        *typed,
        "--out",
        "out",
        cwd=tmp_path,
    )
    config = {"genotypes": "new.bed", "models": str(demo.results / "models/prs/all")}
    run = Workflow(
        tmp_path,
        {"predict": config | {"phenotypes": {"file": "people.csv", "id": "RID", "apoe": "apoe"}}},
    )
    known = people["apoe"].notna().to_numpy()
    for found in (
        read(tmp_path / "out/predictions.tsv"),
        run.run("predict").table("new_samples/predictions.tsv"),
    ):
        np.testing.assert_allclose(found["score"][known], expected["score"][known], atol=1e-5)


def test_a_person_or_a_variant_with_no_calls(demo, cohort, tmp_path):
    variants, samples, calls = cohort
    calls, is_e4 = calls[:, :20].copy(), (variants["variant"] == E4).to_numpy()
    calls[:, 0] = calls[is_e4] = -9
    tables = without(demo, (variants, samples[:20], calls), is_e4 & False, tmp_path, "prs/all")
    table = tables["predictions"]
    assert table["reason"].dropna().to_dict() == {0: "too few calls"}
    assert (
        table[["score", "percentile", "probability_at_prevalence"]].isna().sum().tolist() == [1] * 3
    )
    assert tables["samples"]["call_rate"][0] == 0
    assert tables["variants"].set_index("variant").at[E4, "outcome"] == "no calls"


def test_made_up_people_have_the_study_s_frequencies_ld_and_ancestry(rng):
    ancestry = rng.choice([-1.0, 1.0], (3000, 1))
    calls = random_calls(rng, 5, 3000)
    calls[1] = np.where(rng.random(3000) < 0.8, 2 - calls[0], rng.permutation(2 - calls[0]))
    calls[4] = rng.binomial(2, 0.5 + 0.2 * ancestry[:, 0])
    variants = spaced_variants(5).assign(frequency=calls.mean(axis=1) / 2)
    model = SavedModel(
        "m", "m", "all", 0, "other", variants["variant"].tolist(), {"mean": calls.mean(axis=1)}
    )
    population = Population.of_study([model], [], variants, Genotypes.in_memory(calls), ancestry, 1)
    drawn = population.people(population.variants).calls()
    np.testing.assert_allclose(drawn.mean(axis=1), calls.mean(axis=1), atol=0.04)
    np.testing.assert_allclose(
        np.corrcoef(drawn, population.pcs), np.corrcoef(calls, ancestry.T), atol=0.08
    )


def test_equal_risk_in_two_ancestries_is_scored_equally_and_import_settings_travel(tmp_path, rng):
    frequency = rng.uniform(0.2, 0.8, (600, 1)) + rng.choice([-0.15, 0.15], (600, 1)) * [-1, 1]
    effects = np.zeros(600)
    # Three in five raise risk by the allele that is commoner in the second ancestry.
    effects[::20] = 0.35 * np.sign(np.diff(frequency)[::20, 0]) * np.resize([1, 1, 1, -1, -1], 30)
    variants, group = spaced_variants(600, chromosomes=20), rng.binomial(1, 1 / 3, 7000)
    calls = rng.binomial(2, frequency[:, group]).astype(np.int8)
    status = rng.random(7000) < expit(effects @ (calls - 2 * frequency[:, group]) - 1)
    ids = [f"p{number:04d}" for number in range(7000)]
    pd.DataFrame({"IID": ids, "ill": status * 1})[:3000].to_csv(
        tmp_path / "people.csv", index=False
    )
    write_bed(tmp_path / "study.bed", ids[:3000], [(variants, calls[:, :3000])])
    config = {
        "genotypes": "study.bed",
        "build": "other",
        "models": ["prs"],
        "splits": {"count": 2},
        "import": {"min_gq": 20},
    }
    run = Workflow(
        tmp_path,
        config | {"phenotypes": {"file": "people.csv", "status": "ill", "case": 1, "control": 0}},
    )
    run.run("results/models")
    for absent in (
        np.zeros(600, bool),
        np.arange(600) % 40 < 20,
        np.isin(np.arange(600), np.flatnonzero(effects > 0)),
    ):
        table = without(
            run, (variants, ids[3000:], calls[:, 3000:]), absent, tmp_path, prevalence=status.mean()
        )["predictions"]
        assert table.groupby(group[3000:])["score"].mean().diff().iloc[1] > 0.15
        np.testing.assert_allclose(
            table.groupby(group[3000:])["probability_at_prevalence"].mean(), status.mean(), rtol=0.1
        )
        controls = table[~status[3000:]].groupby(group[3000:][~status[3000:]])["percentile"]
        np.testing.assert_allclose(controls.median(), 50, atol=6)
        # 2,000 people barely show that the spreads differ by a tenth.
        np.testing.assert_allclose(controls.quantile([0.1, 0.9]), [10, 90] * 2, atol=10)

    header = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tsound\tweak\n"
    lines = (
        f"{chrom}\t{pos}\t.\tA\tC\t.\t.\t.\tGT:GQ\t0/1:20\t0/1:19\n"
        for chrom, pos in variants[["chrom", "pos"]].to_numpy()
    )
    (tmp_path / "new.vcf").write_text(header + "".join(lines))
    shutil.copytree(run.results / "models/prs/all", tmp_path / "alone")
    snplearn("predict", "--models", "alone", "new.vcf", cwd=tmp_path)
    assert run.table("new_samples/predictions.tsv")["score"].isna().tolist() == [False, True]


def test_risk_by_age_joins_the_score_apoe_and_family(tmp_path, rng):
    """The people follow the hazard of family risk, with a score that twenty variants make up."""
    count, variants = (
        6000,
        pd.concat([spaced_variants(20, chromosomes=10), apoe.marker_sites("GRCh38")]).assign(
            id="."
        ),
    )
    genotype, _, log_hazard = (each[0] for each in inherit(rng, [(-1, -1)], count, effect=0))
    calls, sex = rng.binomial(2, 0.5, (20, count)), rng.integers(2, size=count)
    ratio = HAZARD.log_ratios[np.argmax(genotype[:, None] == [22, 23, 33, 24, 34, 44], axis=1)]
    log_hazard = (
        ratio
        + (log_hazard - ratio) * np.sqrt(1 - 0.5**2)
        + 0.5 * HAZARD.sd * (calls.sum(axis=0) - 20) / 10**0.5
    )
    onset = onsets(rng, log_hazard, sex)
    calls = np.vstack(
        [calls, *((genotype // 10 == n) * 1 + (genotype % 10 == n) for n in (4, 2))]
    ).astype(np.int8)
    people = pd.DataFrame(
        {"IID": [f"p{n:04d}" for n in range(count)], "sex": sex + 1, "ill": (onset < 85) * 1}
    )
    write_bed(tmp_path / "study.bed", people["IID"][:3000].tolist(), [(variants, calls[:, :3000])])
    write_bed(tmp_path / "new.bed", people["IID"][3000:].tolist(), [(variants, calls[:, 3000:])])
    people[:3000].to_csv(tmp_path / "study.csv", index=False)
    people[3000:].drop(columns="ill").assign(age=[np.nan, 88, *[50] * 2998]).to_csv(
        tmp_path / "new.csv", index=False
    )
    (tmp_path / "family.csv").write_text(
        "person,father,mother,affected,age\ndad,,,1,66\np3002,dad,,,\n"
    )
    config = {
        "genotypes": "study.bed",
        "models": ["prs"],
        "splits": {"count": 2},
        "phenotypes": {"file": "study.csv", "status": "ill", "case": 1, "control": 0},
    }
    run = Workflow(
        tmp_path, config | {"predict": {"genotypes": "new.bed", "phenotypes": "new.csv"}}
    ).run("predict")
    table = run.table("new_samples/risk_by_age.tsv")
    assert table.loc[table["sample"] < "p3002", "age"].tolist() == [90, 95]
    risk, is_ill = table.loc[table["age"] == 85, "risk"].to_numpy(), onset[3002:] < 85
    assert risk.mean() == pytest.approx(0.125, abs=0.01)
    assert np.polyfit(risk, is_ill, 1)[0] == pytest.approx(1, abs=0.15)
    assert auc(risk, is_ill) > auc(ratio[3002:], is_ill) + 0.03
    assert (run.results / "new_samples/risk_by_age.png").stat().st_size
    options = [
        "--phenotypes",
        "new.csv",
        "--pedigree",
        "family.csv",
        "--age",
        "AGE",
        "--out",
        "out",
    ]
    snplearn("predict", "--models", "results/models", "new.bed", *options, cwd=tmp_path)
    ratios = read(tmp_path / "out/risk_by_age.tsv")["risk"] / table["risk"]
    assert (ratios[table["sample"] == "p3002"] > 1.1).all()
    np.testing.assert_allclose(ratios[table["sample"] != "p3002"], 1, rtol=1e-4)


def test_a_small_shift_for_ancestry_leaves_equal_genotypes_at_one_percentile():
    controls = np.repeat([-0.4, 0.35, 1.1], [150, 46, 4])
    arrays = {"controls/one/all": controls[None], "ancestry/one/all": np.array([[0.03], [-0.04]])}
    reference, model = (
        Reference([], arrays),
        SavedModel("one", "stepwise", "all", FINAL, "other", [], {}),
    )
    scores = reference.levelled(model, Reduction(), np.full(3, -0.4), np.array([[-1.5], [0], [2]]))
    assert reference.percentiles(model, [controls], scores[None]).tolist() == [37.5] * 3
