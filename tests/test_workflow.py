"""The demo, and what a user sees when something is wrong."""

import gzip
import re

import pytest
from sklearn.metrics import roc_auc_score

from snplearn.simulate.design import Design
from support import Workflow, read, simulated_config

E4 = "19:44908684:T:C"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Workflow(tmp_path_factory.mktemp("a folder with spaces")).run()


def test_the_demo_finds_apoe_and_predicts(demo):
    assert set(demo.table("association/fisher_top.tsv").query("rank == 1")["variant"]) == {E4}
    metrics = demo.table("metrics.tsv").groupby(["snp_set", "model"])["auc_adjusted"].mean()
    assert (metrics["all"] > 0.6).all()
    assert (metrics["all"] > metrics["no_apoe"]).all()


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
    for path in [demo.results / "report.html", *demo.results.glob("models/*/*/*.safetensors")]:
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


def test_markup_in_users_text_stays_text(study):
    path = study.folder / "phenotypes.tsv"
    text = path.read_text().replace("simulated_1", "<b>$x^$").replace("\tAD\t", "\t<i>MCI\t", 3)
    path.write_text(text)
    study.config |= {"title": "<script>x</script>", "models": ["logistic"], "splits": {"count": 1}}
    report = (study.run().results / "report.html").read_text()
    assert "status &lt;i&gt;MCI is neither" in report
    assert not re.search("<script>x|<i>|<b>", report)
    assert "too few to tell duplicates" in report
