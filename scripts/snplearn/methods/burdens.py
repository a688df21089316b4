"""Who carries a rare variant of each gene and mask, for models to use as they would a variant."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, load_npz, save_npz, vstack

from snplearn.annotation.burden import Burden
from snplearn.annotation.masks import VariantSets, selected, variant_sets
from snplearn.annotation.settings import SYNONYMOUS, GeneTestSettings, Mask
from snplearn.association.null_model import NullModel
from snplearn.association.set_tests import FEWEST_CARRIERS
from snplearn.association.sparse_scores import SparseScores
from snplearn.core.arrays import Indices
from snplearn.core.parallel import parallel
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sparse import called, rare_alleles, sparse_block

FALSE_DISCOVERY_RATE = 0.5  # of those offered to a model, whose validation people then judge them


@dataclass(frozen=True)
class Burdens:
    sets: VariantSets  # its table gains each one's name, definition and too_common
    carriers: csr_array  # (sets, people)

    @classmethod
    def count(
        cls,
        gene_variants: pd.DataFrame,
        variants: pd.DataFrame,
        genotypes: Genotypes,
        settings: GeneTestSettings,
        threads: int,
    ) -> Burdens:
        sets = variant_sets(gene_variants[gene_variants["frequency"] < 0.5], variants, settings)
        table = sets.table
        names = table["gene"] + " " + table["mask"] + " <" + table["max_maf"].astype("str")
        sets = sets._replace(table=table.assign(name=names))
        sets = sets.take(((table["mask"] != SYNONYMOUS) & ~names.duplicated()).to_numpy())

        def carriers_of(span: slice) -> csr_array:
            places, members = sets.take(span).compact()
            alleles = rare_alleles(
                genotypes.take(places), variants["frequency"].to_numpy()[places] > 0.5
            )
            return (members @ called(alleles)) > 0

        blocks = parallel(carriers_of, sets.blocks(sparse_block(genotypes)), threads, "burdens")
        carriers = vstack(
            [csr_array((0, genotypes.sample_count), dtype=bool), *blocks], format="csr"
        )
        burdens = cls(sets._replace(table=_defined(sets.table, gene_variants, settings)), carriers)
        return burdens.take(np.flatnonzero(np.diff(carriers.indptr) >= FEWEST_CARRIERS))

    def take(self, rows: Indices) -> Burdens:
        return Burdens(self.sets.take(rows), self.carriers[rows])

    def for_people(self, people: Indices) -> Burdens:
        return replace(self, carriers=self.carriers[:, people])

    @property
    def names(self) -> pd.Series[str]:
        return self.sets.table["name"]

    def described(self, rows: Indices) -> dict[str, Burden]:
        return {
            row["name"]: Burden(
                gene=row["gene"],
                mask=Mask.model_validate_json(row["definition"]),
                max_maf=row["max_maf"],
                too_common=row["too_common"].split(),
            )
            for _, row in self.sets.table.iloc[rows].iterrows()
        }

    def promising(self, null: NullModel, snp_set: Indices, most: int) -> Indices:
        """The best mask of each gene that stands out in the null model's people, within a SNP set."""
        outside = np.ones(self.sets.members.shape[1])
        outside[snp_set] = 0
        rows = np.flatnonzero(self.sets.members @ outside == 0)
        p = SparseScores(null).test(self.carriers[rows][:, null.people].astype(float)).p
        order = np.argsort(p, kind="stable")
        order = order[~self.sets.table["gene"].iloc[rows[order]].duplicated().to_numpy()]
        passing = p[order] * len(rows) <= FALSE_DISCOVERY_RATE * np.arange(1, len(order) + 1)
        return rows[order[: min(np.flatnonzero(passing).max(initial=-1) + 1, most)]]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.sets.table.to_parquet(folder / "sets.parquet", index=False)
        save_npz(folder / "members", self.sets.members, compressed=False)
        save_npz(folder / "carriers", self.carriers, compressed=False)

    @classmethod
    def load(cls, folder: Path) -> Burdens:
        sets = VariantSets(
            pd.read_parquet(folder / "sets.parquet"), load_npz(folder / "members.npz")
        )
        return cls(sets, load_npz(folder / "carriers.npz"))


def _defined(
    table: pd.DataFrame, gene_variants: pd.DataFrame, settings: GeneTestSettings
) -> pd.DataFrame:
    table = table.assign(definition="", too_common="")
    for name, mask in settings.all_masks.items():
        chosen = gene_variants[selected(mask, gene_variants)]
        for limit in settings.max_maf:
            common = chosen[chosen["frequency"] >= limit].sort_values("variant")
            listed = (common["variant"] + " ").groupby(common["gene"]).sum()
            own = (table["mask"] == name) & (table["max_maf"] == limit)
            table.loc[own, "definition"] = mask.model_dump_json()
            table.loc[own, "too_common"] = listed.reindex(table["gene"][own], fill_value="").array
    return table
