"""Moving variants to another genome build, by a chain file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
from liftover import ChainFile

from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes
from snplearn.genotypes.alleles import COMPLEMENT
from snplearn.genotypes.builds import build_of_contigs
from snplearn.genotypes.sites import NOT_AUTOSOMES, standard_chromosome, standard_chromosomes

_NOWHERE = ("", 0, "")


@dataclass(frozen=True)
class Chain:
    path: Path
    source: str | None  # the build that it lifts from, if that is a known one
    target: str | None

    @classmethod
    def of(cls, path: str | Path, build: str) -> Chain:
        """It must lift to `build`."""
        with open_bytes(Path(path)) as file:
            heads = [
                line.decode(errors="replace").split() for line in file if line.startswith(b"chain")
            ]
        if not heads or not all(
            len(head) >= 12 and (head[3] + head[8]).isdecimal() for head in heads
        ):
            raise InputError(
                f"{path} is not a chain file. Name one such as hg19ToHg38.over.chain.gz."
            )
        source, target = (
            build_of_contigs(
                {standard_chromosome(head[at], "human"): int(head[at + 1]) for head in heads}
            )
            for at in (2, 7)
        )
        if build != "other" and target not in (None, build):
            raise InputError(
                f"{path} lifts from {source or 'another build'} to {target}. Name a chain file "
                f"that lifts to {build}."
            )
        return cls(Path(path), source, target)

    @cached_property
    def _file(self) -> ChainFile:
        try:
            return ChainFile(str(self.path), one_based=True)
        except (ValueError, RuntimeError, IndexError) as error:
            raise InputError(
                f"{self.path} is damaged ({error}). Copy the chain file again."
            ) from error

    def lifted(self, sites: pd.DataFrame, alleles: Sequence[str] = ("ref", "alt")) -> pd.DataFrame:
        """With a new chrom and pos. One that has no single place is `unlifted`, and stays as it is.

        Where the strand turns, so do the alleles. An indel there would need the base before it.
        """
        standard = {name: standard_chromosome(name, "human") for name in self._file.keys()}  # noqa: SIM118
        contigs = {chrom: self._file[name] for name, chrom in standard.items()}

        def place(chrom: str, pos: int) -> tuple[str, int, str]:
            found = contigs[chrom][pos] if chrom in contigs else []
            if len(found) > 1:
                found = [each for each in found if _is_primary(each[0])]
            return found[0] if len(found) == 1 else _NOWHERE

        chroms = standard_chromosomes(sites["chrom"], "human").tolist()
        places = map(place, chroms, sites["pos"].fillna(0).astype(int).tolist(), strict=True)
        new = pd.DataFrame(list(places), sites.index, ["chrom", "pos", "strand"]).astype(
            {"chrom": "str", "pos": int}
        )
        turned, lost = new["strand"] == "-", new["strand"] == ""
        others = {
            name: sites.loc[turned, name]
            .dropna()
            .str.upper()
            .map(COMPLEMENT | {".": ".", "0": "0"})
            .astype("str")
            for name in alleles
        }
        for other in others.values():
            lost[other.index[other.isna()]] = True
        for name, other in others.items():
            sites = sites.assign(
                **{name: other.reindex(sites.index).mask(lost).fillna(sites[name])}
            )
        return sites.assign(
            chrom=standard_chromosomes(new["chrom"], "human").mask(lost, sites["chrom"]),
            pos=new["pos"].mask(lost, sites["pos"]),
            unlifted=lost,
        )


def _is_primary(contig: str) -> bool:
    name = standard_chromosome(contig, "human")
    return name.isdecimal() or name in NOT_AUTOSOMES


def read_chains(paths: Sequence[str | Path], build: str) -> list[Chain]:
    return [Chain.of(path, build) for path in paths]


def chain_from(chains: Sequence[Chain], build: str) -> Chain | None:
    return next((chain for chain in chains if chain.source == build), None)
