"""BGEN, wide tables, and new cohorts that lack variants."""

import numpy as np
import pandas as pd
from bgen import BgenWriter

from benchmarks.bench_outside import SEEDS, new_people
from benchmarks.bench_scale import step_costs
from benchmarks.outside_cohorts import real_ld, realistic
from benchmarks.timing import BENCH, THREADS, plink, step, versus
from snplearn.genotypes.formats.plink import open_plink
from snplearn.predict.run import NewFiles, score_files
from snplearn.predict.settings import PredictSettings
from snplearn.simulate.design import Design
from snplearn.simulate.writers import write_bed
from support import PHENOTYPES, Workflow, simulated_config


def write_imputed(path, people, variants, compression):
    """As in UK Biobank: 8 bits, mostly rare variants, and about a tenth of the calls uncertain."""
    rng = np.random.default_rng(1)
    pool = []
    for frequency in 0.5 * rng.random(200) ** 3:
        chances = np.eye(3)[rng.binomial(2, frequency, people)]
        unsure = rng.random(people) < min(0.02 + 0.6 * frequency, 0.3)
        chances[unsure] += rng.exponential(0.05, (unsure.sum(), 3)) * [1, 1, frequency]
        pool.append(chances / chances.sum(axis=1, keepdims=True))
    with BgenWriter(
        path, people, [f"sim{number}" for number in range(people)], compression
    ) as file:
        for number in range(variants):
            file.add_variant(
                "",
                f"rs{number}",
                "01",
                100 * number + 1,
                ["A", "C"],
                np.roll(pool[number % 200], number, axis=0),
                bit_depth=8,
            )


def bench_import_bgen():
    """Simulated dosages, against plink2 --make-pgen."""
    for people, variants, compression in (
        (50_000, 20_000, "zlib"),
        (50_000, 20_000, "zstd"),
        (2000, 200_000, "zlib"),
    ):
        folder = BENCH / f"bgen_{people}_{compression}"
        workflow = Workflow(folder, {"genotypes": "in.bgen", "import": {"bgen_ref": "first"}})
        if not (folder / "in.bgen").exists():
            write_imputed(folder / "in.bgen", people, variants, compression)
        ours, peer = (
            step(workflow, "compress", "compress_part"),
            plink("plink2", "--bgen", folder / "in.bgen", "ref-first", "--make-pgen"),
        )
        yield from (
            (f"{people:,} x {variants:,}, {compression}: {name}", value)
            for name, value in versus(ours, peer.seconds, "plink2")
        )


def bench_wide_table():
    """`snplearn run check` with a table of 500,000 rows and 300 columns."""
    folder = BENCH / "wide"
    config = simulated_config(
        Design(people=500, variants=500),
        folder,
        phenotypes={"file": "wide.tsv", "covariates": ["c7", "c280"]},
    )
    own = (
        pd.read_csv(folder / "phenotypes.tsv", sep="\t")[["IID", "diagnosis", "site"]]
        .to_numpy()
        .tolist()
    )
    tails = [
        "\t".join(f"{value:.1f}" for value in row)
        for row in np.random.default_rng(1).uniform(10, 90, (99, 297))
    ]
    with open(folder / "wide.tsv", "w") as file:
        file.write(
            "\t".join(["IID", "diagnosis", "site", *(f"c{number}" for number in range(297))]) + "\n"
        )
        for row in range(500_000):
            file.write(
                "\t".join(
                    [*(own[row] if row < 500 else [f"x{row}", "CN", "site1"]), tails[row % 99]]
                )
                + "\n"
            )
    workflow = Workflow(folder, config)
    yield "seconds", step(workflow, "check", "check_inputs").seconds
    yield "MB", step_costs(workflow).at["check_inputs", "megabytes"]


def bench_absent_half():
    """Mean risk over the truth, where a tenth are cases; and controls' 10th and 90th percentiles."""
    for folder in (realistic(SEEDS[0]), realistic(SEEDS[1]), real_ld(SEEDS[0])):
        is_real = "real_ld" in str(folder)
        config = {
            "genotypes": str(folder / "small.bed"),
            "build": "GRCh37" if is_real else "GRCh38",
            "qc": {"hwe": 0} if is_real else {},
        }
        config |= {
            "phenotypes": PHENOTYPES | {"file": str(folder / "small.tsv")},
            "splits": {"count": 2},
        }
        models = Workflow(folder / "default", config).run("results/models").results / "models"
        source, is_case = open_plink(folder / "new.bed"), new_people(folder)[1]
        rows = np.arange(len(source.sites))
        chance = np.random.default_rng(1).random(len(rows))
        for name, kept in {
            "all": rows,
            "one half": rows[chance < 0.5],
            "the other": rows[chance >= 0.5],
            "first chromosomes": rows[: len(rows) // 2],
        }.items():
            write_bed(
                folder / "half.bed",
                source.samples["sample"].tolist(),
                [(source.sites.iloc[kept], source.read(kept))],
            )
            files = NewFiles([folder / "half.bed"], PredictSettings())
            table = score_files(files, models, folder, THREADS)["predictions"]
            by_status = table.groupby(["model", np.resize(is_case, len(table))])[
                "probability_at_prevalence"
            ]
            ratio = by_status.mean().unstack() @ [0.9, 0.1] / 0.1
            ends = (
                table[np.resize(~is_case, len(table))]
                .groupby("model")["percentile"]
                .quantile([0.1, 0.9])
                .unstack()
            )
            shown = (
                f"{model} {ratio[model]:.3f} ({low:.0f}, {high:.0f})"
                for model, low, high in ends.itertuples()
            )
            yield f"{folder.parent.name} {folder.name}, {name}", ", ".join(shown)
