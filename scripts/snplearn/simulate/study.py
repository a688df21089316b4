"""Write a simulated study to a folder."""

from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.arrays import Calls, Floats
from snplearn.core.parallel import parallel
from snplearn.core.seeds import stream
from snplearn.core.tables import write_table
from snplearn.simulate.annotation import write_annotation
from snplearn.simulate.design import Design
from snplearn.simulate.genome import lay_out
from snplearn.simulate.people import Population
from snplearn.simulate.writers import Chunks, write_bed, write_vcf

BLOCKS_PER_CHUNK = 256


def simulate(design: Design, genotypes: Path, threads: int = 1) -> None:
    """Write `genotypes` (.vcf.gz or .bed) and, beside it, phenotypes, annotation and truth."""
    variants, population = lay_out(design), Population(design)
    risk = np.zeros(design.people)
    planted: dict[int, Calls] = {}

    def draw(numbered: tuple[int, pd.DataFrame]) -> tuple[pd.DataFrame, Calls, Calls]:
        number, chunk = numbered
        rng = stream(design.seed, "simulate", "genotypes", number)
        calls = population.true_calls(chunk, rng)
        return chunk, calls, population.observed_calls(calls, chunk, rng)

    def chunks() -> Chunks:
        runs = variants.groupby(pd.factorize(variants["block"])[0] // BLOCKS_PER_CHUNK)
        for chunk, calls, seen in parallel(draw, iter(runs), threads, "simulating"):
            small = (chunk["role"] == "polygenic").to_numpy()
            risk[:] += chunk["effect"].to_numpy()[small] @ calls[small]
            large = ~chunk["role"].isin(["none", "batch", "polygenic"])
            planted.update(zip(chunk.index[large], calls[large], strict=True))
            yield chunk, seen

    folder = genotypes.parent
    folder.mkdir(parents=True, exist_ok=True)
    if genotypes.suffix == ".bed":
        write_bed(genotypes, population.samples, chunks())
    else:
        write_vcf(genotypes, population.samples, chunks(), design.build)

    risk += _planted_risk(variants, planted)
    e4, e2 = (planted[row] for row in variants.index[variants["role"] == "apoe"])
    phenotypes, people = population.outcomes(risk - risk.mean(), e4, e2)
    write_table(phenotypes, folder / "phenotypes.tsv")
    write_table(people, folder / "truth_people.tsv")
    write_annotation(variants, folder)
    truth = variants[variants["role"] != "none"]
    write_table(
        truth[["variant", "chrom", "pos", "role", "effect", "pair", "frequency"]],
        folder / "truth_variants.tsv",
    )


def _planted_risk(variants: pd.DataFrame, planted: dict[int, Calls]) -> Floats:
    risk = np.zeros(len(next(iter(planted.values()))))
    for row, calls in planted.items():
        codings = {"additive": calls, "recessive": calls == 2, "heterozygote": calls == 1}
        risk += variants.at[row, "effect"] * codings.get(variants.at[row, "role"], 0)
    for _, pair in variants[variants["role"] == "pair"].groupby("pair"):
        first, second = (planted[row] - 2 * pair.at[row, "frequency"] for row in pair.index)
        risk += pair["effect"].iloc[0] * first * second
    return risk
