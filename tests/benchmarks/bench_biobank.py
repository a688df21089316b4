"""Large studies: the way to the end of QC, many files, the GWAS, and the memory of whole-genome models."""

from dataclasses import replace

from benchmarks.bench_scale import from_nothing, real_annotation, step_costs
from benchmarks.timing import BENCH, cost, plink
from snplearn.simulate.design import Design
from support import DATA, Workflow, simulated_config

ARRAY = Design(people=63_000, variants=690_000, rare_share=0.1, cohorts=10, siblings=1500)
EXPORTS = {
    "bed": [],
    "bcf": ["bcf", "id-paste=iid"],
    "bgen": ["bgen-1.2", "bits=8", "ref-first", "id-paste=iid"],
}


def by_step(workflow, least=5):
    for step, (seconds, megabytes) in step_costs(workflow).query("seconds >= @least").iterrows():
        yield f"  {step}", f"{seconds:.0f} s, {megabytes:.0f} MB"


def plink2_qc(*source):
    """Seconds to import, count, find relatives on as many markers as we use, prune and find PCs."""
    store = BENCH / "imported"
    imported = cost(
        "plink2",
        *source,
        "--set-all-var-ids",
        "@:#:$r:$a",
        "--make-pgen",
        "--threads",
        2,
        "--memory",
        4000,
        "--out",
        store,
    )
    common = ["--pfile", store, "--maf", 0.05, "--thin-count", 32_768, "--seed", 1]
    jobs = [
        ["--pfile", store, "--missing", "--hardy", "--freq"],
        [*common, "--make-king-table", "--king-table-filter", 0.0442],
        [*common, "--indep-pairwise", 256, 1, 0.2],
        ["--pfile", store, "--extract", BENCH / "plink.prune.in", "--pca", 10, "approx"],
    ]
    return [imported.seconds, *(plink("plink2", *job, repeats=1).seconds for job in jobs)]


def bench_to_qc():
    """From a file of 10,000 x 100,000 common variants to the end of QC, against plink2."""
    folder = BENCH / "to_qc"
    config = simulated_config(Design(people=10_000, variants=100_000, rare_share=0), folder)
    for form, export in EXPORTS.items():
        path = folder / f"genotypes.{form}"
        if not path.exists():
            cost(
                "plink2",
                "--bfile",
                path.with_suffix(""),
                "--export",
                *export,
                "--out",
                path.with_suffix(""),
            )
        run = Workflow(
            folder / form, config | {"genotypes": str(path), "import": {"bgen_ref": "first"}}
        )
        ours = from_nothing(run, "qc") - cost(*run.command("qc")).seconds
        flags = {
            "bed": ["--bfile", path.with_suffix("")],
            "bcf": ["--bcf", path],
            "bgen": ["--bgen", path, "ref-first"],
        }
        peer = plink2_qc(*flags[form])
        yield (
            f".{form}: snplearn; plink2; times as fast",
            f"{ours:.1f}; {sum(peer):.1f}; {sum(peer) / ours:.2f}",
        )
        yield "  plink2's steps", ", ".join(f"{each:.1f}" for each in peer)
        yield from by_step(run, 0.5)


def bench_many_files():
    """500 .bed files of 2,000 people x 40 variants each, against one file of them all."""
    folder = BENCH / "many_files"
    config = simulated_config(Design(people=2000, variants=20_000), folder)
    sites, calls = (
        (folder / "genotypes.bim").read_text().splitlines(True),
        (folder / "genotypes.bed").read_bytes(),
    )
    for part in range(500):
        stem = folder / f"part{part}"
        stem.with_suffix(".bed").write_bytes(calls[:3] + calls[3 + 20_000 * part :][:20_000])
        stem.with_suffix(".bim").write_text("".join(sites[40 * part :][:40]))
        stem.with_suffix(".fam").write_bytes((folder / "genotypes.fam").read_bytes())
    for name in ("genotypes", "part*"):
        run = Workflow(folder / "run", config | {"genotypes": str(folder / f"{name}.bed")})
        yield f"{name}: import, s", from_nothing(run, "compress")
        yield "  then QC and the GWAS, s", cost(*run.command("gwas")).seconds


def bench_biobank():
    """The mixed-model GWAS of 63,000 x 690,000, from a .bed."""
    design = ARRAY.with_loci_of(DATA / "ad_loci/bellenguez2022.tsv")
    run = Workflow(BENCH / "biobank", simulated_config(design, BENCH / "biobank"))
    yield "import and QC, s", from_nothing(run, "qc")
    spent = cost(*run.command("gwas"))
    yield "the GWAS, s and MB", f"{spent.seconds:.0f}, {spent.megabytes:.0f}"
    yield from by_step(run)


def bench_wide_models():
    """prs and gennet at 100,000 x 200,000: one split and the final fit. Memory needs few epochs."""
    design = replace(ARRAY, people=100_000, variants=200_000, rare_share=0)
    settings = {
        "models": ["prs", "gennet"],
        "gennet": {"epochs": 2},
        "splits": {"count": 1},
        "annotation": real_annotation(),
    }
    run = Workflow(
        BENCH / "wide_models", simulated_config(design, BENCH / "wide_models", **settings)
    )
    yield "all of it, s", from_nothing(run, "evaluate")
    yield from by_step(run)
    yield "AUC", run.table("metrics.tsv").groupby("model")["auc"].mean().round(4).to_dict()
