"""What the INFO fields of VEP, SnpEff and bcftools csq say that an allele does to a gene."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from snplearn.annotation.settings import CLASSES, EFFECT_KEYS, LOF, MISSENSE, SYNONYMOUS
from snplearn.core.arrays import Floats
from snplearn.core.errors import InputError
from snplearn.genotypes.sites import shared_bases

# Sequence Ontology terms. bcftools leaves off their ending "_variant".
_TERMS = {
    LOF: "stop_gained|frameshift|splice_(?:donor|acceptor)|(?:start|stop)_lost"
    "|transcript_ablation|exon_loss",
    MISSENSE: "missense|protein_altering|(?:[a-z]+_)?inframe_[a-z]+",
    SYNONYMOUS: "synonymous",
}
# The names that each part of an entry has in the tools' headers, the preferred first.
_PARTS = {
    "terms": ["consequence", "annotation"],
    "symbol": ["symbol", "gene_name"],
    "gene": ["gene", "gene_id"],
    "biotype": ["biotype", "transcript_biotype"],
    "allele": ["allele", "dna_change"],
    "number": ["allele_num"],
    "loftee": ["lof"],
}
_CODING = ["", "protein_coding", "mRNA", "Coding"]


@dataclass(frozen=True)
class EffectField:
    key: str
    parts: list[str]  # of each entry, in lower case
    scores: dict[str, str]  # the INFO key of each wanted score that is no part

    @classmethod
    def in_header(cls, path: Path, meta: str, scores: list[str]) -> EffectField | None:
        """The first of the three tools' fields that the ## lines declare."""
        declared = dict(re.findall(r"^##INFO=<ID=([^,]+),(.*)", meta, re.MULTILINE))
        if not (key := next(filter(declared.__contains__, EFFECT_KEYS), None)):
            return None
        listed = re.search(r"(?:Format|annotations): *'?([^'\"]*)", declared[key])
        parts = re.sub(r"[][* ]", "", listed[1] if listed else "").lower().split("|")
        if not all(
            set(parts) & set(names)
            for names in (_PARTS["terms"], _PARTS["symbol"] + _PARTS["gene"])
        ):
            raise InputError(
                f"{path}: the header's line for {key} lists no consequence or no gene. "
                "Annotate the file again, with both among the fields."
            )
        keys = {name.lower(): name for name in declared}
        return cls(
            key,
            parts,
            {score: keys.get(score.lower(), "") for score in scores if score.lower() not in parts},
        )

    @property
    def lacking_scores(self) -> list[str]:
        return [score for score, key in self.scores.items() if not key]

    def read(self, records: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
        """record, allele (from 1), gene, consequence and the scores, for each coding transcript."""
        info = _arrow(records["info"])
        lists = pc.split_pattern(_value_of(self.key, info), ",")
        entries, record = lists.flatten(), pc.list_parent_indices(lists)
        coding = pc.match_substring_regex(entries, "|".join(_TERMS.values()))
        entries, record = entries.filter(coding), record.filter(coding).to_numpy()
        split = pc.split_pattern(entries, "|")

        def part(*names: str) -> pd.Series[str]:
            at = next((self.parts.index(name) for name in names if name in self.parts), 1 << 20)
            cells = pc.binary_join(pc.list_slice(split, at, at + 1), pa.scalar("", entries.type))
            return pd.Series(cells.to_pandas(), dtype="str")

        table = pd.DataFrame({name: part(*names) for name, names in _PARTS.items()})
        table["record"] = record
        table["gene"] = table["symbol"].mask(table["symbol"] == "", table["gene"])
        table["consequence"] = _classes(table["terms"], table["loftee"] == "LC")
        for score in set(scores) - self.scores.keys():
            table[score] = _largest(_arrow(part(score.lower())))
        kept = table["biotype"].isin(_CODING) & table["consequence"].notna() & (table["gene"] != "")
        table = _by_allele(table[kept], records)
        for score, key in self.scores.items():
            table[score] = _info_score(_value_of(key, info), records, table) if key else np.nan
        return table[["record", "allele", "gene", "consequence", *scores]]


def _arrow(cells: pd.Series[str]) -> pa.Array:
    return pa.chunked_array(cells).combine_chunks()


def _value_of(key: str, info: pa.Array) -> pa.Array:
    """Splitting is many times as fast as a regular expression's capture."""
    padded = pc.binary_join_element_wise(
        *(pa.scalar("", info.type), info), pa.scalar(";", info.type)
    )
    after = pc.list_slice(pc.split_pattern(padded, f";{key}=", max_splits=1), 1)
    rest = pc.binary_join(after, pa.scalar("", info.type))
    return pc.list_element(pc.split_pattern(rest, ";", max_splits=1), 0)


def _classes(terms: pd.Series[str], doubted: pd.Series[bool]) -> pd.Categorical:
    """The most severe of each entry's terms. A loss of function that is `doubted` counts as missense."""
    codes, distinct = pd.factorize(terms)
    found = [
        distinct.str.contains(rf"(?:^|[&*+])(?:{_TERMS[name]})(?:_variant)?(?:[&+]|$)")
        for name in CLASSES
    ]
    severity = np.select(found, range(len(CLASSES)), -1)[codes]
    return pd.Categorical.from_codes(
        severity + (doubted.to_numpy() & (severity == 0)), pd.Index(CLASSES)
    )


def _by_allele(entries: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
    """Give each entry the number of its ALT. One that names none is of them all."""
    keys = ["ref", "alt", "spelling", "number"]
    # bcftools writes 104C>T, or 104C>T+106G>A where a later variant shares the codon.
    spelling = entries["allele"].str.replace(r"^\d+[A-Za-z]*>|\+.*", "", regex=True)
    entries = (
        entries.drop(columns="allele")
        .assign(spelling=spelling)
        .join(records[["ref", "alt"]], on="record")
    )
    rows = [
        (*key, allele)
        for key in entries[keys].drop_duplicates().itertuples(index=False)
        for allele in _alleles_named(*key)
    ]
    types = dict.fromkeys(keys, "str") | {"allele": "int64"}
    return entries.merge(pd.DataFrame(rows, columns=list(types)).astype(types))


def _alleles_named(ref: str, alt: str, spelling: str, number: str) -> list[int]:
    """A record that was split after its annotation still holds the entries of its other ALTs."""
    ref, alts, spelling = ref.upper(), alt.upper().split(","), spelling.upper()
    if not spelling:
        return list(range(1, len(alts) + 1))
    if number.isdecimal() and len(alts) > 1:
        return [int(number)]
    # VEP drops the first base of an indel's alleles if all share it. With --minimal, it drops more.
    cut = [each[1:] or "-" if each[:1] == ref[:1] else "" for each in alts]
    minimal = [_own_bases(ref, each) or "-" for each in alts]
    plain = [each for each in alts if each != "*"]
    is_cut = all(each[:1] == ref[:1] for each in plain) and any(
        len(each) != len(ref) for each in plain
    )
    for spellings in [cut, minimal, alts] if is_cut else [alts, minimal, cut]:
        if spelling in spellings:
            return [spellings.index(spelling) + 1]
    return []


def _own_bases(ref: str, alt: str) -> str:
    start = shared_bases(ref, alt)
    return alt[start : len(alt) - shared_bases(ref[start:][::-1], alt[start:][::-1])]


def _largest(cells: pa.Array) -> Floats:
    """Of each cell's numbers, as dbNSFP gives one for each transcript."""
    lists = pc.split_pattern_regex(cells, "[,&|]")
    numbers = pd.to_numeric(lists.flatten().to_pandas(), errors="coerce").astype(float)
    largest = numbers.groupby(pc.list_parent_indices(lists).to_numpy()).max()
    return largest.reindex(range(len(cells))).to_numpy()


def _info_score(values: pa.Array, records: pd.DataFrame, entries: pd.DataFrame) -> Floats:
    """A value with as many parts as the record has ALTs is one for each."""
    cells = pd.Series(values.take(entries["record"].to_numpy()).to_pandas(), dtype="str")
    commas = records["alt"].str.count(",").to_numpy()[entries["record"]]
    by_allele = (commas > 0) & (cells.str.count(",") == commas).to_numpy()
    cells[by_allele] = [
        cell.split(",")[allele - 1]
        for cell, allele in zip(cells[by_allele], entries["allele"][by_allele], strict=True)
    ]
    return _largest(_arrow(cells))
