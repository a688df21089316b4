"""The demo, and what a user sees when something is wrong."""

import gzip
import hashlib
import re
import shutil
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import roc_auc_score

from snplearn.core.destinations import is_written_by_a_command
from snplearn.genotypes.store import Store
from snplearn.methods.registry import MODELS
from snplearn.simulate.design import Design
from support import ROOT, Workflow, read, simulated_config, snplearn

E4 = "19:44908684:T:C"


def test_the_demo_finds_apoe_and_predicts(demo):
    assert set(demo.table("association/fisher_top.tsv").query("rank == 1")["variant"]) == {E4}
    metrics = demo.table("metrics.tsv").groupby(["snp_set", "model"])["auc_adjusted"].mean()
    assert set(metrics["all"].index) == set(MODELS)
    assert (metrics["all"] > 0.6).all()
    assert (metrics["all"] > metrics["no_apoe"]).all()


def test_the_demo_confirms_apoe_and_nothing_false(demo):
    hits, truth = demo.table("hits.tsv"), read(demo.folder / "simulated/truth_variants.tsv")
    apoe = hits[hits["locus"] == "APOE"]
    assert set(apoe["snp_set"]) == {"all"}
    assert {"any", "fisher", "netsnp", "swat"} <= set(apoe["method"])
    lead = apoe[apoe["method"] == "any"].iloc[0]
    assert (lead["variant"], lead["gene"], lead["id"]) == (E4, "APOE", "rs429358")
    assert lead["odds_ratio_low"] < 3.2 < lead["odds_ratio_high"]
    assert (lead["evidence"], lead["genome_wide"], lead["p_held_out"] < 1e-3) == (
        "additive",
        True,
        True,
    )
    sets = demo.table("association/credible_sets.tsv").query("locus == 'APOE' and pip > 0.9")
    assert (lead["signals"], sets["variant"].tolist()) == (2, [E4, "19:44908822:C:T"])
    causal = truth[truth["role"] != "batch"]
    for chrom, pos, *_ in hits["variant"].str.split(":"):
        assert (abs(causal.loc[causal["chrom"] == chrom, "pos"] - int(pos)) < 1000).any()


def test_the_demo_recovers_apoe_effects(demo):
    dif = demo.table("scores/netsnp.tsv").query("snp_set == 'all'").set_index("variant")["dif"]
    assert dif[E4] > 0 > dif["19:44908822:C:T"]
    means = (
        demo.table("scores/netsnp_apoe.tsv")
        .query("n > 50")
        .pivot(index="genotype", columns="kind", values="mean")
    )
    assert means.dropna().corr("spearman").min().min() > 0.89
    onset = demo.table("traits/slopes.tsv").query("trait == 'onset_age'").set_index("predictor")
    assert onset.at["e4", "slope"] == pytest.approx(-8.4, abs=1)
    assert onset.at["e2", "slope"] == pytest.approx(3.8, abs=1.5)


def test_the_demos_studies_tell_signal_from_noise(demo):
    top = demo.table("studies/qq.tsv").query("rank == 1").set_index("arm")
    assert top.at["all chromosomes", "observed"] > 2 * top.at["all chromosomes", "shuffled_high"]
    assert top.at["without chromosome 19", "observed"] < top.at["all chromosomes", "observed"]

    curve = demo.table("studies/learning_curve.tsv")
    assert curve["auc_adjusted"].iloc[-1] > curve["auc_adjusted"].iloc[0]
    diseases = demo.table("studies/simulated_diseases.tsv")
    assert diseases["risk_dif"].mean() > 0 > diseases["protective_dif"].mean()
    assert diseases["inflation"].median() == pytest.approx(1, abs=0.15)
    assert diseases["onset_p_without_chromosome"].median() > 0.1


def test_swat_peaks_at_apoe_and_its_studies_see_it(demo):
    scores = demo.table("scores/swat.tsv").query("snp_set == 'all'")
    assert E4 in scores["variant"][:5].tolist()
    windows = demo.table("studies/window_study.tsv")
    assert windows["network"].nunique() == 4
    assert (windows["gain"] > 0.01).all()
    sweep = demo.table("studies/top_sweep.tsv").groupby("model")["auc_adjusted"].max()
    assert set(sweep.index[sweep > 0.57]) == {"cnn", "xgboost", "forest", "e4 count"}
    region = demo.table("association/regions.tsv.gz").query("lead == @E4").set_index("variant")
    calls = Store([demo.shared / "genotypes/simulated.pgen"]).region("19", 44908684, 44908822)
    assert region["r2"].tolist() == pytest.approx([1, calls.T.corr().iloc[0, 1] ** 2], abs=0.004)


def test_the_report_works_offline_in_a_browser(demo, browser_page):
    browser_page.goto(address := (demo.results / "report.html").as_uri())
    assert "Confirmed loci: APOE" in browser_page.inner_text(".answer")
    assert re.search(r"snplearn \d.* seed 1\.", browser_page.inner_text("body"))
    assert browser_page.evaluate("[...document.images].every(image => image.naturalWidth)")
    for link in browser_page.locator("figcaption a").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    ):
        assert (demo.results / link).is_file()
    table = browser_page.locator(".searchable", has_text="Every finding")
    table.get_by_role("searchbox").fill("no such locus")
    assert table.locator("tbody tr:visible").count() == 0
    table.get_by_role("searchbox").fill("rs429358")
    assert table.locator("tbody tr:visible").count() == 1
    table.get_by_role("link", name="APOE").click()
    assert "Signal 2 has 1 variant" in browser_page.inner_text("figure:target")
    metrics = browser_page.locator(".searchable", has_text="Raw AUC").first
    metrics.get_by_role("button", name="Adjusted AUC").click()
    values = list(map(float, metrics.locator("td:nth-child(3)").all_inner_texts()))
    assert values == sorted(values)
    assert browser_page.errors == []
    assert [url for url in browser_page.requests_made if not url.startswith("data:")] == [address]


def test_the_first_page_compares_the_traits_and_leads_to_each(demo, browser_page):
    browser_page.goto((demo.shared / "report.html").as_uri())
    assert "Shared between traits: APOE (ad, tau and onset)" in browser_page.inner_text(".answer")
    for name, figure in (("tau", "predicted_observed"), ("onset", "survival_by_apoe")):
        browser_page.get_by_role("link", name=name, exact=True).click()
        assert "better than chance" in browser_page.inner_text(".answer")
        assert browser_page.locator(f"#{figure} img").count() == 1
        assert not re.search(
            "AUC|odds ratio|logistic (mixed|score)", browser_page.inner_text("body")
        )
        for link in browser_page.locator("figcaption a").evaluate_all(
            "all => all.map(a => a.getAttribute('href'))"
        ):
            assert (demo.of_trait(name).results / link).is_file()
        browser_page.get_by_role("link", name="All traits").click()
    assert browser_page.errors == []
    traits = demo.table("traits.tsv").set_index("trait")
    assert traits["measure"].tolist() == ["auc_adjusted", "r2_adjusted", "c_index_adjusted"]
    assert traits.at["onset", "loci"] > traits.at["ad", "loci"]
    at_apoe = demo.table("shared_loci.tsv").query("locus == 'APOE'").set_index("trait")
    tau = demo.of_trait("tau").table("qc/samples.tsv").query("kept").dropna(subset="e4")
    assert at_apoe.at["tau", "beta"] == pytest.approx(
        np.polyfit(tau["e4"], tau["value"], 1)[0], rel=0.15
    )


@pytest.mark.parametrize(("name", "columns"), [("tau", []), ("onset", ["hazard_ratio"])])
def test_saved_models_of_other_kinds_score_people_as_the_study_did(demo, name, columns, tmp_path):
    own = demo.of_trait(name)
    snplearn(
        "predict",
        demo.shared / "genotypes/simulated.pgen",
        "--models",
        own.results / "models",
        "--out",
        tmp_path,
    )
    both = own.table("predictions.tsv.gz").merge(
        read(tmp_path / "predictions_by_split.tsv.gz"), on=["model", "snp_set", "split", "sample"]
    )
    np.testing.assert_allclose(both["score_x"], both["score_y"], rtol=1e-5, atol=1e-5)
    scored = read(tmp_path / "predictions.tsv")
    assert list(scored)[3:] == [
        "score",
        *columns,
        "percentile",
        "score_calibrated",
        "outside_ancestry",
        "reason",
    ]
    assert scored["percentile"].median() == pytest.approx(50, abs=6)
    assert is_written_by_a_command(tmp_path / "predictions_by_split.tsv.gz")


def test_the_demo_gives_each_output_that_the_table_of_papers_names(demo):
    lines = (ROOT / "docs/papers.md").read_text().splitlines()
    rows = [
        line.split("|")
        for line in lines
        if line.startswith("|") and not re.search("family_risk|replication", line)
    ]
    tables, figures = (
        {name for row in rows for name in re.findall("`(.*?)`", row[n])} for n in (3, 4)
    )
    assert len(figures) > 30
    paths = [*tables, *(f"figures/{name}.pdf" for name in figures)]
    assert [
        path
        for path in paths
        if not (demo.results / path).exists() and not (demo.shared / path).exists()
    ] == []


def test_the_gwas_has_its_metadata(demo):
    table = demo.results / "association/gwas.tsv.gz"
    metadata = yaml.safe_load(table.with_name("gwas.tsv.gz-meta.yaml").read_text())
    assert metadata["data_file_md5sum"] == hashlib.md5(table.read_bytes()).hexdigest()
    kept = demo.table("qc/samples.tsv").query("kept")
    assert metadata["samples"][0]["case_count"] == kept["status"].sum()
    assert demo.table("association/gwas.tsv.gz")["n"].max() == len(kept) > kept["unrelated"].sum()


def test_snakemakes_own_report_holds_the_figures(demo, tmp_path):
    demo.run("--report", tmp_path / "report.zip")
    assert {"roc.png", "hits.tsv"} <= {
        name.rpartition("/")[2] for name in ZipFile(tmp_path / "report.zip").namelist()
    }


def test_metrics_follow_from_the_predictions_of_test_people(demo):
    predictions, splits = demo.table("predictions.tsv.gz"), demo.table("splits.tsv")
    assert set(predictions.merge(splits, on=["split", "sample"])["role"]) == {"test"}
    metrics = demo.table("metrics.tsv").set_index(["model", "snp_set", "split"])
    for key, test in predictions.groupby(["model", "snp_set", "split"]):
        assert metrics.at[key, "auc"] == pytest.approx(roc_auc_score(test["status"], test["score"]))
    assert set(demo.table("metrics_by_group.tsv")["grouping"]) == {"cohort", "sex", "e4"}


def test_planted_duplicates_and_siblings_are_handled(demo):
    truth = read(demo.folder / "simulated/truth_people.tsv")
    kept = demo.table("qc/samples.tsv").set_index("sample")["kept"]
    copies = truth.dropna(subset="duplicate_of")
    assert (kept[copies["sample"]].to_numpy() != kept[copies["duplicate_of"]].to_numpy()).all()
    assert (~kept).sum() == len(copies) > 0
    tested = (
        demo.table("splits.tsv").pivot(index="sample", columns="split", values="role") == "test"
    )
    siblings = truth.dropna(subset="sibling_of")
    assert (
        tested.loc[siblings["sample"]].to_numpy() == tested.loc[siblings["sibling_of"]].to_numpy()
    ).all()


def test_the_report_and_models_name_no_person(demo):
    report = (demo.results / "report.html").read_text()
    assert "better than chance" in report
    assert not re.search(r'(src|href)="https?:', report)
    for path in [*demo.shared.rglob("report.html"), *demo.shared.rglob("*.safetensors")]:
        assert not re.search(rb"sim\d{6}", path.read_bytes())


@pytest.fixture
def study(tmp_path):
    design = Design(people=200, variants=300, cohorts=2)
    return Workflow(tmp_path, simulated_config(design, tmp_path, "genotypes.vcf.gz"))


def test_check_needs_no_import_and_names_mistakes(study):
    assert "200 samples" in (study.run("check").results / "check.txt").read_text()
    assert not (study.results / "genotypes").exists()
    study.config["phenotypes"]["case"] = "Alzheimer"
    assert "The values there are" in study.error()
    assert not (study.results / "genotypes").exists()
    study.config |= {"build": "GRCh37"}
    assert "Set `build: GRCh38`" in study.error("check")
    study.config["genotypes"] = "chr*.vcf.gz"
    assert "no file matches 'chr*.vcf.gz'" in study.error("check")


def test_a_config_inherits_nothing_from_the_demo(study):
    assert "`genotypes`" in Workflow(study.folder, {}).error("compress")
    del study.config["phenotypes"]
    assert "`phenotypes`" in study.error("qc")
    assert (study.run("compress").results / "genotypes/genotypes.pgen").exists()


def test_a_malformed_file_stops_the_workflow_and_leaves_nothing(study):
    text = gzip.decompress((study.folder / "genotypes.vcf.gz").read_bytes())
    (study.folder / "cut.vcf").write_bytes(text[:-203] + b"\n")
    study.config["genotypes"] = "cut.vcf"
    assert "cut.vcf, line 327," in study.error("compress")
    assert not list(study.results.glob("genotypes/*"))
    assert "cut.vcf, line 327," in (study.folder / "logs/compress/cut.log").read_text()


def test_the_preset_says_what_to_supply_and_markup_stays_text(study, browser_page):
    path = study.folder / "phenotypes.tsv"
    text = path.read_text().replace("simulated_1", "<b>$x^$").replace("\tAD\t", "\t<i>MCI\t", 6)
    text = text.replace("\tAD\t", "\ttwin of sim000012\t", 1).replace(
        "simulated_2", "Smith home", 1
    )
    path.write_text(text.replace("\tsex\t", "\t<img src=x>\t"))
    study.config["phenotypes"]["covariates"] = ["<img src=x>"]
    study.config |= {"title": "<script>x</script>", "preset": "netsnp", "splits": {"count": 1}}
    study.config |= {"models": ["logistic"], "scores": [], "studies": ["qq"]}
    report = (study.run().results / "report.html").read_text()
    assert "status &lt;i&gt;MCI is neither" in report
    assert not re.search("<script>x|<i>|<b>|sim000012|Smith home|Stated sex|for APOE and", report)
    browser_page.goto((study.results / "report.html").as_uri())
    for needed in (
        "no_known_loci needs annotation.genes",
        "phenotypes.onset_age",
        "adjusted for cohort and <img src=x>.",
    ):
        assert needed in browser_page.inner_text("body")
    assert browser_page.errors == []
    assert set(study.table("metrics.tsv")["snp_set"]) == {
        "all",
        "no_apoe",
        "ranks_51_100",
        "apoe_only",
    }
    assert "too few to tell duplicates" in report


def test_cutting_work_into_more_jobs_changes_no_table(tmp_path):
    design = Design(people=300, variants=4500, cohorts=1, rare_share=0)
    settings = {
        "models": ["logistic"],
        "scores": [],
        "splits": {"count": 2},
        "screen": {"pair_budget": 100_000},
        "qc": {"call_rate": 0.9966},  # which drops some people, so that QC counts twice
    }
    config = simulated_config(design, tmp_path, **settings)
    whole = Workflow(tmp_path, config).run("rank", "gwas", "evaluate", "discover")
    names = [
        "association/gwas.tsv.gz",
        "association/fisher_top.tsv",
        "metrics.tsv",
        "discovery/nominees.tsv.gz",
        "qc/samples.tsv",
        "qc/variants.tsv.gz",
        "qc/kinship.tsv",
    ]
    expected = list(map(whole.table, names))
    cut = Workflow(tmp_path, config | {"jobs": {"minutes": 0.001, "most": 2}}).run(
        "rank", "gwas", "evaluate", "discover"
    )
    for share in ("rankings/gwas/_every/2of2", "qc/counts/2/2of2/missed.npy", "qc/pairs/2of2.npy"):
        assert (cut.results / "work" / share).exists()
    for name, table in zip(names, expected, strict=True):
        pd.testing.assert_frame_equal(cut.table(name), table)

    cut.config["association"] = {"mixed_model": False}
    unrelated = cut.table("qc/samples.tsv")["unrelated"].sum()
    assert cut.run("gwas").table(names[0])["n"].max() == unrelated < expected[0]["n"].max()
    assert f"use only {unrelated} of" in cut.said
    assert not (cut.results / "association/heritability.tsv").exists()


def test_dosages_clumping_replication_and_held_out_cohorts_run_together(tmp_path):
    design = Design(people=1200, variants=300, cohorts=3, e4_odds_ratio=6, missing_rate=0)
    config = simulated_config(
        design, tmp_path, "genotypes.vcf.gz", models=["logistic", "prs"], scores=[]
    )
    text = gzip.decompress((tmp_path / "genotypes.vcf.gz").read_bytes()).replace(
        b"\tGT\t", b"\tDS\t"
    )
    for call, dosage in {b"0/0": b"0", b"0/1": b"0.8", b"1/1": b"1.9"}.items():
        text = text.replace(call, dosage)
    (tmp_path / "dosages.vcf").write_bytes(text)
    study = Workflow(tmp_path, config | {"genotypes": "dosages.vcf", "splits": {"by": "cohort"}})
    shutil.copy(study.run("gwas").results / "association/gwas.tsv.gz", tmp_path / "outside.tsv.gz")
    study.config |= {"clump": {"enabled": True, "r2": 0.5, "p_values": "outside.tsv.gz"}}
    study.config |= {"annotation": {"replication": "phenotypes.tsv"}}
    assert "phenotypes.tsv is not a table of summary statistics" in study.error("check")
    study.config["annotation"]["replication"] = "outside.tsv.gz"
    assert (
        study.run("evaluate", "discover")
        .table("biology/replication.tsv")
        .set_index("variant")
        .at[E4, "outcome"]
        == "replicated"
    )
    assert (study.table("qc/variants.tsv.gz")["reason"] == "in LD with a kept variant").sum() > 50
    assert study.table("metrics_by_group.tsv").query("grouping == 'cohort'").groupby("split")[
        "group"
    ].nunique().tolist() == [1, 1, 1]


def test_with_cuda_each_job_that_trains_on_it_asks_for_a_gpu(tmp_path):
    config = simulated_config(
        Design(people=300, variants=200),
        tmp_path,
        device="cuda",
        scores=["netsnp", "swat"],
        studies=["qq", "window_study"],
    )
    said = Workflow(tmp_path, config).attempt("--dry-run").stdout
    jobs = re.findall(r"log: logs/(\w+/\w+).*\n(?: .*\n)*? +resources:.*gpu=1", said)
    assert set(jobs) == {
        "fit/mlp",
        "fit/xgboost",
        "explain/netsnp",
        "scan/swat",
        "studies/window_study",
    }
