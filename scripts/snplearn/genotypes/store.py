"""The genotype store: one PGEN file set per input file, read as one matrix."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.errors import InputError, examples
from snplearn.core.parallel import EVERYTHING, Shard
from snplearn.core.tables import is_in, read_table
from snplearn.genotypes.files import SKIPPED_SUFFIX, STORE_MARK
from snplearn.genotypes.formats.pgen import PgenChain, PgenFile
from snplearn.genotypes.formats.plink import (
    may_hold_dosages,
    read_records,
    read_samples,
    require_variant_count,
    variant_count,
)
from snplearn.genotypes.formats.source import require_in_every_file
from snplearn.genotypes.imputation import imputation_quality
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.seal import verify
from snplearn.genotypes.sites import is_autosomal, unique_names, variant_names

FORMAT_VERSION = 1
PVAR_HEADER = """##INFO=<ID=ID,Number=1,Type=String,Description="The ID in the input file">
##INFO=<ID=R2,Number=1,Type=Float,Description="Imputation quality">
##INFO=<ID=IMPUTED,Number=0,Type=Flag,Description="Imputed, not typed">
#CHROM\tPOS\tID\tREF\tALT\tFILTER\tINFO
"""


class Store:
    """Opens the .pgen files that `compress` wrote. A person whom one lacks has no calls in it."""

    def __init__(self, pgens: Sequence[str | Path]) -> None:
        self.paths = [Path(path) for path in pgens]
        for path in self.paths:
            _require_known_format(path)
            verify(path, quick=True)
        self._parts: dict[Path, pd.Index] = {}
        known: dict[bytes, pd.Index] = {}  # the files of one study mostly list the same people
        for path in filter(variant_count, self.paths):
            if (text := path.with_suffix(".psam").read_bytes()) not in known:
                known[text] = pd.Index(read_samples(path.with_suffix(".psam"))["sample"])
            self._parts[path] = known[text]
        if not self._parts:
            raise InputError("None of the genotype files holds a variant that can be used.")
        first, *others = known.values()
        self.samples = first.append(others).unique()

    def verify(self, shard: Shard = EVERYTHING) -> None:
        """Check every byte. Opening a store only samples its large files."""
        for path in self.paths[shard.share_of(len(self.paths))]:
            verify(path, quick=False)

    def genotypes(self, samples: Iterable[str] | None = None) -> Genotypes:
        """All rows of `samples`, in that order. By default, everyone."""
        wanted = self.samples if samples is None else pd.Index(samples)
        if not (known := is_in(wanted, self.samples)).all():
            raise InputError(f"{self.paths[0]} lacks the samples {examples(wanted[~known])}.")
        chain = PgenChain(
            [
                PgenFile(
                    path,
                    len(listed),
                    variant_count(path),
                    listed.get_indexer(wanted),
                    may_hold_dosages(path),
                )
                for path, listed in self._parts.items()
            ]
        )
        return Genotypes(chain, np.arange(chain.shape[0]))

    @cached_property
    def variants(self) -> pd.DataFrame:
        """By row: variant, chrom, pos, ref, alt, the input's id, filter, r2 and imputed."""
        records = [read_records(path.with_suffix(".pvar")) for path in self._parts]
        for path, listed in zip(self._parts, records, strict=True):
            require_variant_count(path, len(listed))
        table = pd.concat(records, ignore_index=True)
        # Names are unique within a file already, but two files may share a variant.
        names = table["id"] if len(records) == 1 else unique_names(variant_names(table))
        ids = table["info"].str.replace(r"^ID=|;.*", "", regex=True)
        quality = imputation_quality(table.assign(allele=1), PVAR_HEADER)
        table = table.assign(variant=names, id=ids).join(quality)
        return table[["variant", "chrom", "pos", "ref", "alt", "id", "filter", "r2", "imputed"]]

    def require_autosomes_of(self, samples: pd.Series[str]) -> None:
        for path, listed in self._parts.items():
            lacking = samples[~samples.isin(listed)] if len(listed) < len(self.samples) else []
            if len(lacking) and is_autosomal(read_records(path.with_suffix(".pvar"))).any():
                require_in_every_file(pd.DataFrame({"sample": lacking, "absent_from": str(path)}))

    def skipped(self) -> pd.DataFrame:
        """The alleles that import left out: variant, id and reason."""
        tables = [read_table(path.with_suffix(SKIPPED_SUFFIX)) for path in self.paths]
        return pd.concat(tables, ignore_index=True).astype("str")

    def region(self, chrom: str, start: int, end: int) -> pd.DataFrame:
        """Dosages from `start` to `end` inclusive: a row per variant, a column per sample."""
        variants = self.variants
        found = variants[(variants["chrom"] == chrom) & variants["pos"].between(start, end)]
        dosages = self.genotypes().dosages(found.index.to_numpy())
        return pd.DataFrame(dosages, index=found["variant"], columns=self.samples)

    def person(self, sample: str) -> pd.Series[float]:
        """One person's dosages, by variant."""
        dosages = self.genotypes([sample]).dosages()[:, 0]
        return pd.Series(dosages, index=self.variants["variant"], name=sample)


def _require_known_format(path: Path) -> None:
    with open(path.with_suffix(".pvar"), errors="replace") as file:
        version = file.readline().strip().removeprefix(STORE_MARK)
    if version != str(FORMAT_VERSION):
        raise InputError(
            f"{path} is damaged, or is the store of a later snplearn. "
            "Upgrade snplearn, or copy or import it again."
        )
