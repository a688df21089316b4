"""Consequences from each annotator, and annotations that do not fit the study."""

import gzip
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snplearn.annotation.gene_variants import annotated_variants, in_study
from snplearn.annotation.masks import require_known_classes, variant_sets
from snplearn.annotation.settings import GeneTestSettings
from snplearn.annotation.sources import annotated_among, annotating_command
from snplearn.core.errors import InputError
from snplearn.genotypes.sites import parse_names, plain_names
from support import program

VEP = "Consequence annotations from Ensembl VEP. Format: Allele|Consequence|SYMBOL|Gene|BIOTYPE|REVEL|LoF"
SNPEFF = (
    "Functional annotations: 'Allele | Annotation | Annotation_Impact | Gene_Name | Gene_ID | "
    "Feature_Type | Feature_ID | Transcript_BioType' "
)


def write_vcf(path, records, key="CSQ", description=VEP, meta=(), genotypes=False, end="\n"):
    """A record is `chrom pos ref alt info`."""
    lines = ["##fileformat=VCFv4.2", *meta]
    lines += [f'##INFO=<ID={key},Number=.,Type=String,Description="{description}">'] * bool(key)
    lines += ['##INFO=<ID=OLD_CSQ,Number=.,Type=String,Description="An earlier one">']
    lines += ['##INFO=<ID=CADD,Number=A,Type=Float,Description="A score">']
    lines += ['##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">']
    lines += ["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO" + "\tFORMAT\ta\tb" * genotypes]
    for chrom, pos, ref, alt, info in map(str.split, records):
        lines += [f"{chrom}\t{pos}\t.\t{ref}\t{alt}\t.\t.\t{info}" + "\tGT\t0/1\t0/0" * genotypes]
    path.write_bytes("".join(line + end for line in lines).encode())
    return path


def read(path, names, ids=".", genes=None, scores=()):
    variants = pd.DataFrame({"variant": names, "id": ids}, dtype="str")
    return annotated_variants([path], variants, genes, "GRCh38", list(scores), 1)


def effects_of(table):
    return {" ".join(row) for row in table[["variant", "gene", "consequence"]].dropna().to_numpy()}


VEP_RECORDS = [
    "chr1 10 A C,G "
    "CADD=3,25;CSQ=C|synonymous_variant|ONE|E1|protein_coding||,G|missense_variant|ONE|E1|protein_coding|0.2&.&0.7|,G|stop_gained|TWO|E2|protein_coding||HC",
    "chr1 20 CAG C,CAGAG,* "
    "CSQ=-|frameshift_variant&splice_region_variant|ONE|E1|protein_coding||,AGAG|inframe_insertion|ONE|E1|protein_coding||",
    "chr1 30 T TT,TTT "
    "CSQ=TT|frameshift_variant|ONE|E1|protein_coding||,T|intron_variant|ONE|E1|protein_coding||",
    # Split after its annotation, and so still with the entry of C.
    "chr1 40 G T CSQ=C|stop_gained|ONE|E1|protein_coding||,T|missense_variant|ONE|E1|protein_coding|0.1|",
    "chr1 50 G T "
    "CSQ=T|stop_gained&NMD_transcript_variant|ONE|E1|nonsense_mediated_decay||,T|synonymous_variant|ONE|E1|protein_coding||,T|missense_variant|ONE|E1|protein_coding||",
    "chr1 60 G T CSQ=T|splice_donor_5th_base_variant&intron_variant|ONE|E1|protein_coding||",
    "chr1 70 G T "
    "OLD_CSQ=T|stop_gained|ONE|E1|protein_coding||;CSQ=T|splice_donor_variant||E3|protein_coding||LC",
    "chr1 80 G T .",
]
STUDY = ["1:10:A:C", "1:10:A:G", "1:20:CAG:C", "1:20:CAG:CAGAG", "1:30:T:TT", "1:30:T:TTT"]
STUDY += [f"1:{pos}:G:T" for pos in (40, 50, 60, 70, 80)]
EXPECTED = {
    "1:10:A:C ONE synonymous",
    "1:10:A:G ONE missense",
    "1:10:A:G TWO lof",
    "1:20:CAG:C ONE lof",
    "1:20:CAG:CAGAG ONE missense",
    "1:30:T:TTT ONE lof",
    "1:40:G:T ONE missense",
    "1:50:G:T ONE missense",
    "1:70:G:T E3 missense",
}


@pytest.mark.parametrize("form", ["sites", "genotypes", "windows", "gzip", "bcf", "pgen"])
def test_vep_gives_each_allele_its_worst_effect_on_each_gene(form, tmp_path):
    has_calls, end = form not in ("sites", "windows"), "\r\n" if form == "windows" else "\n"
    path = write_vcf(
        tmp_path / "a.vcf", VEP_RECORDS, meta=["##contig=<ID=chr1>"], genotypes=has_calls, end=end
    )
    if form == "gzip":
        path.write_bytes(gzip.compress(path.read_bytes()))
    if form == "bcf":
        program("bcftools", "view", path, "-Ob", "-o", path := tmp_path / "a.bcf")
    if form == "pgen":
        program("plink2", "--vcf", path, "--make-pgen", "--out", tmp_path / "a")
        path = tmp_path / "a.pgen"
    assert annotated_among([path]) == [path]
    assert effects_of(read(path, STUDY)) == EXPECTED


def test_masks_select_by_class_frequency_and_score(tmp_path):
    masks = {
        "revel": {"scores": {"REVEL": 0.5}},
        "cadd": {"consequences": "Missense", "scores": {"cadd": 20}},
    }
    settings = GeneTestSettings(masks=masks, max_maf=[0.05, 0.001])
    # The study has the first variant the other way round, and the last fails QC.
    stored = pd.DataFrame(
        {"variant": ["1:10:C:A", *STUDY[1:8]], "frequency": [0.9995, 0.02, *[5e-4] * 4, 0.3, 5e-4]}
    )
    found = read(
        write_vcf(tmp_path / "a.vcf", VEP_RECORDS), stored["variant"], scores=settings.scores
    )
    effects = in_study(found, stored, stored[:-1])
    assert effects.query("place == 0")["frequency"].item() == pytest.approx(5e-4)
    sets = variant_sets(effects, parse_names(stored["variant"][:-1]), settings)
    members = {
        (gene, mask, limit): row.indices.tolist()
        for (gene, _, mask, limit), row in zip(sets.table.to_numpy(), sets.members, strict=True)
        if gene == "ONE"
    }
    assert members == {
        **{("ONE", "lof", limit): [2, 5] for limit in (0.05, 0.001)},
        **{("ONE", "synonymous", limit): [0] for limit in (0.05, 0.001)},
        ("ONE", "lof_missense", 0.05): [1, 2, 3, 5],
        ("ONE", "lof_missense", 0.001): [2, 3, 5],
        ("ONE", "revel", 0.05): [1, 2, 5],
        ("ONE", "revel", 0.001): [2, 5],
        ("ONE", "cadd", 0.05): [1],
    }
    with pytest.raises(InputError, match=r"masks\.typo names a consequence.*'missense'"):
        require_known_classes(
            GeneTestSettings(masks={"typo": {"consequences": ["lof", "missence"]}}), effects
        )
    with pytest.raises(InputError, match="no score 'AlphaMissense'"):
        read(tmp_path / "a.vcf", STUDY, scores=["AlphaMissense"])


def test_snpeff_and_a_study_whose_alleles_are_padded(tmp_path):
    entry = "{}|{}|HIGH|ONE|E1|transcript|T1|protein_coding".format
    records = [
        f"1 10 A C,G ANN={entry('G', 'start_lost')},{entry('C', 'synonymous_variant')}",
        f"1 20 C CAGT ANN={entry('CAGT', 'disruptive_inframe_insertion')};LOF=(ONE|E1|1|1.00)",
        f"1 31 A T ANN={entry('T', 'splice_acceptor_variant&intron_variant')}",
    ]
    found = read(
        write_vcf(tmp_path / "a.vcf", records, "ANN", SNPEFF),
        ["1:10:A:G", "1:20:CAG:CAGTAG", "1:30:GAC:GTC"],
    )
    assert effects_of(found) == {
        "1:10:A:G ONE lof",
        "1:20:CAG:CAGTAG ONE missense",
        "1:30:GAC:GTC ONE lof",
    }


@pytest.mark.parametrize("name", ["my calls.vcf", "my calls.pgen"])
def test_the_command_that_check_gives_makes_consequences(name, tmp_path, monkeypatch):
    if not (shutil.which("bcftools") and shutil.which("plink2")):
        pytest.skip("needs the programs bcftools and plink2")
    monkeypatch.chdir(tmp_path)
    Path("genome.fa").write_text(
        f">1\n{'A' * 100}ATG{'CAGTGGTACGCT' * 8}GT{'C' * 50}AG{'GCT' * 32}TAA{'A' * 100}\n"
    )
    child = "Parent=transcript:T1"
    features = [
        "gene 51 400 . ID=gene:G1;Name=ONE;biotype=protein_coding",
        "mRNA 51 400 . ID=transcript:T1;Parent=gene:G1;biotype=protein_coding",
        *(
            f"{each} {child}"
            for each in ("exon 51 199 .", "exon 254 400 .", "CDS 101 199 0", "CDS 254 352 0")
        ),
    ]
    lines = ("1\t.\t{}\t{}\t{}\t.\t+\t{}\t{}\n".format(*each.split()) for each in features)
    Path("genes.gff3.gz").write_bytes(gzip.compress("".join(lines).encode()))
    expected = {
        "1:104:C:T": "lof",
        "1:104:C:G": "missense",
        "1:106:G:A": "synonymous",
        "1:116:CAGT:C": "missense",
        "1:116:CAGT:CAGTT": "lof",
        "1:200:G:A": "lof",
    }
    records = ["1 104 C T,G .", "1 106 G A .", "1 116 CAGT C,CAGTT .", "1 200 G A .", "1 220 C T ."]
    vcf = write_vcf(Path("my calls.vcf"), records, None, meta=["##contig=<ID=1>"], genotypes=True)
    program("plink2", "--vcf", vcf, "--make-pgen", "--out", "my calls")
    assert not annotated_among([Path(name)])
    subprocess.run(annotating_command([Path(name)]), shell=True, check=True, capture_output=True)
    csq = ["csq", "-f", "genome.fa", "-g", "genes.gff3.gz", "-s", "-", vcf]
    program("bcftools", *csq, "--local-csq", "-o", "unsplit.vcf")
    for path in ("consequences.vcf.gz", "unsplit.vcf"):
        found = read(Path(path), [*expected, "1:220:C:T"])
        assert effects_of(found) == {
            f"{variant} ONE {effect}" for variant, effect in expected.items()
        }
    program("bcftools", *csq, "-o", "haplotype.vcf")
    with pytest.raises(InputError, match="again with --local-csq"):
        read(Path("haplotype.vcf"), list(expected))


@pytest.mark.parametrize("line", ["{} {} {}\n", "{}\t{}\tdomain\t{}\r\n", '"{}" "{}" "{}" 0.5\n'])
def test_a_regenie_table_matches_by_place_or_by_id(line, tmp_path):
    rows = [
        ("chr1_10_A_C", "ONE(ENSG00000000001)", "LoF"),
        ("1:20:T:G", "ENSG00000000002.4", "missense(>=1/5)"),
        ("rs3", "TWO", "synonymous"),
        ("rs3", "ONE", "pLoF"),
        ("23:40:A:C", "NA", "enhancer"),
    ]
    (path := tmp_path / "table.txt").write_bytes(
        "".join(line.format(*row) for row in rows).encode("utf-8-sig")
    )
    genes = pd.DataFrame(
        [["TWO", "ENSG00000000002", "1", 1, 99]], columns=["gene", "id", "chrom", "start", "end"]
    )
    found = read(
        path, ["1:10:A:C", "1:20:G:T", "1:30:A:C", "X:40:A:C"], [".", ".", "rs3", "."], genes
    )
    expected = {
        "1:10:A:C ONE lof",
        "1:20:G:T TWO missense",
        "1:30:A:C TWO synonymous",
        "1:30:A:C ONE lof",
    }
    assert effects_of(found) == expected
    assert found.query("of_ref")["variant"].tolist() == ["1:20:G:T"]
    assert found.query("category == 'enhancer'")["gene"].tolist() == ["NA"]


SITES = pd.DataFrame(
    {"chrom": np.repeat(range(1, 11), 200), "pos": np.tile(range(1000, 21_000, 100), 10)}
)
NAMES = [f"{chrom}:{pos}:A:C" for chrom, pos in SITES.to_numpy()]


def annotation_of(sites, alt="C", terms=("missense_variant", "synonymous_variant")):
    return [
        f"{chrom} {pos} A {alt} CSQ={alt}|{terms[row % len(terms)]}|G{chrom}|E|protein_coding||"
        for row, (chrom, pos) in enumerate(sites.to_numpy())
    ]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        (
            annotation_of(SITES.assign(pos=SITES["pos"] + 7)),
            {},
            "only 0 of .* likely of another build",
        ),
        (annotation_of(SITES[::30]), {}, r"only 67 of .* \(3.4%\). It is likely of other people"),
        (annotation_of(SITES[:200]), {}, "none on the chromosomes '2', '3'"),
        (annotation_of(SITES.assign(chrom="NC_1")), {}, "such as 'NC_1', are not the genotypes'"),
        (annotation_of(SITES, alt="G"), {}, "other alleles at their positions"),
        (
            annotation_of(SITES, terms=["intergenic_variant"]),
            {},
            "gives no variant a coding consequence",
        ),
        (annotation_of(SITES), {"key": None}, "declares no CSQ, ANN or BCSQ"),
        (
            annotation_of(SITES),
            {"description": "Format: Allele|IMPACT"},
            "lists no consequence or no gene",
        ),
        ([], {}, "holds no variants"),
        *(
            (annotation_of(SITES), {"meta": [line]}, "annotated on GRCh37, by its header")
            for line in (
                "##contig=<ID=1,length=249250621>",
                '##VEP="v110" cache="/data/110_GRCh37" assembly="GRCh37.p13"',
                '##SnpEffCmd="SnpEff  hg19 calls.GRCh38.vcf "',
            )
        ),
    ],
)
def test_an_annotation_that_does_not_fit_names_the_cause(records, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(write_vcf(tmp_path / "a.vcf", records, **options), NAMES)


def test_faults_of_tables_and_of_genes_name_the_cause(tmp_path):
    for text, message in {
        "rs1 ONE LoF\n": "names them as 'rs1', and the genotypes' IDs are as '.'",
        "rs1,ONE,LoF\n": "neither a VCF nor a table",
        "rs1 ONE LoF\nrs2 ONE\n": "row 2 has no category",
        "": "neither a VCF nor a table",
    }.items():
        (path := tmp_path / "table").write_text(text)
        with pytest.raises(InputError, match=message):
            read(path, NAMES)
    genes = pd.DataFrame({"gene": ["G1"], "id": "E1", "chrom": "1", "start": 50_000, "end": 70_000})
    with pytest.raises(InputError, match=r"200 of 200 variants in a gene .* another build"):
        read(write_vcf(tmp_path / "a.vcf", annotation_of(SITES)), NAMES, genes=genes)


def test_the_coding_part_of_genomes_or_the_damaging_variants_alone_will_do(tmp_path):
    for records in (
        annotation_of(SITES[SITES.index % 200 < 4]),
        annotation_of(SITES[::50], terms=["stop_gained"]),
    ):
        assert len(read(write_vcf(tmp_path / "a.vcf", records), NAMES)) == 40


@given(*[st.text("AC", min_size=size, max_size=4) for size in (1, 1, 0)])
def test_padding_changes_no_minimal_name_and_no_sequence(ref, alt, after):
    names = [f"1:3:{ref}:{alt}", f"1:3:{ref}{after}:{alt}{after}"]
    plain, padded = plain_names(pd.Series(names, dtype="str"))
    _, pos, short_ref, short_alt = plain.split(":")
    start = int(pos) - 3
    assert plain == padded
    assert ref[:start] + short_alt + ref[start + len(short_ref) :] == alt
