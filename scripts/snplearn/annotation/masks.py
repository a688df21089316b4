"""The sets of variants that are tested together: one for each gene, mask and frequency limit."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from snplearn.annotation.settings import ANY_VARIANT, LOF, GeneTestSettings, Mask
from snplearn.core.arrays import Array, Flags, Indices
from snplearn.core.errors import InputError, examples

SETS_PER_VARIANT = 2  # roughly


class VariantSets(NamedTuple):
    table: pd.DataFrame  # gene, chrom, mask and max_maf, gene by gene along the genome
    members: csr_array  # (sets, places)

    def take(self, sets: Array | slice) -> VariantSets:
        return VariantSets(self.table.iloc[sets], self.members[sets])

    def compact(self) -> tuple[Indices, csr_array]:
        """The places that any set holds, and the members among those."""
        places, columns = np.unique(self.members.indices, return_inverse=True)
        shape = (len(self.table), len(places))
        return places, csr_array((self.members.data, columns, self.members.indptr), shape=shape)

    def blocks(self, size: int) -> list[slice]:
        """Runs of whole genes, with about `size` variants each."""
        starts = np.flatnonzero(self.table["gene"] != self.table["gene"].shift())
        starts = starts[
            np.unique(self.members.indptr[starts] // (SETS_PER_VARIANT * size), return_index=True)[
                1
            ]
        ]
        return [slice(*ends) for ends in pairwise([*starts, len(self.table)])]


def selected(mask: Mask, effects: pd.DataFrame) -> Flags:
    """Scores such as REVEL judge missense variants, so a loss of function needs none."""
    chosen = effects["consequence"].isin(mask.consequences) | effects["category"].isin(
        mask.consequences
    )
    for score, lowest in mask.scores.items():
        chosen &= (effects[score] >= lowest) | (effects["consequence"] == LOF)
    return chosen.to_numpy()


def require_known_classes(settings: GeneTestSettings, effects: pd.DataFrame) -> None:
    """A mask that can select nothing is a mistake, and so is a table that fills no mask."""
    known = sorted(
        {*effects["category"].unique(), *effects["consequence"].dropna().unique()} - {""}
    )
    for name, mask in settings.masks.items():
        if not selected(mask, effects).any() or set(mask.consequences) - {*known, LOF}:
            raise InputError(
                f"gene_tests.masks.{name} names a consequence that no variant has, or scores that none "
                f"reaches. The annotation has {examples(known, 20)}."
            )
    if not settings.masks and len(effects) and effects["consequence"].isna().all():
        raise InputError(
            f"None of the annotation's categories ({examples(known, 20)}) is LoF, missense or "
            "synonymous. Name those to test in `gene_tests.masks`."
        )


def variant_sets(
    gene_variants: pd.DataFrame, variants: pd.DataFrame, settings: GeneTestSettings
) -> VariantSets:
    kept = gene_variants[gene_variants["place"] >= 0].sort_values(["place", "gene"])
    kept = kept.drop_duplicates(["place", "gene"])
    kept = kept.assign(chrom=variants["chrom"].array.take(kept["place"].to_numpy()))
    gene = kept.groupby(["gene", "chrom"], sort=False).ngroup().to_numpy()
    masks = settings.all_masks
    if (kept["consequence"] == ANY_VARIANT).all():
        masks = {ANY_VARIANT: Mask(consequences=[ANY_VARIANT])}
    kinds = pd.MultiIndex.from_product([list(masks), settings.max_maf], names=["mask", "max_maf"])
    minor = np.minimum(kept["frequency"], 1 - kept["frequency"]).to_numpy()
    chosen = {name: selected(mask, kept) for name, mask in masks.items()}
    kind, row = np.nonzero([chosen[name] & (minor < limit) for name, limit in kinds])
    _, first, own = np.unique(gene[row] * len(kinds) + kind, return_index=True, return_inverse=True)
    table = kept[["gene", "chrom"]].iloc[row[first]].reset_index(drop=True)
    members = csr_array(
        (np.ones(len(row)), (own, kept["place"].to_numpy()[row])), shape=(len(table), len(variants))
    )
    return VariantSets(table.join(kinds[kind[first]].to_frame(index=False)), members)
