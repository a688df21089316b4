"""From the tests of each gene's rare variants to confirmed genes."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtri

from snplearn.annotation.masks import VariantSets
from snplearn.annotation.settings import SYNONYMOUS
from snplearn.association.multiplicity import ALPHA, SHARES
from snplearn.association.set_tests import TESTS, Drift, is_pooled, set_tests
from snplearn.association.sparse_scores import SparseScores
from snplearn.core.arrays import Indices, evenly
from snplearn.core.parallel import parallel
from snplearn.discovery.evidence import variant_tests
from snplearn.discovery.findings import Findings
from snplearn.discovery.search import Search
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sparse import called, rare_alleles, sparse_block
from snplearn.samples.relatives import relationship_matrix
from snplearn.stats.quadratic import cauchy_combination

GENE = ["gene", "chrom"]
P_VALUES = [f"p_{test}" for test in TESTS]
REPEATED_BELOW_P = 1e-3
HAPLOTYPE_REACH = 5_000_000  # a rare allele is young, and still rides on a long haplotype
FEWEST_CONTROLS = 20  # genes; in fewer, one locus could pass for a drift of them all
MOST_CONTROLS = 100_000  # variants


@dataclass(frozen=True)
class GeneSearch:
    common: Search  # of the common variants
    sets: VariantSets

    def tables(self, gene_variants: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """genes, the tests of each of their masks, and the variants of the confirmed ones."""
        tests = self._test_all()
        is_control = tests["mask"] == SYNONYMOUS
        alone, control = _combined(tests[~is_control]), _combined(tests[is_control])
        genes = alone.assign(p_alone=alone["p"], given=pd.Series(dtype="str"))
        promising = alone.index[alone["p"] < REPEATED_BELOW_P]
        for gene, repeated in zip(promising, self._repeat(promising), strict=True):
            if repeated is not None:
                weaker = repeated["p"] > genes.at[gene, "p"]
                changed = repeated if weaker else repeated[["given"]]
                genes.loc[gene, changed.index] = changed
        genes = self._described(genes.assign(p_synonymous=control["p"]))
        return {
            "gene_results": genes.drop(columns="set"),
            "gene_tests": self._with_interval(tests),
            "gene_variants": self._variants_of(genes[genes["confirmed"]], gene_variants),
        }

    @cached_property
    def drift(self) -> Drift:
        sets = self.sets.take((self.sets.table["mask"] == SYNONYMOUS).to_numpy())
        if sets.table["gene"].nunique() < FEWEST_CONTROLS:
            return Drift()
        controls = sets.compact()[0]
        controls = controls[evenly(len(controls), MOST_CONTROLS)]

        def totals(span: slice) -> np.ndarray:
            alleles = self._alleles(self.common.genotypes, controls[span])
            counts: np.ndarray = np.array([~is_pooled(alleles), is_pooled(alleles)]) @ abs(alleles)
            return counts

        blocks = self.common.genotypes.take(controls).scan(totals, self.common.threads)
        counts = sum(blocks, np.zeros((2, len(self.common.nulls.group))))
        return Drift.of_controls(SparseScores(self.common.nulls.of_part(0)), counts)

    @cached_property
    def _relatives(self) -> csr_array:
        people = self.common.study.participants
        return relationship_matrix(
            people.relatives, people.samples["sample"].iloc[self.common.nulls.group.people]
        )

    def _alleles(self, genotypes: Genotypes, places: Indices) -> csr_array:
        return rare_alleles(
            genotypes.take(places), self.common.variants["frequency"].to_numpy()[places] > 0.5
        )

    def _test(self, sets: VariantSets, scores: SparseScores, genotypes: Genotypes) -> pd.DataFrame:
        places, members = sets.compact()
        ratio = float(np.median(self.common.nulls.variance_ratio[places])) if len(places) else 1.0
        found = set_tests(scores, self._alleles(genotypes, places), members, ratio, self.drift)
        tested = sets.table.iloc[found.index]
        return tested.join(found.set_axis(tested.index))

    def _test_all(self) -> pd.DataFrame:
        search, members = self.common, self.sets.members
        parts = search.nulls.part[members.indices[members.indptr[:-1]]]

        @lru_cache(search.threads + 1)
        def scores_of(part: int) -> SparseScores:
            return SparseScores(search.nulls.of_part(part, keep=False), self._relatives)

        blocks = [
            (part, own.take(span))
            for part in np.unique(parts)
            for own in [self.sets.take(parts == part)]
            for span in own.blocks(sparse_block(search.genotypes))
        ]
        nothing = self._test(self.sets.take(slice(0)), scores_of(0), search.genotypes)
        tables = parallel(
            lambda block: self._test(block[1], scores_of(block[0]), search.genotypes),
            blocks,
            search.threads,
            "genes",
        )
        return pd.concat([nothing, *tables]).sort_index()

    def _repeat(self, genes: pd.Index) -> list[pd.Series[float] | None]:
        """Each gene's row given the common findings nearby, if there are any."""
        table, variants = self.sets.table, self.common.variants
        rows = table[table["mask"] != SYNONYMOUS].reset_index().groupby(GENE)["index"]
        sets = [self.sets.take(rows.get_group(gene).to_numpy()) for gene in genes]
        if not sets:
            return []
        search = replace(self.common, threads=1)
        findings = Findings(
            self.common, variant_tests(self.common, np.zeros(len(variants)), np.zeros(0, int))
        )
        positions = variants["pos"].to_numpy()

        def repeat(own: VariantSets) -> pd.Series[float] | None:
            places = own.members.indices
            signals = [
                signal
                for signal in findings.signals_beside(places[0])
                if signal not in places
                and search.on_one_chromosome(signal, places[0])
                and np.abs(positions[places] - positions[signal]).min() <= HAPLOTYPE_REACH
            ]
            if not signals:
                return None
            given = search.given(places[0], signals)
            people = search.nulls.group.people.searchsorted(given.null.people)
            scores = SparseScores(given.null, self._relatives[people][:, people])
            again = _combined(self._test(own, scores, given.genotypes))
            row = again.iloc[0].copy() if len(again) else pd.Series({"p": 1.0}, dtype=object)
            row["given"] = " ".join(variants["variant"].iloc[signals])
            return row

        return list(parallel(repeat, sets, self.common.threads, "genes beside loci"))

    def _with_interval(self, table: pd.DataFrame) -> pd.DataFrame:
        kind, reach = self.common.kind, ndtri(1 - ALPHA / 2) * table["error"]
        ends = {
            "": table["effect"],
            "_low": table["effect"] - reach,
            "_high": table["effect"] + reach,
        }
        shown = {kind.effect + end: kind.shown(values) for end, values in ends.items()}
        return table.drop(columns=["effect", "error"]).assign(**shown)

    def _described(self, genes: pd.DataFrame) -> pd.DataFrame:
        members, variants = self.sets.members[genes["set"].to_numpy(int)], self.common.variants
        strongest = pd.Series(self.common.additive[members.indices], members.indices)
        leads = strongest.groupby(members.tocoo().coords[0]).idxmax().to_numpy(int)
        corrected = (genes["p"] * len(genes) / SHARES["gene"]).clip(upper=1)
        genes = self._with_interval(genes).assign(
            p_confirmed=corrected,
            confirmed=corrected <= ALPHA,
            variant=variants["variant"].array.take(leads),
        )
        first = ["p", "p_confirmed", "confirmed", "mask", "max_maf", "test"]
        return (
            genes[[*first, *genes.columns.drop(first)]]
            .sort_values("p", kind="stable")
            .reset_index()
        )

    def _variants_of(self, genes: pd.DataFrame, gene_variants: pd.DataFrame) -> pd.DataFrame:
        """Those of any mask that counts, and whether each is in the gene's best."""
        table, search = self.sets.table, self.common
        own = self.sets.take(
            (table["gene"].isin(genes["gene"]) & (table["mask"] != SYNONYMOUS)).to_numpy()
        )
        row, place = own.members.tocoo().coords
        listed = pd.DataFrame({"gene": own.table["gene"].array.take(row), "place": place})
        listed["in_best_mask"] = own.table.index[row].isin(genes["set"])
        listed = listed.groupby(["gene", "place"], as_index=False).any()
        listed = (
            genes[["gene"]]
            .drop_duplicates()
            .merge(listed)
            .merge(
                gene_variants.drop_duplicates(["gene", "place"])[["gene", "place", "consequence"]]
            )
        )
        places = listed.pop("place").to_numpy()
        carrying, trait = (
            called(self._alleles(search.genotypes, places)) > 0,
            search.nulls.group.trait,
        )
        groups = (
            trait.groups
            if len(trait.groups) > 1
            else dict(zip(["high", "low"], [trait.is_high, ~trait.is_high], strict=True))
        )
        return listed.join(
            search.variants[["variant", "id", "pos"]].iloc[places].reset_index(drop=True)
        ).assign(
            **{f"carriers_{name}": carrying @ group.astype(int) for name, group in groups.items()},
            p=10 ** -search.additive[places],
        )


def _combined(tests: pd.DataFrame) -> pd.DataFrame:
    """By gene: the p over its masks and tests, and the row of the best."""
    gene, p = tests.groupby(GENE, sort=False).ngroup().to_numpy(), tests[P_VALUES].to_numpy()
    best = pd.Series(p.min(axis=1)).groupby(gene).idxmin().to_numpy(int)
    rows = tests.drop(columns=P_VALUES).iloc[best].reset_index(names="set").set_index(GENE)
    return rows.assign(
        p=cauchy_combination(p.ravel(), gene.repeat(len(TESTS))),
        test=pd.array(list(TESTS), dtype="str").take(p[best].argmin(axis=1)),
    )
