"""Each preset at its paper's size."""

import re
import shutil
from dataclasses import replace

import pandas as pd

from benchmarks.timing import BENCH, cost
from snplearn.methods.registry import MODELS
from snplearn.simulate.design import Design
from support import Workflow, public_data, simulated_annotation, simulated_config

ONE_SET = {"snp_sets": {"all": {}}, "studies": []}
PAPERS = {
    "netsnp": Design(people=11_000, variants=1_400_000, rare_share=0.95, cohorts=24),
    "swat": Design(
        people=981,
        variants=5_400_000,
        rare_share=0,
        block_size=20,
        cohorts=1,
        duplicates=0,
        siblings=0,
        log_odds=-0.8,
        fst=0.005,
    ),
    "eadb": Design(people=41_686, variants=215_193, rare_share=0, cohorts=15, additive_loci=20),
}


def step_costs(workflow):
    """Seconds and peak MB by step, from the last line of each job's log."""
    logs, rows = workflow.folder / "logs", []
    for path in sorted(logs.rglob("*.log"), key=lambda path: path.stat().st_mtime):
        step = " ".join(path.relative_to(logs).with_suffix("").parts[:2])
        for seconds, megabytes in re.findall(r"Took (\S+) s and (\d+) MB", path.read_text()):
            rows.append((step, float(seconds), int(megabytes)))
    table = pd.DataFrame(rows, columns=["step", "seconds", "megabytes"])
    return table.groupby("step", sort=False).agg({"seconds": "sum", "megabytes": "max"})


def from_nothing(workflow, *targets):
    for name in ("results", "logs"):
        shutil.rmtree(workflow.folder / name, ignore_errors=True)
    return cost(*workflow.command(*targets)).seconds


def paper_config(preset, name="genotypes.bed", **settings):
    folder = BENCH / f"paper_{preset}"
    return simulated_config(PAPERS[preset], folder, name, preset=preset, **ONE_SET, **settings)


def whole_run(config):
    workflow = Workflow(BENCH / f"paper_{config['preset']}", config)
    yield "the whole run, s", from_nothing(workflow)
    for step, (seconds, megabytes) in step_costs(workflow).iterrows():
        yield step, f"{seconds:.0f} s, {megabytes:.0f} MB"
    yield "nothing to do, s", cost(*workflow.command()).seconds
    yield "the report, MB", (workflow.results / "report.html").stat().st_size / 1e6
    yield "confirmed loci", int((workflow.table("hits.tsv")["method"] == "any").sum())


def bench_paper_netsnp():
    """The netsnp preset on a VCF of 11,000 x 1.4 million: 100 splits evaluated, 20 scored."""
    yield from whole_run(paper_config("netsnp", "genotypes.vcf.gz"))


def bench_paper_swat():
    """The swat preset on 981 x 5.4 million, one split."""
    yield from whole_run(paper_config("swat", splits={"count": 1}))


def real_annotation():
    patterns = {"genes": "genes.*38*", "ontology": "*.obo*", "gene_terms": "*.gaf*"}
    return {key: str(next(public_data("annotation").glob(each))) for key, each in patterns.items()}


def bench_paper_eadb():
    """The eadb preset on 41,686 x 215,193, one split, with the real genes and ontology."""
    yield from whole_run(paper_config("eadb", splits={"count": 1}, annotation=real_annotation()))


BASE = Design(people=1500, variants=5000)
SIZES = {
    "base": BASE,
    "people": replace(BASE, people=15_000),
    "variants": replace(BASE, variants=50_000),
}


def bench_tenfold():
    """Every step at 1,500 x 5,000, then at ten times the people and at ten times the variants."""
    costs = {}
    for name, design in SIZES.items():
        folder = BENCH / f"tenfold_{name}"
        config = simulated_config(
            design, folder, "genotypes.vcf.gz", models=MODELS, splits={"count": 1}
        )
        config |= {
            "annotation": simulated_annotation(folder),
            "predict": {"genotypes": config["genotypes"]},
        }
        workflow = Workflow(folder, config)
        yield f"{name}: all and predict, s", from_nothing(workflow, "all", "predict")
        costs[name] = step_costs(workflow)
    for step, row in pd.concat(costs, axis=1).iterrows():
        yield (
            step,
            "; ".join(
                f"{row[name, 'seconds']:.1f} s, {row[name, 'megabytes']:.0f} MB" for name in SIZES
            ),
        )
