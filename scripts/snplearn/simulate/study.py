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
from snplearn.simulate.exome import exome_calls, lay_out_exome, write_exome_annotation
from snplearn.simulate.genome import lay_out
from snplearn.simulate.outside import outside_statistics
from snplearn.simulate.people import Population
from snplearn.simulate.writers import Chunks, write_bed, write_vcf

BLOCKS_PER_CHUNK = 256
GENES_PER_CHUNK = 16


def simulate(design: Design, genotypes: Path, threads: int = 1) -> None:
    """Write `genotypes` (.vcf.gz or .bed) and, beside it, phenotypes, annotation and truth.

    A design with `genes` gives a second file, with exome_ before that name.
    """
    variants, population = lay_out(design), Population(design)
    risk = np.zeros(design.people)
    planted: dict[int, Calls] = {}
    outside: list[pd.DataFrame] = []

    def draw(numbered: tuple[int, pd.DataFrame]) -> tuple[pd.DataFrame, Calls, Calls]:
        number, chunk = numbered
        rng = stream(design.seed, "simulate", "genotypes", number)
        calls = population.true_calls(chunk, rng)
        return chunk, calls, population.observed_calls(calls, chunk, rng)

    def chunks() -> Chunks:
        runs = variants.groupby(pd.factorize(variants["block"])[0] // BLOCKS_PER_CHUNK)
        for chunk, calls, seen in parallel(draw, iter(runs), threads, "simulating"):
            if design.outside_people:
                rng = stream(design.seed, "simulate", "outside", len(outside))
                outside.append(outside_statistics(chunk, calls, design.outside_people, rng))
            small = (chunk["role"] == "polygenic").to_numpy()
            risk[:] += chunk["effect"].to_numpy()[small] @ calls[small]
            large = ~chunk["role"].isin(["none", "batch", "polygenic"])
            planted.update(zip(chunk.index[large], calls[large], strict=True))
            yield chunk, seen

    folder = genotypes.parent
    folder.mkdir(parents=True, exist_ok=True)
    _write(genotypes, population, chunks())
    write_annotation(variants, folder)
    if outside:
        write_table(pd.concat(outside), folder / "outside_gwas.tsv.gz")
    if design.genes:
        risk += _simulate_exome(population, genotypes.with_name(f"exome_{genotypes.name}"), threads)

    risk += _planted_risk(variants, planted)
    e4, e2 = (planted[row] for row in variants.index[variants["role"] == "apoe"])
    phenotypes, people = population.outcomes(risk - risk.mean(), e4, e2)
    write_table(phenotypes, folder / "phenotypes.tsv")
    write_table(people, folder / "truth_people.tsv")
    truth = variants[variants["role"] != "none"]
    write_table(
        truth[["variant", "chrom", "pos", "role", "effect", "pair", "frequency"]],
        folder / "truth_variants.tsv",
    )


def _write(path: Path, population: Population, chunks: Chunks) -> None:
    if path.suffix == ".bed":
        write_bed(path, population.samples, chunks)
    else:
        write_vcf(path, population.samples, chunks, population.design.build)


def _simulate_exome(population: Population, genotypes: Path, threads: int) -> Floats:
    """Write the rare coding variants with their consequences and truth. Returns the log odds from them."""
    design = population.design
    variants, risk = lay_out_exome(design), np.zeros(design.people)

    def draw(numbered: tuple[int, pd.DataFrame]) -> tuple[pd.DataFrame, Floats, Calls]:
        number, chunk = numbered
        rng = stream(design.seed, "simulate", "exome", number)
        calls, effects = exome_calls(population, chunk, rng), chunk["effect"].to_numpy()
        causal = effects != 0
        return chunk, effects[causal] @ calls[causal], population.observed_calls(calls, chunk, rng)

    def chunks() -> Chunks:
        runs = variants.groupby(variants["block"] // GENES_PER_CHUNK)
        for chunk, own, seen in parallel(draw, iter(runs), threads, "simulating the exome"):
            risk[:] += own
            yield chunk, seen

    _write(genotypes, population, chunks())
    write_exome_annotation(variants, genotypes.parent, design.build)
    planted = variants.loc[variants["pattern"] != "none", ["gene", "pattern"]]
    write_table(planted.drop_duplicates(), genotypes.with_name("truth_genes.tsv"))
    return risk


def _planted_risk(variants: pd.DataFrame, planted: dict[int, Calls]) -> Floats:
    risk = np.zeros(len(next(iter(planted.values()))))
    for row, calls in planted.items():
        codings = {"additive": calls, "recessive": calls == 2, "heterozygote": calls == 1}
        risk += variants.at[row, "effect"] * codings.get(variants.at[row, "role"], 0)
    for _, pair in variants[variants["role"] == "pair"].groupby("pair"):
        first, second = (planted[row] - 2 * pair.at[row, "frequency"] for row in pair.index)
        risk += pair["effect"].iloc[0] * first * second
    return risk
