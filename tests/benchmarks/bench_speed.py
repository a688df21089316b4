"""Each step against the best outside program, at equal threads."""

import gzip
import time

import numpy as np
import pysam
from isal import igzip
from scipy import stats

from benchmarks.timing import BENCH, cost, plink, step, versus
from snplearn.genotypes.store import Store
from snplearn.simulate.design import Design
from support import Workflow, simulated_config

EXOME = Design(people=11_000, variants=200_000, rare_share=0.95, cohorts=24)


def exome(**settings):
    config = simulated_config(EXOME, BENCH / "exome", "genotypes.vcf.gz", **settings)
    return Workflow(BENCH / "exome", config)


def import_against_plink2(workflow, flag="--vcf"):
    ours = step(workflow, "compress", "compress_part")
    peer = plink("plink2", flag, workflow.config["genotypes"], "--make-pgen")
    yield from versus(ours, peer.seconds, "plink2")


def bench_import():
    """11,000 people x 200,000 exome-like variants, bgzip, GT only."""
    workflow = exome()
    yield from import_against_plink2(workflow)
    with igzip.open(workflow.config["genotypes"]) as file:
        text = sum(map(len, iter(lambda: file.read(1 << 24), b"")))
    stored = sum(path.stat().st_size for path in (workflow.results / "genotypes").iterdir())
    yield "times smaller than the text", text / stored


def add_read_depths(source, target, variants):
    """Rewrite the first variants with GT:AD:DP:GQ:PL, as GATK would."""
    rng = np.random.default_rng(1)
    depths = rng.poisson(30, 256)
    fields = {
        b"0/0": [f"0/0:{d},0:{d}:{min(3 * d, 99)}:0,{3 * d},{37 * d}" for d in depths],
        b"0/1": [f"0/1:{d // 2},{d - d // 2}:{d}:99:{14 * d},0,{15 * d}" for d in depths],
        b"1/1": [f"1/1:0,{d}:{d}:{min(3 * d, 99)}:{37 * d},{3 * d},0" for d in depths],
        b"./.": ["./.:0,0:0:.:0,0,0"] * 256,
    }
    choices = np.array(
        [[field.encode() for field in fields[call]] for call in sorted(fields)], object
    )
    with gzip.open(source) as lines, pysam.BGZFile(str(target), "wb", None) as file:
        for line in lines:
            if not line.startswith(b"#"):
                site, calls = line.split(b"\tGT\t")
                kind = np.searchsorted(sorted(fields), np.frombuffer(calls, "S4").astype("S3"))
                calls = b"\t".join(choices[kind, rng.integers(256, size=len(kind))])
                line, variants = site + b"\tGT:AD:DP:GQ:PL\t" + calls + b"\n", variants - 1
            file.write(line)
            if not variants:
                break


def bench_import_gatk():
    """The first 20,000 of those variants with GT:AD:DP:GQ:PL (6 GB of text)."""
    path = BENCH / "gatk.vcf.gz"
    if not path.exists():
        add_read_depths(exome().config["genotypes"], BENCH / "unfinished", 20_000)
        (BENCH / "unfinished").rename(path)
    yield from import_against_plink2(Workflow(BENCH / "gatk", {"genotypes": str(path)}))


def bench_store():
    """The other formats of that cohort (BCF: 20,000 variants), and look-ups in its store."""
    pgen = exome().run("compress").results / "genotypes/genotypes.pgen"
    for label, fetch in {
        "one person": lambda s: s.person("sim000007"),
        "one region": lambda s: s.region("19", 0, 10**6),
    }.items():
        start = time.perf_counter()
        fetch(Store([pgen]))
        yield f"{label}, opening included, s", time.perf_counter() - start
    for form, flag, making in (
        ("bed", "--bfile", ["--make-bed"]),
        ("bcf", "--bcf", ["--chr", "1-2", "--thin-count", 20_000, "--export", "bcf"]),
    ):
        cost(
            "plink2",
            "--pfile",
            pgen.with_suffix(""),
            *making,
            "--memory",
            2000,
            "--out",
            BENCH / "other",
        )
        workflow = Workflow(BENCH / form, {"genotypes": str(BENCH / f"other.{form}")})
        ours = step(workflow, "compress", "compress_part", repeats=1)
        peer = plink(
            "plink2", flag, BENCH / ("other" if form == "bed" else "other.bcf"), "--make-pgen"
        )
        yield f".{form}: snplearn and plink2, s", f"{ours.seconds:.2f}, {peer.seconds:.2f}"


def bench_fisher():
    """100 splits of the 11,000 x 200,000 cohort, against 100 x one run of plink1.9."""
    workflow = exome(splits={"count": 100})
    ours = step(workflow, "rank", "choose_variants")
    store = workflow.results / "genotypes" / "genotypes"
    plink("plink2", "--pfile", store, "--make-bed", repeats=1)
    people = workflow.table("splits.tsv").query("split == 1 and role == 'fit'")[["sample"]]
    people = people.merge(workflow.table("qc/samples.tsv"))
    people.assign(family=0, code=people["status"] + 1)[["family", "sample", "code"]].to_csv(
        listed := BENCH / "fit.txt", sep=" ", index=False, header=False
    )
    options = ["--keep", listed, "--pheno", listed, "--allow-no-sex", "--assoc", "fisher"]
    peer = plink("plink1.9", "--bfile", BENCH / "plink", *options, repeats=3)
    yield from versus(ours, 100 * peer.seconds, "plink1.9")

    top = workflow.table("association/fisher_top.tsv").query("split == 1")
    opened = Store([store.with_suffix(".pgen")])
    rows = opened.variants.reset_index().set_index("variant").loc[top["variant"], "index"]
    expected = []
    for calls in opened.genotypes(people["sample"]).calls(rows.to_numpy()).astype(int):
        groups = [calls[(calls >= 0) & (people["status"] == status)] for status in (0, 1)]
        expected.append(
            stats.fisher_exact([[g.sum(), 2 * len(g) - g.sum()] for g in groups]).pvalue
        )
    yield "smallest p", min(expected)
    yield "largest relative gap to scipy", np.abs(10 ** -top["neg_log10_p"] / expected - 1).max()


def bench_demo(folder=BENCH / "demo"):
    """The demo from nothing, and again with nothing to do."""
    demo = Workflow(folder)
    yield "demo, s", cost(*demo.command("--forceall")).seconds
    yield "nothing to do, s", cost(*demo.command()).seconds
