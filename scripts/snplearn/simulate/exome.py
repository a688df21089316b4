"""The rare coding variants of a simulated study: their genes, consequences, carriers and effects."""

from pathlib import Path

import numpy as np
import pandas as pd
import pysam

from snplearn.annotation.settings import CLASSES, LOF, MISSENSE, SYNONYMOUS
from snplearn.core.arrays import Calls
from snplearn.core.seeds import stream
from snplearn.genotypes.sites import variant_names
from snplearn.simulate.annotation import gtf_line
from snplearn.simulate.design import Design
from snplearn.simulate.genome import draw_alleles, place_blocks
from snplearn.simulate.people import Population
from snplearn.simulate.writers import vcf_meta

CLASS_SHARES = [0.08, 0.6, 0.32]
SPACING = 23  # bases between a gene's variants
PATTERNS = ["lof", "damaging", "mixed"]
_TERMS = {LOF: "stop_gained", MISSENSE: "missense_variant", SYNONYMOUS: "synonymous_variant"}
_FIELD = (
    "Consequence annotations, simulated in VEP's form. Format: Allele|Consequence|SYMBOL|BIOTYPE"
)


def lay_out_exome(design: Design) -> pd.DataFrame:
    """One row per variant in genome order, with its `gene`, `consequence` and true `effect`.

    `pattern` says how a planted gene acts: by loss of function, by all damaging variants, or both ways.
    """
    rng = stream(design.seed, "simulate", "exome")
    sizes = np.ceil(design.variants_per_gene * rng.lognormal(-0.18, 0.6, design.genes)).astype(int)
    planted = rng.permutation(design.genes)[: design.planted_genes]
    sizes[planted] = np.maximum(sizes[planted], 2 * design.variants_per_gene)
    chrom, start = place_blocks(design, np.arange(design.genes))
    gene = np.repeat(np.arange(design.genes), sizes)
    kind = rng.choice(len(CLASSES), len(gene), p=CLASS_SHARES)
    # Half are singletons, and selection keeps a loss of function the rarest.
    least, most = 0.5 / design.people, np.where(kind == 0, 0.002, 0.009)
    frequency = least * np.maximum(most / least, 1) ** (rng.random(len(gene)) ** 3.5)
    variants = pd.DataFrame(
        {
            "chrom": chrom[gene].astype(str),
            "pos": start[gene]
            + 101
            + SPACING * (np.arange(len(gene)) - (sizes.cumsum() - sizes)[gene]),
            "id": ".",
            **draw_alleles(len(gene), rng),
            "block": gene,
            "gene": pd.Series(gene + 1).astype("str").radd("EXO"),
            "consequence": np.take(CLASSES, kind),
            "frequency": frequency,
            "ancestry": rng.choice([0, 1, -1], len(gene), p=[0.5, 0.3, 0.2]),  # -1 is both
            "role": "none",
            "pattern": "none",
            "effect": 0.0,
        }
    )
    for number, own in enumerate(gene == each for each in planted):
        pattern = PATTERNS[number % len(PATTERNS)]
        causal = own & (kind <= (pattern != "lof"))
        # Effects are scaled so that each gene is about as hard to find.
        size = np.sqrt(design.gene_variance / np.sum(2 * frequency[causal]).clip(1e-9))
        signs = rng.choice([-1.5, 1.5], causal.sum()) if pattern == "mixed" else 1
        variants.loc[causal, "effect"] = signs * min(size, 3)
        variants.loc[own, "pattern"] = pattern
    return variants.assign(variant=variant_names(variants))


def exome_calls(population: Population, variants: pd.DataFrame, rng: np.random.Generator) -> Calls:
    """(variants, people), for a run of whole genes. Relatives inherit each gene's haplotypes."""
    people, calls = population.design.people, []
    for _, own in variants.groupby("block"):
        counts = 1 + rng.poisson((2 * people * own["frequency"] - 1).clip(0))
        row = np.repeat(np.arange(len(own)), counts)
        holder = rng.integers(people, size=len(row))
        for ancestry in (0, 1):
            private = own["ancestry"].to_numpy()[row] == ancestry
            holder[private] = rng.choice(
                np.flatnonzero(population.ancestry == ancestry), private.sum()
            )
        haplotypes = np.zeros((2, people, len(own)), np.int8)
        haplotypes[rng.integers(2, size=len(row)), holder, row] = 1
        for side, heir, source in (each.inherit(rng) for each in population.families.values()):
            haplotypes[side, heir] = haplotypes[side, source]
        haplotypes[:, population.duplicates[1]] = haplotypes[:, population.duplicates[0]]
        calls.append((haplotypes[0] + haplotypes[1]).T)
    return np.ascontiguousarray(np.concatenate(calls))


def write_exome_annotation(variants: pd.DataFrame, folder: Path, build: str) -> None:
    """consequences.vcf.gz, and the genes as more lines of genes.gtf."""
    entries = variants["alt"] + "|" + variants["consequence"].map(_TERMS) + "|" + variants["gene"]
    sites = variants[["chrom", "pos", "id", "ref", "alt"]].assign(
        qual=".", filter="PASS", info="CSQ=" + entries + "|protein_coding"
    )
    header = [
        *vcf_meta(build),
        f'##INFO=<ID=CSQ,Number=.,Type=String,Description="{_FIELD}">',
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n",
    ]
    body = sites.assign(chrom="chr" + sites["chrom"]).to_csv(sep="\t", header=False, index=False)
    with pysam.BGZFile(str(folder / "consequences.vcf.gz"), "wb", None) as file:
        file.write(("\n".join(header) + body).encode())
    spans = variants.groupby(["chrom", "gene"], sort=False)["pos"].agg(["min", "max"]).reset_index()
    with open(folder / "genes.gtf", "a") as gtf:
        gtf.writelines(gtf_line(*span) for span in spans.to_numpy())
