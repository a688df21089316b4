"""A study of exomes, from its annotated VCF to the report and to new people."""

import gzip
import re

import numpy as np
import pytest

from snplearn.methods.saved import SavedModel
from snplearn.predict.run import NewFiles, score_files
from snplearn.predict.settings import PredictSettings
from snplearn.simulate.design import Design
from support import Workflow, read, simulated_annotation, simulated_config, snplearn

DESIGN = Design(
    people=2500,
    variants=600,
    rare_share=0,
    genes=12,
    variants_per_gene=200,
    planted_genes=3,
    gene_variance=0.4,
    pairs=0,
    duplicates=0,
)


def split_header(path):
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    return [line for line in lines if line[0] == "#"], [
        line.split("\t") for line in lines if line[0] != "#"
    ]


def write_annotated(folder, path, edit=lambda rows: rows):
    """The exome's genotypes, with its consequences in INFO."""
    (header, rows), (meta, sites) = (
        split_header(folder / f"{name}.vcf.gz") for name in ("exome_g", "consequences")
    )
    rows = edit([[*site, *row[8:]] for site, row in zip(sites, rows, strict=True)])
    path.write_text("\n".join([meta[0], *meta[-2:-1], *header[1:], *map("\t".join, rows), ""]))
    return path


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exomes")
    light = {"models": ["stepwise", "ensemble"], "scores": [], "splits": {"count": 1}}
    light["gene_tests"] = {"masks": {"mine": {"consequences": ["missense"]}}}
    config = simulated_config(
        DESIGN, folder, "g.vcf.gz", annotation=simulated_annotation(folder), **light
    )
    config["genotypes"][1] = str(write_annotated(folder, folder / "annotated.vcf"))
    planted = read(folder / "truth_genes.tsv")["gene"]
    (folder / "gene_sets.gmt").write_text("\t".join(["planted", "simulated", *planted]))
    return Workflow(folder, config).run()


def scores_of(run, exome, tmp_path, **settings):
    files = [run.folder / "g.vcf.gz", exome]
    tables = score_files(
        NewFiles(files, PredictSettings(**settings)), run.results / "models", tmp_path, 1
    )
    return tables["predictions"].set_index(["model", "sample"])["score"]


def test_planted_genes_are_confirmed_reported_and_enriched(run):
    planted, genes = (
        set(read(run.folder / "truth_genes.tsv")["gene"]),
        run.table("association/genes.tsv"),
    )
    confirmed = genes[genes["confirmed"]]
    assert (
        set(confirmed["gene"]) == planted == set(run.table("association/gene_variants.tsv")["gene"])
    )
    masks = set(run.table("association/gene_tests.tsv.gz")["mask"])
    assert masks == {"lof", "lof_missense", "mine", "synonymous"}
    assert (genes["carriers"] == genes["carriers_cases"] + genes["carriers_controls"]).all()
    assert (
        f"Genes confirmed by their rare variants: {', '.join(confirmed['gene'])}." in run.report()
    )
    assert {"genes.png", "gene_variants.png"} <= {
        path.name for path in run.results.glob("figures/*")
    }
    assert run.table("discovery/families.tsv").set_index("evidence")["share"][
        ["additive", "gene"]
    ].tolist() == pytest.approx([0.65, 0.1])
    assert run.table("biology/set_enrichment.tsv")["found"].item() == 3
    assert "Gene tests: by the consequences (CSQ)" in (run.results / "check.txt").read_text()


def test_saved_burdens_give_the_scores_of_the_study_and_list_no_rare_variant(run, tmp_path):
    model = SavedModel.load(run.results / "models/stepwise/all/split_1.safetensors")
    assert {each.gene for each in model.burdens.values()} & set(
        read(run.folder / "truth_genes.tsv")["gene"]
    )
    frequency = run.table("qc/variants.tsv.gz").set_index("variant")["frequency"]
    named = re.findall(r"\d+:\d+:[ACGT]:[ACGT]", repr([model.variants, model.burdens]))
    assert frequency[named].min() >= 0.001
    expected = run.table("predictions.tsv.gz").set_index(["model", "sample"])["score"]
    files = [run.folder / name for name in ("g.vcf.gz", "exome_g.vcf.gz")]
    options = [
        "--models",
        run.results / "models",
        "--consequences",
        run.folder / "consequences.vcf.gz",
    ]
    snplearn("predict", *files, *options, "--out", tmp_path / "out")
    found = read(tmp_path / "out/predictions_by_split.tsv.gz").set_index(["model", "sample"])[
        "score"
    ]
    assert found[expected.index].tolist() == pytest.approx(expected.tolist(), abs=1e-5)


def test_new_people_s_own_rare_variants_count_when_their_file_is_annotated(run, tmp_path, caplog):
    known = scores_of(run, run.folder / "annotated.vcf", tmp_path)
    gene = read(run.folder / "truth_genes.tsv").query("pattern == 'damaging'")["gene"].item()

    def with_new_variants(rows):
        """One is in the first person alone. Another fails FILTER, and a third is in every other person."""
        site = next(row for row in rows if f"|{gene}|" in row[7])
        person = np.arange(len(site) - 9)
        for step, state, carries in (
            (1, "PASS", person == 0),
            (2, "LowQual", person == 1),
            (3, "PASS", person % 2),
        ):
            info = f"CSQ=T|stop_gained|{gene}|protein_coding"
            calls = np.where(carries, "0/1", "0/0")
            rows.append(
                [site[0], str(int(site[1]) + step), ".", "C", "T", ".", state, info, "GT", *calls]
            )
        return rows

    change = (
        scores_of(
            run, write_annotated(run.folder, tmp_path / "new.vcf", with_new_variants), tmp_path
        )
        - known
    )
    assert change[change.abs() > 1e-6].index.tolist() == [
        ("ensemble", "sim000001"),
        ("stepwise", "sim000001"),
    ]
    assert change.max() > 0.3

    bare = scores_of(run, run.folder / "exome_g.vcf.gz", tmp_path)
    assert "new files are not annotated, so no variant can count" in caplog.text
    assert bare.mean() == pytest.approx(known.mean(), abs=0.05)
    assert bare.std() < known.std()
