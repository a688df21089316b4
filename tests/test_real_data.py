"""Public data with known answers, through the workflow."""

import re

import numpy as np
import pandas as pd
import pytest

from support import Workflow, mouse_traits, program, public_data, read


def mouse_config(colour, **settings):
    data = public_data("mouse_hs_coat")
    phenotypes = {"file": str(data / "phenotypes.tsv"), "status": colour, "case": 2, "control": 1}
    config = {"genotypes": str(data / "mouse.bed"), "build": "other", "phenotypes": phenotypes}
    return config | {"splits": {"max_kinship": 0.25, "count": 2}} | settings


def position(variants):
    parts = variants.str.split(":")
    return parts.str[0], parts.str[1].astype(int)


def assert_near(workflow, variants, peak_id):
    """Within 3 cM of the peak. Mouse positions are the genetic map times a million."""
    listed = workflow.table("qc/variants.tsv.gz")
    peak_chrom, peak = position(listed.loc[listed["id"] == peak_id, "variant"])
    chrom, pos = position(variants)
    assert len(variants)
    assert (chrom == peak_chrom.item()).all()
    assert (abs(pos - peak.item()) < 3e6).all()


def test_every_kind_of_method_finds_the_albino_locus(tmp_path):
    config, peak = mouse_config("albino", models=["mlp"], scores=["netsnp", "swat"]), "rs6180537"
    config |= {"splits": {"max_kinship": 0.25, "count": 1}, "swat": {"fewest_kept": 2}}
    config["snp_sets"] = {"some": {"include": [f"{chrom}:1-200000000" for chrom in (5, 7, "X")]}}
    tables = ["metrics", "hits", "scores/netsnp", "scores/swat", "association/fisher_top"]
    mice = Workflow(tmp_path, config).run(*(f"results/{name}.tsv" for name in tables))
    assert_near(mice, mice.table("association/fisher_top.tsv").query("rank == 1")["variant"], peak)
    scores = mice.table("scores/netsnp.tsv")
    assert_near(mice, scores.loc[[scores["dif"].abs().idxmax(), 0], "variant"], peak)
    assert_near(mice, mice.table("scores/swat.tsv")["variant"].head(1), peak)
    assert_near(mice, mice.table("hits.tsv")["variant"], peak)
    assert mice.table("metrics.tsv")["auc"].min() >= 0.98


# GEMMA 0.98.5's z for HDL at every 340th variant, with sex and a kinship from the other autosomes.
GEMMA_IDS = """rs3683945 rs6356603 rs3674280 CEL-10_46671493 rs13480957 rs6161356 rs13481443 gnf13.006.513
rs13482017 rs13482280 mCV23156669 rs4173581 rs3725494 rs13483163 rs3671707 rs6360080
rs13476670 rs6152944 rs6212539 rs13477400 rs13477692 rs3689378 rs13478205 rs3721911
rs13478822 rs13479083 rs13479402 rs3697360 rs6310608 UT_9_86.629631"""
GEMMA_Z = """0.54 1.08 -1.53 -0.03 -0.16 -1.91 -1.89 1.46 -1.16 1.68 -0.79 -1.81 2.30 -2.43 0.47 1.45
-3.02 -1.43 -4.48 0.69 0.78 2.76 1.56 1.08 2.44 2.28 2.21 -1.42 0.81 -1.80"""


def test_hdl_and_both_colours_run_in_one_study_whose_report_says_how_related_the_mice_are(tmp_path):
    config = mouse_traits(
        splits={"count": 1}, models=["prs"], scores=[], screen={"pair_budget": 10**6}
    )
    targets = ["hdl/hits.tsv", "albino/hits.tsv", "black/report.html"]
    mice = Workflow(tmp_path, config).run(*(f"results/by_trait/{name}" for name in targets))
    hdl, albino, black = map(mice.of_trait, config["traits"])
    gwas = hdl.table("association/gwas.tsv.gz").set_index("id")
    lead = hdl.table("hits.tsv").iloc[0]
    assert (lead["id"], lead["beta"]) == ("rs13476237", pytest.approx(0.178, abs=0.015))
    assert (gwas["beta"] / gwas["standard_error"]).corr(
        pd.Series(GEMMA_Z.split(), GEMMA_IDS.split()).astype(float)
    ) > 0.97
    assert_near(mice, albino.table("hits.tsv")["variant"], "rs6180537")

    assert (black.table("splits.tsv")["role"] != "unused").all()
    metrics = black.table("metrics.tsv").iloc[0]
    assert metrics["auc_adjusted"] > max(0.85, metrics["auc_adjusted_low"])
    hits = black.table("hits.tsv").query("method == 'any'")["variant"]
    assert_near(mice, hits.head(1), "rs6164040")
    assert [chrom for chrom in position(hits)[0] if chrom in "24"] == ["4", "2"]
    assert re.search(
        r"full kinship matrix of the other chromosomes, in (1,6\d\d) of the \1", black.report()
    )
    for text in (mice.said, black.report().partition("What was checked")[0]):
        assert re.search(r"nearest relatives across a split have a kinship of 0\.[23]", text)
    mice.config["splits"] = {"max_kinship": 0.0884}
    assert re.match(r"traits\.\w+: .*smallest splits.max_kinship that works", mice.error("split"))


def test_snpstats_exercise(tmp_path):
    data = public_data("snpstats_exercise")
    phenotypes = {"file": str(data / "phenotypes.tsv"), "status": "status", "case": 2, "control": 1}
    config = {"genotypes": str(data / "exercise.bed"), "build": "other", "phenotypes": phenotypes}
    phenotypes["covariates"] = ["stratum"]
    study = Workflow(tmp_path, config | {"pcs": 0, "splits": {"max_kinship": None}}).run("gwas")
    found = study.table("association/gwas.tsv.gz").merge(
        read(public_data("pgs_format/exercise.gwas_ssf.tsv.gz")), on="rsid"
    )
    lead = found.loc[found["neg_log_10_p_value"].idxmax()]
    assert (lead["rsid"], lead["p_value_x"]) == ("rs870041", pytest.approx(2.676e-8, rel=0.01))
    promising = found[(found["p_value_y"] < 0.01) & (found["test"] != "firth")]
    np.testing.assert_allclose(
        promising["neg_log_10_p_value"], -np.log10(promising["p_value_y"]), rtol=0.02
    )
    np.testing.assert_allclose(promising["beta_x"], promising["beta_y"], rtol=0.02)

    config |= {"models": ["logistic"], "scores": [], "screen": {"pair_budget": 10**6}}
    study = Workflow(tmp_path, config).run("rank", "discover")
    assert study.table("hits.tsv")["id"][0] == "rs870041"
    assert study.table("association/gwas.tsv.gz")["n"].max() >= 990
    top = study.table("association/fisher_top.tsv")
    ranks = top.loc[top["id"] == "rs870041", "rank"]
    assert len(ranks) == 4
    assert ranks.median() <= 10


def made_up_status(folder, samples):
    table = pd.DataFrame({"IID": samples, "made_up": np.arange(len(samples)) % 2})
    table.to_csv(folder / "people.csv", index=False)
    return {"file": "people.csv", "status": "made_up", "case": 1, "control": 0}


def test_apoe_counts_in_1000_genomes(tmp_path):
    data = public_data("kg_apoe")
    phenotypes = made_up_status(tmp_path, read(data / "populations.tsv")["IID"])
    config = {"genotypes": str(data / "apoe.vcf.gz"), "build": "GRCh37", "phenotypes": phenotypes}
    counts = Workflow(tmp_path, config).run("qc").table("qc/samples.tsv")["apoe"].value_counts()
    expected = {"e3/e3": 1525, "e3/e4": 547, "e2/e3": 282, "e4/e4": 70, "e2/e4": 65}
    assert counts.to_dict() == expected | {"e2/e2": 14, "e1/e4": 1}


def test_principal_components_agree_with_plink2(tmp_path):
    data = public_data("kg_structure")
    program("plink2", "--bfile", data / "kg", "--pca", 2, "--out", tmp_path / "plink")
    expected = read(tmp_path / "plink.eigenvec")
    phenotypes = made_up_status(tmp_path, expected["IID"])
    config = {"genotypes": str(data / "kg.bed"), "build": "GRCh37", "phenotypes": phenotypes}
    found = Workflow(tmp_path, config).run("qc").table("qc/pcs.tsv")
    both = found.merge(expected, left_on="sample", right_on="IID")
    assert len(both) == 1092
    for pc in ("PC1", "PC2"):
        assert abs(both[f"{pc}_x"].corr(both[f"{pc}_y"])) > 0.99
