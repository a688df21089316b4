import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snplearn.annotation.gene_sets import read_gene_sets
from snplearn.annotation.genes import annotate, nearest_genes, read_genes, read_known_genes
from snplearn.core.errors import InputError
from support import public_data, read


@given(
    st.lists(st.tuples(st.integers(0, 200), st.integers(0, 60)), min_size=1),
    st.lists(st.integers(0, 300), min_size=1),
)
def test_nearest_genes_match_brute_force(spans, positions):
    start, length = np.array(spans).T
    genes = pd.DataFrame({"chrom": "1", "start": start, "end": start + length})
    found, distance = nearest_genes(pd.DataFrame({"chrom": "1", "pos": positions}), genes)
    gaps = np.maximum(start - np.c_[positions], np.c_[positions] - start - length).clip(0)
    np.testing.assert_array_equal(distance, gaps.min(axis=1))
    np.testing.assert_array_equal(distance, gaps[np.arange(len(positions)), found])


@pytest.mark.parametrize("build", ["GRCh37", "GRCh38"])
def test_published_variants_get_their_genes(build):
    genes = read_genes(public_data(f"annotation/genes.{build}.gtf.gz"), build)
    known = read_known_genes(genes)
    loci = read(public_data("ad_loci/bellenguez2022.tsv"))
    found = annotate(loci.assign(pos=loci[f"pos_{build.lower()}"]), genes, known)
    assert (found["gene"] == loci["gene"]).mean() > 0.75
    assert found["known_locus"].notna().mean() > 0.9


def test_a_gtf_of_the_other_build_or_another_format_is_refused(tmp_path):
    (tmp_path / "genes.bed").write_text("chr1\t5\t9\tA\n")
    with pytest.raises(InputError, match="not a nine-column GTF"):
        read_genes(tmp_path / "genes.bed", "GRCh38")
    with pytest.raises(InputError, match="is for GRCh37, but build is GRCh38"):
        read_genes(public_data("annotation/genes.GRCh37.gtf.gz"), "GRCh38")


def test_transcripts_stand_in_for_genes(tmp_path):
    line = 'chr2\tx\ttranscript\t{}\t{}\t.\t-\t.\tgene_id "G"; gene_name "Abc";\n'
    (tmp_path / "genes.gtf").write_text(line.format(10, 50) + line.format(30, 90))
    assert read_genes(tmp_path / "genes.gtf", "other").to_numpy().tolist() == [
        ["Abc", "G", "2", 10, 90, "-"]
    ]


def test_a_refseq_gtf_annotates_and_one_of_other_chromosomes_is_refused(tmp_path):
    line = '{}\tBestRefSeq\tgene\t100\t900\t.\t+\t.\tgene_id "B"; gene "BIN1";\n'
    variants = pd.DataFrame({"chrom": ["2"], "pos": [500]})
    (path := tmp_path / "g.gtf").write_text(line.format("NC_000002.12"))
    genes = read_genes(path, "GRCh38")
    assert annotate(variants, genes, read_known_genes(genes)).iloc[0].tolist() == ["BIN1", "BIN1"]
    with pytest.raises(InputError, match="has the chromosomes '2', and the genotypes 'two'"):
        annotate(variants.assign(chrom="two"), genes, genes)


def test_a_hash_in_an_attribute_is_no_comment(tmp_path):
    attributes = 'description "clone #3"; gene_id "A"; gene_name "A";'
    (tmp_path / "g.gtf").write_text(f"#!header\n1\tx\tgene\t5\t9\t.\t+\t.\t{attributes}\n")
    assert read_genes(tmp_path / "g.gtf", "other")["gene"].tolist() == ["A"]


def test_gene_sets_saved_by_excel_are_read(tmp_path):
    (tmp_path / "s.gmt").write_text("glia\tx\tA\t\tB \t\r\n", encoding="utf-16")
    assert read_gene_sets(tmp_path / "s.gmt") == {"glia": ["A", "B"]}
