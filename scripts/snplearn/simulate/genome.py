"""The variants of a simulated study, and their true effects."""

import numpy as np
import pandas as pd

from snplearn.core.seeds import stream
from snplearn.genotypes import apoe
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.sites import variant_names
from snplearn.simulate.design import Design

APOE_FREQUENCIES = {"rs429358": 0.2, "rs7412": 0.08}
_BASES = np.array(list("ACGT"))


def lay_out(design: Design) -> pd.DataFrame:
    """One row per variant in genome order, with its `block`, `frequency` and true effect.

    `role` is apoe, additive, recessive, heterozygote, pair, polygenic, batch or none.
    """
    rng = stream(design.seed, "simulate", "genome")
    rare = round(design.variants * design.rare_share)
    common = design.variants - rare - len(APOE_FREQUENCIES)
    block = np.r_[np.arange(common) // design.block_size, common + np.arange(rare)]
    block = pd.factorize(block)[0]
    blocks = block.max() + 1
    chrom, start = place_blocks(design, rng.permutation(blocks))

    frequency = rng.uniform(0.05, 0.5, blocks)[block] * rng.uniform(0.9, 1.1, len(block))
    # As in exomes, most rare variants are seen in a handful of people.
    frequency[common:] = 10 ** (-4.3 + 2.3 * rng.random(rare) ** 2)
    frequency[common:] = np.maximum(frequency[common:], 0.5 / design.people)
    variants = pd.DataFrame(
        {
            "chrom": chrom[block].astype(str),
            "pos": start[block] + 7 * (np.arange(len(block)) % design.block_size),
            "id": ".",
            **draw_alleles(len(block), rng),
            "block": block,
            "frequency": frequency,
            "rare": np.arange(len(block)) >= common,
            "role": "none",
            "effect": 0.0,
            "pair": 0,
        }
    )
    _plant(variants, design, rng)
    variants = pd.concat([variants, _apoe_rows(design, blocks)])
    variants = variants.sort_values(["chrom", "pos"], key=lambda column: column.astype(int))
    variants.insert(0, "variant", variant_names(variants))
    return variants.reset_index(drop=True)


def draw_alleles(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    ref = rng.integers(4, size=count)
    return {"ref": _BASES[ref], "alt": _BASES[(ref + rng.integers(1, 4, count)) % 4]}


def place_blocks(design: Design, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Spread blocks evenly over the autosomes."""
    lengths = np.array([BUILDS[design.build]["lengths"][chrom] for chrom in range(1, 23)])
    starts = np.cumsum(lengths) - lengths
    place = ((slots + 0.5) * lengths.sum() / len(slots)).astype(np.int64)
    chrom = np.searchsorted(starts, place, side="right")
    return chrom, place - starts[chrom - 1] + 1


def _plant(variants: pd.DataFrame, design: Design, rng: np.random.Generator) -> None:
    common = variants[~variants["rare"] & (variants["chrom"] != apoe.REGION[0])]
    may_act = ~common["chrom"].astype(int).isin(design.null_chromosomes)
    # One causal variant per 5 Mb bin, in every second bin, so that loci stay apart.
    bins = common.assign(bin=common["pos"] // 5_000_000)[may_act].sample(frac=1, random_state=rng)
    free = iter(bins[bins["bin"] % 2 == 0].drop_duplicates(["chrom", "bin"]).index)

    def plant(role: str, effect: float, pair: int = 0, frequency: float | None = None) -> None:
        row = next(free)
        mates = variants["block"] == variants.at[row, "block"]
        variants.loc[mates, "frequency"] = frequency or rng.uniform(*design.causal_frequency)
        variants.loc[row, ["role", "effect", "pair"]] = [role, effect, pair]

    for locus in range(design.additive_loci):
        plant("additive", np.log(design.additive_odds_ratio) * (-1) ** locus)
    for _ in range(design.recessive_loci):
        plant("recessive", np.log(design.recessive_odds_ratio))
    for _ in range(design.heterozygote_loci):
        plant("heterozygote", np.log(design.heterozygote_odds_ratio))
    for member in range(2 * design.pairs):
        plant("pair", design.pair_effect, member // 2 + 1)
    for maf, odds_ratio in design.listed_loci:
        plant("additive", np.log(odds_ratio), frequency=maf)

    taken = variants.loc[variants["role"] != "none", "block"]
    others = rng.permutation(common.index[~common["block"].isin(taken)])
    batch, others = np.split(others, [design.batch_variants])
    variants.loc[batch, "role"] = "batch"
    if design.polygenic_sd:
        small = others[may_act[others]][: max(round(design.polygenic_share * len(common)), 1)]
        frequency = variants.loc[small, "frequency"]
        sd = design.polygenic_sd / np.sqrt(np.sum(2 * frequency * (1 - frequency)))
        variants.loc[small, "role"] = "polygenic"
        variants.loc[small, "effect"] = rng.normal(0, sd, len(small))


def _apoe_rows(design: Design, block: int) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "chrom": apoe.REGION[0],
            "pos": [BUILDS[design.build]["apoe"][marker] for marker in apoe.MARKERS],
            "id": apoe.MARKERS,
            "ref": ["T", "C"],
            "alt": ["C", "T"],
            "block": block,
            "frequency": [APOE_FREQUENCIES[marker] for marker in apoe.MARKERS],
            "rare": False,
            "role": "apoe",
            "effect": np.log([design.e4_odds_ratio, design.e2_odds_ratio]),
            "pair": 0,
        }
    )
