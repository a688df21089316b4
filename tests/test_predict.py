"""Saved models on new people: the same scores from every form of file, and honest validation."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from snplearn.core.errors import InputError
from snplearn.genotypes.alleles import match_alleles
from snplearn.genotypes.store import Store
from snplearn.methods.registry import MODELS
from snplearn.predict.models import load_models
from snplearn.predict.run import NewFiles, score_files
from snplearn.simulate.design import Design
from snplearn.simulate.writers import write_bed, write_vcf
from snplearn.workflow.config import parse_config
from support import Workflow, program, public_data, read, simulated_config, snplearn

COMPLEMENT = {"A": "T", "C": "G", "G": "C", "T": "A"}


def outcomes(wanted, listed):
    table = match_alleles(pd.Series(wanted.split()), pd.Series(listed.split()))
    return list(table[["row", "flip", "outcome"]].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("wanted", "listed", "expected"),
    [
        ("1:1:A:C", "1:1:A:G 1:1:A:C", (1, False, "same")),
        ("1:1:A:C", "1:1:C:A", (0, True, "swapped")),
        ("1:1:A:C", "1:1:T:G", (0, False, "other strand")),
        ("1:1:A:C", "1:1:G:T", (0, True, "other strand and swapped")),
        ("1:1:A:C", "1:1:A:G", (-1, False, "other alleles at that position")),
        ("1:1:A:C", "2:1:A:C", (-1, False, "absent")),
        ("1:1:A:C_2", "1:1:A:C 1:1:A:C", (0, False, "same")),
        ("1:1:A:C_2", "1:1:A:C", (0, False, "same")),
        ("1:1:AG:CG", "1:1:A:G 1:1:A:C", (1, False, "same")),
        ("01:2:A:C", "1:1:TAG:TCG", (0, False, "same")),
        ("6:1:ABSENT:PRESENT", "6:1:AB:PRE", (-1, False, "other alleles at that position")),
        ("1:1:A:C", "1:1:A:.", (0, False, "one allele in everyone")),
        ("1:1:A:C", "1:1:C:0", (0, True, "one allele in everyone")),
        ("1:1:A:T 1:2:A:C", "1:1:T:A 1:2:A:C", (0, True, "swapped")),
        ("1:1:A:T 1:2:A:C", "1:1:T:A 1:2:T:G", (0, False, "other strand")),
        (
            "1:1:A:T 1:2:A:C 1:3:A:C",
            "1:1:A:T 1:2:T:G 1:3:A:C",
            (-1, False, "A/T or C/G in a file of mixed strands"),
        ),
        (
            "1:1:A:AT 1:2:A:C",
            "1:1:AT:A 1:2:A:C",
            (-1, False, "swapped indel, which may be another variant"),
        ),
        ("1:1:A:AT 1:2:A:C", "1:1:AT:A 1:2:C:A", (0, True, "swapped indel")),
    ],
)
def test_alleles_match_by_the_stated_rules(wanted, listed, expected):
    assert outcomes(wanted, listed)[0] == expected


def scored(demo, paths, folder, part="", **settings):
    paths = paths if isinstance(paths, list) else [paths]
    files = NewFiles(paths, parse_config({"predict": settings}).predict)
    return score_files(files, demo.results / "models" / part, folder, 2)


@pytest.fixture(scope="module")
def forty(demo):
    """The variants, IDs and calls of forty people."""
    store = Store([demo.shared / "genotypes/simulated.pgen"])
    return store.variants, store.samples[:40].tolist(), store.genotypes(store.samples[:40]).calls()


@pytest.fixture(scope="module")
def clean(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    shutil.copytree(demo.results / "models", folder / "models")
    snplearn(
        "predict", "--models", "models", demo.folder / "simulated/genotypes.vcf.gz", cwd=folder
    )
    return folder / "results/new_samples"


def assert_same_scores(tables, clean):
    both = tables["predictions"].merge(
        read(clean / "predictions.tsv"), on=["model", "snp_set", "sample"]
    )
    assert len(both) == len(tables["predictions"]) > 0
    np.testing.assert_allclose(both["score_x"], both["score_y"], atol=1e-4)


def test_every_model_reproduces_its_test_peoples_predictions(demo, clean):
    expected = demo.table("predictions.tsv.gz")
    both = expected.merge(
        read(clean / "predictions_by_split.tsv.gz"), on=["model", "snp_set", "split", "sample"]
    )
    assert (len(both), set(both["model"])) == (len(expected), set(MODELS))
    np.testing.assert_allclose(both["score_x"], both["score_y"], atol=1e-4)


def test_percentiles_prevalence_and_pcs_follow_the_study(demo, clean):
    table = (
        read(clean / "predictions.tsv")
        .query("model == 'mlp' and snp_set == 'all'")
        .merge(demo.table("qc/samples.tsv"), on="sample")
    )
    controls = table.loc[table["status"] == 0, "percentile"]
    np.testing.assert_allclose(controls.quantile([0.25, 0.5, 0.75]), [25, 50, 75], atol=8)
    odds = table[["probability", "probability_at_prevalence"]].pipe(lambda p: p / (1 - p))
    assert (odds["probability"] / odds["probability_at_prevalence"]).median() == pytest.approx(
        9 * table["status"].mean() / (1 - table["status"].mean()), rel=0.05
    )
    both = read(clean / "samples.tsv").merge(demo.table("qc/pcs.tsv"), on="sample")
    np.testing.assert_allclose(
        both["PC1_x"], both["PC1_y"], atol=0.05
    )  # a missing call takes a coarse mean
    assert not both["outside_ancestry"].any()


@pytest.mark.parametrize("form", ["swapped bed", "other strand", "pgen", "two files", "one person"])
def test_the_form_of_the_file_changes_no_score(demo, forty, clean, form, tmp_path, rng):
    variants, samples, calls = forty
    order = rng.permutation(len(variants))
    variants, calls, path = variants.iloc[order].copy(), calls[order], tmp_path / "new.bed"
    if form == "swapped bed":
        turn = rng.random(len(variants)) < 0.5
        variants.loc[turn, ["ref", "alt"]] = variants.loc[turn, ["alt", "ref"]].to_numpy()
        calls = np.where(turn[:, None] & (calls >= 0), 2 - calls, calls)
    elif form == "other strand":
        variants[["ref", "alt"]] = variants[["ref", "alt"]].replace(COMPLEMENT)
    write_bed(path, samples, [(variants, calls)])
    if form == "pgen":
        program(
            "plink2",
            "--bfile",
            tmp_path / "new",
            "--sort-vars",
            "--make-pgen",
            "--out",
            tmp_path / "new",
        )
        path = tmp_path / "new.pgen"
    elif form == "two files":
        write_bed(path, samples, [(variants[:999], calls[:999])])
        write_vcf(
            tmp_path / "rest.vcf.gz", samples[::-1], [(variants[999:], calls[999:, ::-1])], "GRCh38"
        )
        path = [path, tmp_path / "rest.vcf.gz"]
    elif form == "one person":  # a caller writes no ALT where it sees none
        variants.loc[calls[:, 0] == 0, "alt"] = "."
        write_vcf(
            path := tmp_path / "one.vcf.gz", samples[:1], [(variants, calls[:, :1])], "GRCh38"
        )
    assert_same_scores(scored(demo, path, tmp_path), clean)


def test_absent_sites_are_missing_unless_reference_is_asked_for(demo, forty, clean, tmp_path):
    variants, samples, calls = forty
    listed = calls[:, 0] != 0
    write_vcf(
        path := tmp_path / "one.vcf.gz",
        samples[:1],
        [(variants[listed], calls[listed, :1])],
        "GRCh38",
    )
    assert_same_scores(scored(demo, path, tmp_path, "prs", absent="reference"), clean)
    listed = np.arange(len(listed)) % 4 > 0
    write_vcf(path, samples[:1], [(variants[listed], calls[listed, :1])], "GRCh38")
    write_bed(
        tmp_path / "blank.bed",
        samples[:1],
        [(variants, np.where(listed, calls[:, 0], -9).astype(np.int8)[:, None])],
    )
    absent, blank = (
        scored(demo, each, tmp_path, "prs", min_overlap=0.2)["predictions"]
        for each in (path, tmp_path / "blank.bed")
    )
    np.testing.assert_allclose(absent["score"], blank["score"], atol=1e-5)


def test_a_wrong_build_or_few_matches_name_the_likely_cause(demo, forty, tmp_path):
    variants, samples, calls = forty
    path, first = tmp_path / "new.bed", (variants["chrom"] == "1").to_numpy()
    for cause, chunk in {
        "another genome build": (variants.assign(pos=variants["pos"] + 100_003, id="."), calls),
        "an absent chromosome .'2', '3'": (variants[first], calls[first]),
        "an unimputed array": (variants[::10], calls[::10]),
    }.items():
        write_bed(path, samples, [chunk])
        with pytest.raises(InputError, match=f"Too few variants.*The likely cause is {cause}"):
            scored(demo, path, tmp_path, "prs")
    write_bed(path, samples, [(variants.assign(id="."), calls)])
    with pytest.raises(InputError, match=r"said to be in GRCh37, but .* is in GRCh38"):
        scored(demo, path, tmp_path, "prs", build="GRCh37")
    write_vcf(tmp_path / "old.vcf.gz", samples, [(variants, calls)], "GRCh37")
    with pytest.raises(InputError, match=r"is in GRCh37, .* the models are for GRCh38"):
        scored(demo, tmp_path / "old.vcf.gz", tmp_path, "prs")


def test_plink2_reproduces_the_exported_prs(demo, forty, tmp_path):
    variants, samples, calls = forty
    write_bed(
        tmp_path / "new.bed", samples, [(variants.assign(id=variants["variant"]), calls.clip(0))]
    )
    exported = demo.results / "models/prs/all/pgs_catalog.txt.gz"
    program(
        "plink2",
        "--bfile",
        tmp_path / "new",
        "--score",
        exported,
        1,
        4,
        6,
        "no-mean-imputation",
        "cols=scoresums",
        "--out",
        tmp_path / "plink",
    )
    ours = scored(demo, tmp_path / "new.bed", tmp_path, "prs/all")["predictions"]["score"]
    header = pd.read_csv(exported, sep="\0", header=None, nrows=10)[0]
    intercept = float(header.str.extract(r"##Add (\S+)")[0].dropna().item())
    np.testing.assert_allclose(
        read(tmp_path / "plink.sscore")["SCORE1_SUM"] + intercept, ours, atol=1e-4
    )


def test_the_target_needs_only_the_models(demo, clean, tmp_path):
    shutil.copytree(demo.results / "models/logistic", tmp_path / "results/models/logistic")
    config = {"predict": {"genotypes": str(demo.folder / "simulated/genotypes.vcf.gz")}}
    assert_same_scores(
        {
            "predictions": Workflow(tmp_path, config)
            .run("predict")
            .table("new_samples/predictions.tsv")
        },
        clean,
    )
    assert "`predict.models`" in Workflow(tmp_path / "empty", config).error("predict")


def test_outside_validation_on_an_array_leaves_out_the_studys_people(tmp_path):
    design = replace(
        Design(),
        people=3000,
        variants=1600,
        block_size=1,
        cohorts=2,
        duplicates=0,
        siblings=0,
        pair_effect=1.6,
    )
    config = simulated_config(
        design, tmp_path, "all.bed", models=["logistic"], scores=[], splits={"count": 2}, pcs=2
    )
    store = Store(
        [Workflow(tmp_path / "all", config).run("compress").results / "genotypes/all.pgen"]
    )
    truth, people = read(tmp_path / "truth_variants.tsv"), read(tmp_path / "phenotypes.tsv")
    calls = store.genotypes().calls()
    write_bed(
        tmp_path / "study.bed", store.samples[:1800].tolist(), [(store.variants, calls[:, :1800])]
    )
    # The new cohort numbers its people afresh. Its first hundred are the study's last.
    names = store.samples[:1300].tolist()
    on_array = store.variants["variant"].isin(truth["variant"]) | (store.variants.index % 3 > 0)
    write_bed(tmp_path / "array.bed", names, [(store.variants[on_array], calls[on_array, 1700:])])
    people[1700:].assign(IID=names).drop(columns="site").to_csv(tmp_path / "new.csv", index=False)
    config |= {
        "genotypes": "study.bed",
        "predict": {"genotypes": "array.bed", "phenotypes": "new.csv"},
    }
    study = Workflow(tmp_path, config | {"snp_sets": {"array": {"include": "new_samples"}}})
    assert (
        f"predict.genotypes has {on_array.sum():,} of 1,600 variants"
        in study.attempt("check").stdout
    )
    assert not (study.results / "splits.tsv").exists()
    assert "In 1,200 people of another cohort, logistic has an adjusted AUC" in study.run().report()
    assert study.table("new_samples/variants.tsv.gz")["matched"].all()
    assert study.table("new_samples/samples.tsv")["reason"].dropna().to_dict() == dict.fromkeys(
        range(100), "in the study"
    )
    metrics = study.table("new_samples/metrics.tsv").iloc[0]
    assert metrics["cases"] + metrics["controls"] == 1200
    assert metrics["auc_adjusted_low"] > 0.52
    hits = study.table("new_samples/hits.tsv")
    assert hits.loc[hits["locus"] == "APOE", "outcome"].tolist() == ["replicated"]
    assert hits.loc[hits["partner"].notna(), "outcome"].tolist() == ["replicated"]
    people[1700:].assign(IID=names, diagnosis=people["diagnosis"][:1300].array).to_csv(
        tmp_path / "new.csv", index=False
    )
    assert "replicated" not in set(study.run("predict").table("new_samples/hits.tsv")["outcome"])
    assert study.table("new_samples/metrics.tsv")["auc_adjusted"].item() == pytest.approx(
        0.5, abs=0.05
    )


def test_other_ancestries_are_dropped_from_a_study_and_flagged_when_scored(tmp_path):
    data = public_data("kg_structure")
    people = read(data / "populations.tsv")
    europeans = people[people["super_pop"] == "EUR"]
    strays = people[people["super_pop"] == "AFR"].tail(12)
    studied = pd.concat([europeans[europeans.index % 4 > 0], strays])
    studied.assign(made_up=np.arange(len(studied)) % 2).to_csv(tmp_path / "people.csv", index=False)
    config = {
        "genotypes": str(data / "kg.bed"),
        "build": "GRCh37",
        "qc": {"drop_ancestry_outliers": True},
    }
    config |= {"phenotypes": {"file": "people.csv", "status": "made_up", "case": 1, "control": 0}}
    config |= {
        "models": ["logistic"],
        "splits": {"count": 1},
        "predict": {"genotypes": config["genotypes"]},
    }
    study = Workflow(tmp_path, config).run("predict")
    dropped = set(study.table("qc/samples.tsv").query("reason == 'outlying ancestry'")["sample"])
    assert dropped >= set(strays["IID"])
    assert len(dropped) < 20
    scored = study.table("new_samples/samples.tsv").merge(people, left_on="sample", right_on="IID")
    flagged = (
        scored[~scored["IID"].isin(studied["IID"])].groupby("super_pop")["outside_ancestry"].mean()
    )
    assert flagged["EUR"] < 0.03
    assert flagged[["AFR", "EAS"]].min() > 0.97


def test_the_released_store_and_models_give_their_scores(tmp_path):
    released = public_data("../released/558c0d4")
    snplearn(
        "predict",
        "--models",
        released / "models",
        released / "genotypes/genotypes.pgen",
        "--out",
        tmp_path,
    )
    expected = read(released / "scores.tsv")
    both = expected.merge(read(tmp_path / "predictions.tsv"), on=["model", "sample"])
    assert (len(both), both["model"].nunique()) == (len(expected), 10)
    np.testing.assert_allclose(both["score_x"], both["score_y"], atol=1e-5)
    store = Store([released / "genotypes/genotypes.pgen"])
    store.verify()
    assert store.genotypes().calls().shape == (len(store.variants), len(store.samples))
    shutil.copytree(released / "models", tmp_path / "models")
    (tmp_path / "models/prs/all/split_1.safetensors").unlink()
    with pytest.raises(InputError, match=r"has the splits \[2\] of prs"):
        load_models(tmp_path / "models")


def zero_tail(path):
    path.write_bytes(path.read_bytes()[:-50] + bytes(50))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda models: (models / "prs/all/split_3.safetensors").unlink(),
            "split_3.safetensors is missing",
        ),
        (lambda models: shutil.rmtree(models / "mlp"), "mlp/all/final.safetensors is missing"),
        (lambda models: (models / "study.safetensors").unlink(), "study.safetensors is missing"),
        (
            lambda models: zero_tail(models / "prs/all/split_1.safetensors"),
            "split_1.safetensors is damaged",
        ),
        (lambda models: zero_tail(models / "manifest.json"), "manifest.json is damaged"),
        (
            lambda models: [path.unlink() for path in models.rglob("manifest.json")],
            "is in no manifest",
        ),
    ],
)
def test_a_damaged_models_folder_is_refused(demo, tmp_path, damage, message):
    damage(shutil.copytree(demo.results / "models", tmp_path / "models"))
    with pytest.raises(InputError, match=message):
        load_models(tmp_path / "models")


@pytest.mark.parametrize("suffix", [".pgen", ".pvar", ".psam"])
def test_a_damaged_store_is_refused(demo, tmp_path, suffix, monkeypatch):
    pgen = shutil.copytree(demo.shared / "genotypes", tmp_path / "store") / "simulated.pgen"
    zero_tail(pgen.with_suffix(suffix))
    with pytest.raises(InputError, match=f"simulated{suffix} is damaged"):
        Store([pgen])


def test_the_command_replaces_its_own_tables_and_no_others(demo, clean, tmp_path):
    command = [
        "predict",
        "--models",
        demo.results / "models/logistic",
        demo.shared / "genotypes/simulated.pgen",
    ]
    out = shutil.copytree(clean, tmp_path / "out")
    (out / "metrics.tsv").write_text("model\tsnp_set\tauc\tauc_low\tauc_high\n")
    snplearn(*command, "--out", out)
    assert not (out / "metrics.tsv").exists()
    (out / "samples.tsv").write_text(mine := "sample\tdx\na\tAD\n")
    assert "samples.tsv is not a result of snplearn" in snplearn(*command, "--out", out, fails=True)
    assert (out / "samples.tsv").read_text() == mine
