"""Duplicates and relatives among the samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.core.parallel import EVERYTHING, Shard
from snplearn.genotypes.matrix import Genotypes
from snplearn.samples.ancestry import ancestry_outliers
from snplearn.samples.facts import KinshipFacts
from snplearn.samples.kinship import DUPLICATE, kinship_threshold, related_pairs
from snplearn.stats.graphs import greedy_independent, linked_groups

COPY = "duplicate"


@dataclass(frozen=True)
class Kinship:
    samples: pd.DataFrame  # gains `person`, which duplicates share, and `unrelated`
    relatives: pd.DataFrame  # sample, other_sample, kinship
    all_relatives: pd.DataFrame  # with any that a high `max_kinship` passes over
    facts: KinshipFacts


def search_pairs(
    genotypes: Genotypes,
    markers: pd.DataFrame,
    max_kinship: float | str | None,
    threads: int,
    shard: Shard = EVERYTHING,
) -> Floats:
    """A shard's rows of first person, second person and kinship, down to first cousins at least."""
    threshold, usual = (
        kinship_threshold(markers, genotypes.sample_count, each)[0]
        for each in (max_kinship, "auto")
    )
    if threshold is None:
        return np.zeros((0, 3))
    return np.column_stack(
        related_pairs(genotypes, markers, min(threshold, usual or threshold), threads, shard)
    )


def find_relatives(
    genotypes: Genotypes,
    samples: pd.DataFrame,
    markers: pd.DataFrame,
    max_kinship: float | str | None,
    threads: int,
    drop_outliers: bool = False,
    searched: Sequence[Floats] = (),
) -> Kinship:
    """Give duplicates, and any ancestry outliers, a `reason`.

    `genotypes` holds the store's rows, for the samples that have no `reason` yet. Other jobs
    may have `searched` for the pairs.
    """
    samples, studied = samples.copy(), samples.index[samples["reason"].isna()]
    threshold, note = kinship_threshold(markers, len(studied), max_kinship)
    pairs = np.concatenate(searched or [search_pairs(genotypes, markers, max_kinship, threads)])
    first, second, kinship = pairs[:, 0].astype(np.int64), pairs[:, 1].astype(np.int64), pairs[:, 2]
    names = np.sort(
        [samples["sample"][studied].to_numpy()[side] for side in (first, second)], axis=0
    )
    found = pd.DataFrame({"sample": names[0], "other_sample": names[1]}, dtype="str")
    found = found.assign(kinship=kinship).sort_values(["sample", "other_sample"])
    relatives = found[found["kinship"] > (threshold or 0)]

    same = kinship > DUPLICATE
    samples["person"] = pd.Series(linked_groups(len(studied), first[same], second[same]), studied)
    samples.loc[worse_copies(samples.loc[studied]), "reason"] = COPY
    if drop_outliers:

        def unrelated_without(far: Flags) -> Indices:
            return np.flatnonzero(
                unrelated_kept(samples.drop(studied[far]), relatives).reindex(
                    studied, fill_value=False
                )
            )

        far = samples["person"][
            studied[ancestry_outliers(genotypes, unrelated_without, markers, threads)]
        ]
        samples.loc[samples["person"].isin(far), "reason"] = "outlying ancestry"
    samples["unrelated"] = unrelated_kept(samples, relatives)
    return Kinship(samples, relatives, found, KinshipFacts(threshold=threshold, note=note))


def worse_copies(samples: pd.DataFrame) -> pd.Index:
    """The rows of all but the best called sample of each `person`."""
    ordered = samples.sort_values(["call_rate", "sample"], ascending=[False, True])
    return ordered.index[ordered.duplicated("person")]


def unrelated_kept(
    samples: pd.DataFrame, relatives: pd.DataFrame, preferred: pd.Series[bool] | None = None
) -> pd.Series[bool]:
    """Flag a large set with no relatives in it, among the samples that have no `reason`."""
    kept = samples.loc[samples["reason"].isna(), "sample"].sort_values()
    chosen = unrelated_flags(
        kept, relatives, None if preferred is None else preferred[kept.index].to_numpy()
    )
    return samples.index.to_series().isin(kept.index[chosen])


def unrelated_flags(
    ids: pd.Series[str], relatives: pd.DataFrame, preferred: Flags | None = None
) -> Flags:
    """Flag a large set with no relatives in it. The `preferred` are taken first."""
    first, second, _ = pairs_among(relatives, ids)
    return greedy_independent(len(ids), first, second, None if preferred is None else ~preferred)


def no_relatives() -> pd.DataFrame:
    return pd.DataFrame(columns=["sample", "other_sample", "kinship"])


def pairs_among(pairs: pd.DataFrame, samples: pd.Series[str]) -> tuple[Indices, Indices, Array]:
    """The pairs that lie within `samples`, as places in it, and their kinship."""
    first, second = (pd.Index(samples).get_indexer(pairs[c]) for c in ("sample", "other_sample"))
    inside = (first >= 0) & (second >= 0)
    return first[inside], second[inside], pairs["kinship"].to_numpy(float)[inside]


def relationship_matrix(pairs: pd.DataFrame, samples: pd.Series[str]) -> csr_array:
    """Twice the kinship of each of those pairs."""
    first, second, kinship = pairs_among(pairs, samples)
    once = csr_array((2 * kinship, (first, second)), shape=(len(samples),) * 2)
    return (once + once.T).tocsr()
