"""Sequencing and imputed studies: sex, dosages, lab-typed APOE, and a store used twice."""

import shutil

import numpy as np
import pandas as pd
import pytest

from snplearn.core.errors import InputError
from snplearn.genotypes import apoe
from snplearn.genotypes.store import Store
from snplearn.samples.qc import CallFilter
from snplearn.samples.sex import mismatched, x_inbreeding
from snplearn.simulate.design import Design
from snplearn.simulate.writers import write_bed
from snplearn.traits.covariates import with_sex
from support import (
    DEFAULTS,
    Workflow,
    changed,
    program,
    public_data,
    random_calls,
    read,
    simulated_config,
    spaced_variants,
)
from test_import import imported
from test_qc import PEOPLE, people_table, run_qc


def x_calls(rng, is_male):
    calls = random_calls(rng, 200, len(is_male), (0.4, 0.5))
    calls[:, is_male] = 2 * (rng.random((200, is_male.sum())) < 0.45)
    return calls, spaced_variants(200, 500_000).assign(chrom="X")


def test_the_sex_check_drops_only_the_mismatched(tmp_path, rng):
    is_male = np.arange(PEOPLE) >= PEOPLE // 2
    is_male[[3, 400]] = True, False
    calls, variants = x_calls(rng, is_male)
    assert run_qc(tmp_path, calls, variants).samples["reason"].dropna().to_dict() == {
        3: "sex mismatch",
        400: "sex mismatch",
    }
    assert run_qc(tmp_path, calls, variants, sex_check=False).samples["reason"].isna().all()
    with pytest.raises(InputError, match="coded the other way round"):
        run_qc(tmp_path, *x_calls(rng, ~is_male))


def test_an_x_that_says_nothing_of_sex_drops_no_one(tmp_path, rng, caplog):
    assert run_qc(tmp_path, *x_calls(rng, np.zeros(PEOPLE, bool))).samples["reason"].isna().all()
    assert "too many for the check to be trusted" in caplog.text


def test_the_tail_of_inbred_females_is_no_mismatch():
    sex = pd.Series(["female"] * 100 + ["male"] * 100)
    inbreeding = pd.Series(np.r_[np.linspace(-0.5, 1, 100), 0, np.ones(99)])
    assert np.flatnonzero(mismatched(sex, inbreeding)).tolist() == [100]


def test_x_inbreeding_matches_plink_and_finds_the_haploid_men(tmp_path):
    store = imported(public_data("vcf_callers/kg_chrX.vcf.gz"), tmp_path)
    variants = store.variants.assign(frequency=np.nanmean(store.genotypes().dosages(), axis=1) / 2)
    found = pd.Series(x_inbreeding(store.genotypes(), variants, "GRCh37"))
    write_bed(tmp_path / "x.bed", store.samples.tolist(), [(variants, store.genotypes().calls())])
    program(
        "plink1.9",
        "--bfile",
        tmp_path / "x",
        "--from-bp",
        2699521,
        "--to-bp",
        154931043,
        "--chr",
        "X",
        "--maf",
        0.05,
        "--check-sex",
        "--out",
        tmp_path / "x",
    )
    expected = pd.read_csv(tmp_path / "x.sexcheck", sep=r"\s+")["F"]
    np.testing.assert_allclose(found, expected, atol=0.06)
    sex = (expected > 0.95).map({True: "male", False: "female"})
    assert sex.nunique() == 2
    assert not mismatched(sex, found).any()


def test_sex_is_adjusted_for_whenever_x_is_studied():
    people = pd.DataFrame(
        {"sex": pd.array(["male", None, None], "str"), "x_inbreeding": [1, 0, np.nan]}
    )
    none = pd.DataFrame(index=list("abc"))
    assert with_sex(none, people, pd.DataFrame({"chrom": ["X"]}))["sex"].fillna("").tolist() == [
        "male",
        "female",
        "",
    ]
    assert with_sex(none, people, pd.DataFrame({"chrom": ["1"]})).empty


@pytest.mark.parametrize(("min_r2", "kept"), [(0.3, 1791), (0.8, 1316)])
def test_the_imputation_filter_keeps_what_bcftools_keeps(tmp_path, min_r2, kept):
    store = imported(public_data("vcf_callers/minimac4.dose.vcf.gz"), tmp_path)
    people = people_table(94).assign(sample=store.samples)
    qc = CallFilter(store, "GRCh37", changed(DEFAULTS.qc, min_r2=min_r2), 1).apply(people)
    assert qc.variants["reason"].fillna("kept").value_counts().to_dict() == {
        "kept": kept,
        "low imputation r2": 1813 - kept,
    }


def test_preferred_dosages_are_those_that_bcftools_reads(tmp_path):
    path = public_data("vcf_callers/minimac4.dose.vcf.gz")
    expected = np.loadtxt(program("bcftools", "query", "-f", "[%DS ]\n", path).splitlines())
    np.testing.assert_allclose(
        imported(path, tmp_path, prefer_dosages=True).genotypes().dosages(), expected, atol=1e-4
    )


def test_apoe_is_read_as_labs_write_it():
    cells = pd.Series(
        [
            "e3/e4",
            "E4E3",
            "34",
            "4/3",
            "\u03b53/\u03b54",
            "APOE 3,4",
            "2/2",
            "3",
            "04-Mar",
            "e5/e3",
            None,
        ],
        dtype="str",
    )
    assert apoe.parse_genotypes(cells).fillna("").tolist() == [*["e3/e4"] * 6, "e2/e2", *[""] * 4]


@pytest.mark.parametrize("called", [True, False])
def test_lab_typed_apoe_fills_the_variants_of_a_store_used_in_place(tmp_path, called):
    design = Design(people=300, variants=200, cohorts=1, duplicates=0, missing_rate=0)
    config = simulated_config(design, tmp_path, phenotypes={"apoe": "lab"})
    if not called:
        bim = tmp_path / "genotypes.bim"
        bim.write_text(bim.read_text().replace("\t44908", "\t44907"))
    first = Workflow(tmp_path / "first", {"genotypes": config["genotypes"]}).run("compress")
    truth, people = read(tmp_path / "truth_people.tsv"), read(tmp_path / "phenotypes.tsv")
    names = pd.Series(apoe.name_genotypes(truth[["e4", "e2"]].to_numpy().T))
    wrong = names.index[names == "e3/e3"][:3]
    names[wrong] = "e4/e4"
    people.assign(lab=names.str.upper()).to_csv(tmp_path / "phenotypes.tsv", sep="\t", index=False)
    second = Workflow(
        tmp_path, config | {"genotypes": str(first.results / "genotypes/*.pgen")}
    ).run("gwas")
    assert not (second.results / "genotypes").exists()
    assert second.table("qc/samples.tsv")["apoe"].tolist() == names.tolist()
    assert second.table("qc/apoe.tsv").query("disagree").index.tolist() == (
        wrong.tolist() if called else []
    )
    e4 = second.table("association/gwas.tsv.gz").query("base_pair_location == 44908684")
    assert (e4["alt_count_cases"] + e4["alt_count_controls"]).tolist() == [truth["e4"].sum() + 6]


def test_a_store_keeps_its_build_and_refuses_a_later_format(tmp_path):
    config = simulated_config(Design(people=120, variants=200), tmp_path, "genotypes.vcf.gz")
    pgen = imported(config["genotypes"], tmp_path).paths[0]
    assert "Set `build: GRCh38`" in Workflow(
        tmp_path, config | {"genotypes": str(pgen), "build": "GRCh37"}
    ).error("check")
    later = shutil.copytree(pgen.parent, tmp_path / "later") / "store.pvar"
    later.write_text(later.read_text().replace("Store=1", "Store=2"))
    with pytest.raises(InputError, match="Upgrade snplearn"):
        Store([later.with_suffix(".pgen")])
