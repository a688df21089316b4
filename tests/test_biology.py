"""Enrichment, replication, the interaction table and annotation downloads."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from snplearn.annotation.gene_sets import read_gene_sets
from snplearn.annotation.genes import annotate, read_genes
from snplearn.annotation.ontology import read_ontology
from snplearn.core.errors import InputError
from snplearn.discovery.enrichment import enriched_sets, enriched_terms
from snplearn.discovery.follow_up import interactions, replicate
from snplearn.genotypes.formats.plink import read_records
from snplearn.simulate.design import Design
from support import (
    Workflow,
    draw_status,
    public_data,
    random_calls,
    simulated_config,
    spaced_variants,
    study_of,
)
from test_gwas import write_statistics


@pytest.fixture(scope="module")
def real():
    folder = public_data("annotation")
    genes, variants = (
        read_genes(folder / "genes.GRCh37.gtf.gz", "GRCh37"),
        read_records(public_data("kg_eur_chr17_22/EUR_subset.bim")),
    )
    variants = variants.join(annotate(variants, genes, genes[:0]))
    variants["frequency"] = np.random.default_rng(1).uniform(0.01, 0.99, len(variants))
    return variants, genes, read_ontology(folder / "go.obo.gz", folder / "human.gaf.gz")


def test_go_enrichment_is_calm_for_random_genes_and_finds_a_planted_term(real, rng):
    variants, _, ontology = real
    one_per_gene = variants.drop_duplicates("gene").index
    p = np.concatenate(
        [
            enriched_terms(variants, rng.choice(one_per_gene, 300, replace=False), ontology)["p"]
            for _ in range(8)
        ]
    )
    for level in (0.01, 0.05, 0.2):  # counts are discrete, so p is at most uniform
        assert level / 4 < np.mean(p < level) < 1.1 * level

    annotated = ontology.propagated(variants["gene"])
    members = annotated.loc[annotated["term"] == "GO:0008203", "gene"]  # cholesterol metabolism
    leads = np.r_[
        one_per_gene[variants["gene"][one_per_gene].isin(members)][:8], rng.choice(one_per_gene, 12)
    ]
    table = enriched_terms(variants, leads, ontology).set_index("term")
    found, size = table.loc["GO:0008203", ["found", "genes"]]
    hits, background = variants["gene"][leads].nunique(), len(one_per_gene)
    cells = [[found, hits - found], [size - found, background - size - hits + found]]
    assert table.at["GO:0008203", "p"] == pytest.approx(stats.fisher_exact(cells, "greater").pvalue)
    assert table.at["GO:0008203", "p_bh"] < 1e-6


def test_cell_type_enrichment_is_uniform_for_random_variants_and_finds_a_planted_set(real, rng):
    variants, genes, _ = real
    sets = read_gene_sets(public_data("annotation/brain_cell_types.gmt.gz"))
    p = np.concatenate(
        [
            enriched_sets(variants, rng.choice(len(variants), 3000), genes, sets, rng)["p"]
            for _ in range(25)
        ]
    )
    assert stats.kstest(p, "uniform").pvalue > 0.01
    leads = rng.choice(np.flatnonzero(variants["gene"].isin(sets["microglia"])), 20)
    assert enriched_sets(variants, leads, genes, sets, rng).iloc[0][["gene_set", "p"]].tolist() == [
        "microglia",
        1 / 10_001,
    ]


def test_gene_windows_respect_the_strand(rng):
    variants = spaced_variants(2).assign(pos=[70_000, 230_000])
    genes = pd.DataFrame(
        {"gene": ["F", "R"], "chrom": "1", "start": 100_000, "end": 200_000, "strand": ["+", "-"]}
    )
    found = enriched_sets(variants, np.array([0]), genes, {"forward": ["f"], "reverse": ["R"]}, rng)
    assert dict(found[["gene_set", "found"]].to_numpy()) == {"forward": 1, "reverse": 0}


def test_not_annotations_are_ignored_and_wrong_files_are_named(tmp_path):
    term = "\n[Term]\nid: {}\nnamespace: biological_process\n{}\n"
    obo = (
        "ontology: go\n"
        + term.format("r", "")
        + term.format("a", "is_a: r")
        + term.format("b", "is_a: r\nrelationship: part_of a")
    )
    (tmp_path / "go.obo").write_text(obo + term.format("c", "is_a: r\nrelationship: regulates b"))
    (tmp_path / "go.gaf").write_text(
        "!gaf\nx\tx\tNA\tinvolved_in\tb\nx\tx\tH\tNOT|involved_in\tb\n"
    )
    ontology = read_ontology(tmp_path / "go.obo", tmp_path / "go.gaf")
    assert dict(ontology.terms[["term", "depth"]].to_numpy()) == {"r": 0, "a": 1, "c": 1, "b": 2}
    assert ontology.gene_terms.to_numpy().tolist() == [["NA", "b"]]
    with pytest.raises(InputError, match=r"annotation\.gene_terms"):
        read_ontology(tmp_path / "go.obo", tmp_path / "go.obo")
    with pytest.raises(InputError, match=r"annotation\.ontology"):
        read_ontology(tmp_path / "go.gaf", tmp_path / "go.gaf")


def test_the_interaction_table_matches_statsmodels(rng):
    calls, age = random_calls(rng, 5, 2000), rng.normal(size=(2000, 1))
    status = draw_status(rng, age[:, 0] + 0.6 * calls[1] * calls[3])
    table = interactions(study_of(calls, status, "all", age), np.arange(5), threads=2)
    expected = sm.Logit(
        status, sm.add_constant(np.c_[age, calls[[1, 3]].T, calls[1] * calls[3]])
    ).fit(disp=False)
    assert table.iloc[0][["beta", "p"]].tolist() == pytest.approx(
        [expected.params[-1], expected.pvalues[-1]], rel=1e-3
    )
    np.testing.assert_allclose(
        table["p_bh"], sm.stats.multipletests(table["p"], method="fdr_bh")[1]
    )


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ({"beta": [0.2, -0.2, 0.2]}, ["replicated", "opposite direction"]),
        ({"hazard_ratio": [1.2, 0.8, 1.2]}, ["replicated", "opposite direction"]),
        ({"z": [3.3, -3.3, 0.8]}, ["replicated", "opposite direction"]),
        ({}, ["direction unknown"] * 2),
    ],
)
def test_replication_needs_significance_and_the_same_direction(tmp_path, effects, expected):
    variants = spaced_variants(4)
    hits = variants[["variant"]].assign(
        snp_set="all", method="any", partner=None, locus="", gene="", novel=True, odds_ratio=1.5
    )
    path = write_statistics(
        tmp_path / "g.tsv", variants[:3], p_value=[0.001, 0.001, 0.4], **effects
    )
    outcomes = replicate(hits, variants, path, "GRCh38").sort_index()["outcome"]
    assert outcomes.tolist() == [*expected, "not replicated", "untested"]


def test_annotation_is_downloaded_only_when_asked_for(tmp_path):
    config = simulated_config(
        Design(people=200, variants=300, cohorts=2), tmp_path / "served", preset="eadb"
    )
    study = Workflow(tmp_path / "work", config)
    assert "gennet needs `annotation.genes`" in study.error("check")
    refusals = ["/genes.gtf"]

    class Particular(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path in refusals or not self.headers["User-Agent"].startswith("snplearn/"):
                refusals.clear()
                return self.send_error(503)
            return super().do_GET()

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Particular, directory=tmp_path / "served")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        files = {"genes": "genes.gtf", "ontology": "absent.obo", "gene_terms": "gene_terms.gaf"}
        urls = {key: f"http://127.0.0.1:{server.server_port}/{name}" for key, name in files.items()}
        config["annotation"] = {"download": True, "urls": urls}
        assert "absent.obo could not be downloaded" in study.error("check")
        assert not list((study.folder / "annotation").glob("*ontology*"))
        urls["ontology"] = urls["ontology"].replace("absent", "ontology")
        study.run("check")
        server.shutdown()
    assert (study.folder / "annotation/genes").read_bytes() == (
        tmp_path / "served/genes.gtf"
    ).read_bytes()
