"""One cohort in every format and in both builds; and outside files in the other build."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from snplearn.annotation.effect_tables import Header
from snplearn.annotation.scoring_files import read_score
from snplearn.annotation.summary_statistics import match_statistics
from snplearn.core.errors import InputError
from snplearn.genotypes.compress import compress
from snplearn.genotypes.lifting import Chain
from snplearn.genotypes.sites import variant_names
from snplearn.genotypes.store import Store
from snplearn.predict.run import NewFiles, score_files
from snplearn.predict.settings import PredictSettings
from snplearn.samples.qc import CallFilter
from snplearn.simulate.design import Design
from snplearn.simulate.writers import write_bed, write_vcf
from support import DEFAULTS, Workflow, program, public_data, read, simulated_config, snplearn

FORMS = ["vcf.gz", "bcf", "bed", "pgen", "bgen"]


def chain_to(build):
    other = "GRCh37" if build == "GRCh38" else "GRCh38"
    return Chain.of(public_data(f"chains/{other}_to_{build}.chain.gz"), build)


@pytest.fixture
def loci():
    table = read(public_data("ad_loci/bellenguez2022.tsv")).rename(
        columns={"major_allele": "ref", "minor_allele": "alt"}
    )
    table = table.assign(pos=table["pos_grch38"], id=".", frequency=table["maf"])
    return table.assign(variant=variant_names(table))


def test_the_published_loci_lift_to_their_places(loci):
    lifted = chain_to("GRCh38").lifted(loci.assign(pos=loci["pos_grch37"]))
    assert lifted["pos"].equals(loci["pos"])
    with pytest.raises(
        InputError, match=r"lifts from GRCh37 to GRCh38\. Name a chain file that lifts to GRCh37"
    ):
        Chain.of(chain_to("GRCh38").path, "GRCh37")


def test_a_turned_stretch_turns_snps_and_loses_indels(tmp_path):
    (tmp_path / "c").write_text("chain 1 chr1 100 + 10 20 chr1 200 - 50 60 1\n10\n\n")
    sites = pd.DataFrame(
        {"chrom": "1", "pos": [11, 12, 21], "ref": ["A", "A", "A"], "alt": ["T", "AT", "C"]}
    )
    lifted = Chain.of(tmp_path / "c", "GRCh38").lifted(sites)
    assert (variant_names(lifted)[0], lifted["unlifted"].tolist()) == (
        "1:150:T:A",
        [False, True, True],
    )
    assert variant_names(lifted)[1] == "1:12:A:AT"
    (tmp_path / "c").write_text("1 2 3\n")
    with pytest.raises(InputError, match="is not a chain file"):
        Chain.of(tmp_path / "c", "GRCh38")


def test_outside_files_are_lifted_or_refused(loci, tmp_path):
    loci, chains = (
        loci[loci["ref"].str.len() == loci["alt"].str.len()].reset_index(drop=True),
        [chain_to("GRCh38")],
    )
    columns = {
        "chrom": "chr_name",
        "pos_grch37": "chr_position",
        "alt": "effect_allele",
        "ref": "other_allele",
        "odds_ratio": "effect_weight",
    }
    table = loci[list(columns)].rename(columns=columns)
    (score := tmp_path / "score.txt").write_text(
        "#genome_build=hg19\n" + table.to_csv(sep="\t", index=False)
    )
    np.testing.assert_allclose(
        read_score(Header.of(score), loci, "GRCh38", chains).by_call[1], loci["odds_ratio"]
    )
    with pytest.raises(InputError, match=r"It is in GRCh37.*annotation\.chain"):
        read_score(Header.of(score), loci, "GRCh38")
    for pos in ("pos_grch37", "pos_grch38"):
        table.set_axis(["chr", "bp", "ea", "oa", "z"], axis=1).assign(bp=loci[pos]).to_csv(
            tmp_path / "gwas", index=False
        )
        np.testing.assert_allclose(
            match_statistics(tmp_path / "gwas", loci, "GRCh38", chains)["z"], loci["odds_ratio"]
        )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Its variants are those that both builds have."""
    folder, design = (
        tmp_path_factory.mktemp("builds"),
        replace(Design(), people=400, variants=900, duplicates=0, cohorts=2),
    )
    config = simulated_config(
        design, folder, "all.bed", models=["logistic", "prs"], splits={"count": 1}, pcs=2
    )
    compress(folder / "all.bed", folder / "all.pgen", build="GRCh38")
    store = Store([folder / "all.pgen"])
    new = store.variants.assign(id=[f"rs{row + 1}" for row in store.variants.index])
    old = chain_to("GRCh37").lifted(new)
    back = chain_to("GRCh38").lifted(old)
    both = (
        ~old["unlifted"]
        & ~back["unlifted"]
        & (variant_names(back) == new["variant"])
        & (old["ref"] == new["ref"])
        & (old["chrom"] == new["chrom"])
    ).to_numpy()
    write_bed(
        folder / "clean.bed",
        store.samples.tolist(),
        [(new[both], calls := store.genotypes().calls()[both])],
    )
    run = Workflow(
        folder, config | {"genotypes": "clean.bed", "predict": {"genotypes": "clean.bed"}}
    ).run("gwas", "predict")
    return run, store.samples.to_numpy(), {"GRCh38": new[both], "GRCh37": old[both]}, calls


def rewritten(study, form, build, folder, rng, ids=False):
    """Padded, with a failed copy before every tenth variant, and with people and variants reordered."""
    _, samples, variants, calls = study
    rows, people = rng.permutation(len(calls)), rng.permutation(len(samples))
    sites, calls = variants[build].iloc[rows].copy(), calls[rows][:, people]
    sites["id"] = sites["id"] if ids else "."
    sites.loc[sites.index[::3], ["ref", "alt"]] += "GT"
    chunks = [(sites[::10], np.where(people % 2, calls[::10], -9).astype(np.int8)), (sites, calls)]
    write_vcf(vcf := folder / "new.vcf.gz", samples[people].tolist(), chunks, build)
    if form == "bcf":
        program("bcftools", "view", vcf, "-Ob", "-o", folder / "new.bcf")
    elif form == "bed":
        write_bed(folder / "new.bed", samples[people].tolist(), chunks)
    elif form != "vcf.gz":
        program("plink2", "--vcf", vcf, "--sort-vars", "--make-pgen", "--out", folder / "new")
        if form == "bgen":
            program(
                "plink2", "--pfile", folder / "new", "--export", "bgen-1.2", "--out", folder / "new"
            )
    return folder / f"new.{form}"


def assert_same_scores(run, table):
    both = table.merge(run.table("new_samples/predictions.tsv"), on=["model", "sample"])
    assert len(both) == len(table) == 800
    for name in ("score", "probability_at_prevalence"):
        np.testing.assert_allclose(both[f"{name}_x"], both[f"{name}_y"], atol=1e-5)


@pytest.mark.parametrize("build", ["GRCh37", "GRCh38"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_calls_after_qc_and_the_same_scores(
    study, form, build, tmp_path, rng
):
    run, chain, path = study[0], chain_to("GRCh38"), rewritten(study, form, build, tmp_path, rng)
    files = NewFiles([path], PredictSettings(), chains=[chain.path])
    assert_same_scores(run, score_files(files, run.results / "models", tmp_path, 1)["predictions"])
    compress(path, tmp_path / "store.pgen", build="GRCh38", chains=[chain])
    store, clean, people = (
        Store([tmp_path / "store.pgen"]),
        run.study(),
        pd.read_parquet(run.results / "work/qc/matched.parquet"),
    )
    kept = CallFilter(store, "GRCh38", DEFAULTS.qc, 1).apply(people).kept_variants("GRCh38")
    assert kept["variant"].tolist() == clean.variants["variant"].tolist()
    np.testing.assert_array_equal(
        store.genotypes(clean.participants.samples["sample"]).calls(kept["row"].to_numpy()),
        clean.genotypes.calls(),
    )


def test_a_lifted_bgen_gives_the_same_gwas(study, tmp_path, rng):
    run = study[0]
    config = run.config | {
        "genotypes": str(rewritten(study, "bgen", "GRCh37", tmp_path, rng)),
        "predict": {},
    }
    config |= {
        "annotation": {"chain": str(chain_to("GRCh38").path)},
        "import": {"bgen_ref": "last"},
    }
    found, expected = (
        each.table("association/gwas.tsv.gz")
        for each in (Workflow(tmp_path, config).run("gwas"), run)
    )
    columns = ["variant", "beta", "standard_error", "neg_log_10_p_value"]
    pd.testing.assert_frame_equal(found[columns], expected[columns], atol=1e-3)


def test_with_no_chain_rsids_serve_and_else_it_is_refused(study, tmp_path, rng):
    run, command = study[0], ["predict", "--models", study[0].results / "models", "--out", tmp_path]
    assert "from GRCh37 to GRCh38 by rsID" in snplearn(
        *command, rewritten(study, "bed", "GRCh37", tmp_path, rng, ids=True)
    )
    assert_same_scores(run, read(tmp_path / "predictions.tsv"))
    assert "Name a chain file from GRCh37" in snplearn(
        *command, rewritten(study, "bed", "GRCh37", tmp_path, rng), fails=True
    )
    snplearn(*command, tmp_path / "new.bed", "--chain", chain_to("GRCh38").path)
    assert_same_scores(run, read(tmp_path / "predictions.tsv"))
