"""Summary statistics and scoring files, as each tool writes them."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from snplearn.annotation.effect_tables import Header
from snplearn.annotation.scoring_files import read_score
from snplearn.annotation.summary_statistics import match_statistics
from snplearn.core.errors import InputError
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import parse_names
from snplearn.methods.published.model import score, weights_of
from snplearn.simulate.writers import write_bed
from support import program, public_data, random_calls, read, spaced_variants

# Each holds z = 4 for C against A at 1:100, which is rs1.
FORMS = {
    "GWAS-SSF": "chromosome|base_pair_location|effect_allele|other_allele|beta|standard_error|p_value\n"
    "1|100|A|C|-0.2|0.05|#NA",
    "harmonised": "hm_rsid|hm_chrom|hm_pos|hm_other_allele|hm_effect_allele|hm_beta|hm_odds_ratio|"
    "chromosome|base_pair_location|effect_allele|other_allele|beta|p_value\n"
    "rs9|1|100|A|C|NA|1.2214|1|77|T|G|-0.2|6.334e-5",
    "plink2": "#CHROM|POS|ID|REF|ALT|A1|TEST|OBS_CT|OR|LOG(OR)_SE|Z_STAT|P\n"
    "1|100|.|A|C|A|sex|9|2|0.1|7|1e-9\n1|100|.|A|C|A|ADD|9|0.8187|0.05|-4|6.334e-5",
    "REGENIE": "CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ N TEST BETA SE CHISQ LOG10P EXTRA\n"
    "1 100 x A C 0.3 9 ADD 0.2 0.05 16 4.1983 NA",
    "METAL": "MarkerName|Allele1|Allele2|Effect|StdErr|P-value|Direction\nrs1|a|c|-0.2|0.05|6.334e-5|--?",
    "METAL by size": "MarkerName|Allele1|Allele2|Weight|Zscore|P-value\nchr1:100:A:C|c|a|900|4|6.334e-5",
    "LDAK": "Chromosome|Predictor|Basepair|A1|A2|Wald_Stat|Wald_P|Approx_Log_OR|Approx_SE\n"
    "1|x|100|C|A|4|6.334e-5|0.2|0.05",
    "LDAK's summaries": "Predictor A1 A2 Direction Stat n\nrs1 A C -1 16 900",
    "SAIGE": "CHR|POS|MarkerID|Allele1|Allele2|AF_Allele2|BETA|SE|p.value\n"
    "chr1|100|x|A|C|0.3|0.2|0.05|6.334e-5",
    "from R, on the other strand": '\ufeff##a note\r\n"CHR","BP","A1","A2","HR","P"\r\n'
    '"1",1e+02,"G","T",1.2214,6.334e-5\r',
    "from pandas": "Chromosome,Position,Effect allele,Other allele,Beta,SE\n1.0,100.0,C,A,0.2,0.05",
    "another build, with rsIDs": "SNP|CHR|BP|A1|A2|BETA|SE\nrs1|1|5000|C|A|0.2|0.05",
}


def variants_named(*names):
    sites = parse_names(pd.Series(names)).astype({"pos": int})
    return sites.assign(variant=names, id=[f"rs{n + 1}" for n in sites.index], frequency=0.3)


def matched(tmp_path, text, variants=None):
    (path := tmp_path / "outside").write_bytes(
        gzip.compress(text.replace("|", "\t").encode() + b"\n")
    )
    return match_statistics(
        path, variants_named("1:100:A:C") if variants is None else variants, "GRCh38"
    )


@pytest.mark.parametrize("form", FORMS)
def test_every_tool_s_columns_give_the_same_statistics(tmp_path, form):
    found = matched(tmp_path, FORMS[form]).iloc[0]
    assert [found["z"], found["neg_log10_p"]] == pytest.approx([4, 4.1983], abs=1e-3)
    if not any(word in FORMS[form] for word in ("Zscore", " Stat ")):
        assert [found["beta"], found["error"]] == pytest.approx([0.2, 0.05], abs=1e-3)


@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.floats(-60, 60), st.booleans()), min_size=1, max_size=9),
    st.sampled_from("\t, "),
)
def test_the_effect_allele_and_the_order_change_no_z(tmp_path_factory, rows, separator):
    variants = spaced_variants(len(rows))
    lines = [
        [
            1,
            pos,
            *("AC" if turned else "CA"),
            -z / 50 if turned else z / 50,
            0.02,
            2 * norm.sf(abs(z)),
        ]
        for pos, (z, turned) in zip(variants["pos"], rows, strict=True)
    ]
    lines = [["chr", "pos", "ea", "nea", "beta", "se", "p"], *lines[::-1]]
    text = "\n".join(separator.join(map(str, line)) for line in lines)
    found = matched(tmp_path_factory.mktemp("rows"), text, variants)
    np.testing.assert_allclose(found["z"], [z for z, _ in rows], atol=0.01)


def test_a_published_header_is_read():
    path = public_data("summary_statistics") / "okbay2016.txt"
    found = match_statistics(path, variants_named("2:100821548:A:C").assign(id="."), "GRCh37").iloc[
        0
    ]
    assert [found["beta"], found["frequency"]] == pytest.approx([-0.027, 1 - 0.3787])
    assert found["z"] == pytest.approx(norm.ppf(2.693e-24 / 2))


def test_a_deletion_is_not_an_insertion(tmp_path):
    variants = variants_named("1:100:A:C", "1:200:A:AT", "1:300:A:AT")
    found = matched(tmp_path, "chr|pos|ea|nea|z\n1|100|A|C|3\n1|200|A|AT|3\n1|300|AT|A|3", variants)
    np.testing.assert_array_equal(found["z"], [-3, np.nan, 3])
    text = "#CHROM|POS|REF|ALT|A1|Z_STAT\n1|100|A|C|A|3\n1|200|A|AT|A|3\n1|300|AT|A|AT|3"
    np.testing.assert_array_equal(matched(tmp_path, text, variants)["z"], [-3, -3, np.nan])


def test_chance_matches_are_another_build(tmp_path):
    variants = spaced_variants(9000)
    rows = (f"1|{pos + 7 * (row >= 15)}|C|A|0.5" for row, pos in enumerate(variants["pos"]))
    with pytest.raises(InputError, match=r"Only 15 of the 9,000 variants.*Is it in GRCh38"):
        matched(tmp_path, "\n".join(["chr|pos|ea|nea|p", *rows]), variants)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chr|pos|allele1|allele2|beta|p\n1|100|A|C|1|0.1", "which of 'allele1', 'allele2'"),
        ("chr|pos|ref|alt|beta|p\n1|100|A|C|1|0.1", "which of 'alt', 'ref'"),
        ("chr|pos|ea|nea|beta\n1|100|A|C|1", "it needs p_value"),
        ("chr|pos|ea|nea|p\n1|100|A|C|0,1", "malformed row.*0,1"),
        ("chr|pos|ea|nea|p", "no row|malformed"),
        ("", "no header"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        matched(tmp_path, text)


@pytest.mark.parametrize("name", ["PGS000001_hmPOS_GRCh38.txt.gz", "PGS000802_hmPOS_GRCh37.txt"])
def test_published_scores_equal_plink2_s(tmp_path, rng, name):
    path = public_data("pgs_format") / name
    rows = pd.read_csv(path, sep="\t", comment="#").sort_values(
        ["hm_chr", "hm_pos"], ignore_index=True
    )
    turned = rng.random(len(rows)) < 0.5
    ref, alt = np.where(
        turned,
        *(
            rows[[f"{a}_allele", f"{b}_allele"]].T
            for a, b in (("effect", "other"), ("other", "effect"))
        ),
    )
    names = [
        f"{row.hm_chr}:{row.hm_pos}:{a}:{b}"
        for row, a, b in zip(rows.itertuples(), ref, alt, strict=True)
    ]
    variants = variants_named(*names).assign(id=rows["rsID"])
    kinds = rows.reindex(columns=["is_dominant", "is_recessive"], fill_value=False)
    calls = random_calls(rng, len(rows), 200, missing=0 if kinds.any(axis=None) else 0.05)
    write_bed(tmp_path / "g.bed", [f"p{n}" for n in range(200)], [(variants, calls)])
    expected = 0
    for mode, own in (([], ~kinds.any(axis=1)), *(([each[3:]], kinds[each]) for each in kinds)):
        if own.any():
            rows.loc[own, ["rsID", "effect_allele", "effect_weight"]].to_csv(
                tmp_path / "w", sep=" ", index=False, header=False
            )
            program(
                "plink2",
                "--bfile",
                tmp_path / "g",
                "--score",
                tmp_path / "w",
                *mode,
                "cols=scoresums",
                "--out",
                tmp_path / "s",
            )
            expected += read(tmp_path / "s.sscore")["SCORE1_SUM"]
    by_call, used, total = read_score(Header.of(path), variants, "GRCh38")
    assert used == total == len(rows)
    weights = weights_of(by_call, calls.mean(axis=1, where=calls >= 0))
    np.testing.assert_allclose(score(weights, Genotypes.in_memory(calls)), expected, atol=1e-4)


def test_scoring_rows_without_another_allele_or_with_a_weight_per_genotype(tmp_path):
    (path := tmp_path / "score.txt").write_text(
        "#pgs_id=x\nchr_name,chr_position,effect_allele,effect_weight,"
        "dosage_0_weight,dosage_1_weight,dosage_2_weight,is_interaction\n"
        "1,100,A,0.5,,,,\n1,200,C,,0,0.1,0.7,\n1,200,C,9,,,,True\n19,,APOE_e2,1,,,,\n"
    )
    by_call, used, total = read_score(
        Header.of(path), variants_named("1:100:A:C", "1:200:A:C"), "GRCh38"
    )
    assert (by_call.to_numpy().tolist(), used, total) == ([[1, 0.5, 0], [0, 0.1, 0.7]], 2, 4)
