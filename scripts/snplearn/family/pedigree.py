"""A table of relatives, checked."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from snplearn.core.arrays import Indices
from snplearn.core.cells import as_numbers, is_missing, top_coded_ages
from snplearn.core.errors import InputError, examples
from snplearn.core.sheets import read_sheet
from snplearn.family import mendel
from snplearn.family.onset import FACTORS
from snplearn.genotypes import apoe

log = logging.getLogger(__name__)

MAX_ROWS = 200_000
MAX_FAMILY = 2000
OLDEST = 120
MOST_SDS = 8
_SEXES = {"1": 0, "m": 0, "male": 0, "2": 1, "f": 1, "female": 1, "0": -1}
PARENTS = ["father", "mother"]
COLUMNS = ["person", *PARENTS, "affected", "age", "sex", "apoe", "polygenic", *FACTORS]
UNKNOWN = -1
_SWITCHES = {"1": "yes", "1.0": "yes", "true": "yes", "0": "no", "0.0": "no", "false": "no"}

# (row's label, column, problem) -> the error to raise
Fault = Callable[[int, str, str], InputError]


@dataclass(frozen=True)
class Pedigree:
    """`people` has person, affected, age, e4, polygenic and each factor's level.

    Its father and mother are rows, its sex is 0 for male and 1 for female, and its apoe is a place in
    `mendel.GENOTYPES`. Each of those may be UNKNOWN.
    """

    people: pd.DataFrame
    source: str

    @property
    def parents(self) -> Indices:
        return self.people[PARENTS].to_numpy()

    @cached_property
    def graph(self) -> nx.DiGraph[int]:
        """From parent to child."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(range(len(self.people)))
        graph.add_edges_from(
            (parent, child)
            for child, pair in enumerate(self.parents.tolist())
            for parent in pair
            if parent != UNKNOWN
        )
        return graph

    @cached_property
    def has_loops(self) -> bool:
        links: nx.Graph[object] = nx.Graph()
        for child, pair in enumerate(map(tuple, self.parents.tolist())):
            couple = (*pair, child if UNKNOWN in pair else None)
            links.add_edges_from((couple, each) for each in (*pair, child) if each != UNKNOWN)
        return not nx.is_forest(links)

    def among(self, rows: Indices | list[int]) -> Pedigree:
        """These people alone. A parent who is not among them is unknown."""
        people = self.people.iloc[rows]
        parents = {name: people.index.get_indexer(pd.Index(people[name])) for name in PARENTS}
        return Pedigree(people.assign(**parents).reset_index(drop=True), self.source)

    def with_columns(self, **columns: object) -> Pedigree:
        return Pedigree(self.people.assign(**columns), self.source)

    def row_of(self, subject: str | None) -> int:
        """By default the person called `subject`, or the only one who is no one's parent."""
        names = self.people["person"]
        rows = names.index[names == (subject or "subject")].tolist()
        if not rows and not subject:
            rows = [row for row, children in self.graph.out_degree if not children]
        if len(rows) != 1:
            problem = (
                f"has no person {subject!r}" if subject else "does not show whose risk is wanted"
            )
            raise InputError(
                f"{self.source} {problem}. Name one of {examples(names, 12)} as the subject "
                "(--subject, or family_risk.subject)."
            )
        return int(rows[0])


def read_pedigree(path: str | Path) -> Pedigree:
    sheet = read_sheet(path, "person", "The pedigree", most_rows=MAX_ROWS)
    sheet.load(COLUMNS)
    required = ["person", "affected", "age", *(PARENTS if any(map(sheet.has, PARENTS)) else [])]
    cells = {
        name: sheet.column(name, "The pedigree")
        for name in COLUMNS
        if name in required or sheet.has(name)
    }
    if unused := [
        name for name in sheet.names if name and name.lstrip("#").casefold() not in COLUMNS
    ]:
        log.warning(
            f"{path}: the columns {examples(unused, 12)} are not used. Known: {', '.join(COLUMNS)}."
        )
    if cells["person"].empty:
        raise InputError(f"{path} lists no people.")
    return parse_pedigree(
        pd.DataFrame(cells),
        lambda line, column, problem: sheet.fault(line, f"{column}: {problem}"),
        str(path),
    )


def parse_pedigree(cells: pd.DataFrame, fault: Fault, source: str) -> Pedigree:
    """Build a pedigree from cells of text, under any of COLUMNS."""
    cells = cells.reindex(columns=COLUMNS, fill_value="").astype("str")

    def require(good: pd.Series[bool], column: str, problem: str) -> None:
        for label in good.index[~good]:
            raise fault(label, column, f"{cells.at[label, column]!r} {problem}")

    def known(column: str, values: pd.Series, problem: str) -> pd.Series:
        unknown = is_missing(cells[column]) | cells[column].str.lower().isin(["unknown", "?", "-9"])
        require(unknown | values.notna(), column, problem)
        return values.mask(unknown)

    def level(column: str, levels: list[str]) -> pd.Series[str]:
        words = cells[column].str.lower()
        words = words.replace(
            _SWITCHES if "yes" in levels else {"mixed": "other", "other or mixed": "other"}
        )
        listed = ", ".join(levels).replace("no, yes", "1 (yes), 0 (no)")
        return known(column, words.where(words.isin(levels)), f"is not one of {listed} or blank.")

    names = cells["person"]
    require(~is_missing(names), "person", "is no ID. Give everyone one.")
    require(~names.duplicated(), "person", "is listed twice. Give everyone their own ID.")
    age, score = (
        as_numbers(cells["age"]).fillna(top_coded_ages(cells["age"])),
        as_numbers(cells["polygenic"]),
    )
    people = pd.DataFrame(
        {
            "person": names,
            "affected": level("affected", ["no", "yes"]).map({"no": 0.0, "yes": 1.0}).astype(float),
            "age": known(
                "age",
                age.where(age.between(0, OLDEST)),
                f"is not an age from 0 to {OLDEST}, such as 72.",
            ),
            "sex": known(
                "sex",
                cells["sex"].str.lower().str.removesuffix(".0").map(_SEXES),
                "is not male, female, 1 or 2.",
            )
            .fillna(UNKNOWN)
            .astype(int),
            **apoe_columns(
                known(
                    "apoe", apoe.parse_genotypes(cells["apoe"]), "is not a genotype such as e3/e4."
                )
            ),
            "polygenic": known(
                "polygenic",
                score.where(score.abs() <= MOST_SDS),
                "is not a score in standard deviations, such as -0.4.",
            ),
            **{factor: level(factor, list(levels)) for factor, levels in FACTORS.items()},
        }
    )
    for parent in PARENTS:
        people[parent] = pd.Index(names).get_indexer(cells[parent])
        blank = is_missing(cells[parent]) | cells[parent].str.lower().isin(
            ["0", "unknown", "?", "-9"]
        )
        require(
            blank | (people[parent] != UNKNOWN),
            parent,
            "has no row. Add one, or leave the cell blank.",
        )
    fathers = people["father"][people["father"] != UNKNOWN]
    require(~people["mother"].isin(fathers), "mother", "is a father too. Correct one of the two.")
    for sex, parent in enumerate(PARENTS):
        is_parent = pd.Series(np.isin(np.arange(len(people)), people[parent]), people.index)
        require(
            ~is_parent | (people["sex"] != 1 - sex),
            "sex",
            f"does not fit a {parent}. Correct one of the two.",
        )
        people.loc[is_parent, "sex"] = sex
    pedigree = Pedigree(people.reset_index(drop=True), source)
    graph = pedigree.graph
    if not nx.is_directed_acyclic_graph(graph):
        looped = nx.find_cycle(graph)[0][0]
        require(
            pd.Series(np.arange(len(names)) != looped, names.index),
            "person",
            "is their own ancestor. Correct the parents.",
        )
    if (largest := max(map(len, nx.weakly_connected_components(graph)))) > MAX_FAMILY:
        raise InputError(
            f"{source} has a family of {largest:,} people; the limit is {MAX_FAMILY:,}. Keep "
            "the closer relatives."
        )
    return pedigree


def apoe_columns(genotypes: pd.Series[str]) -> dict[str, pd.Series]:
    """The very rare e1 counts as e3."""
    usual = apoe.parse_genotypes(genotypes.astype("str").str.replace("e1", "e3"))
    places = pd.Series(pd.Index(mendel.GENOTYPES).get_indexer(pd.Index(usual)), genotypes.index)
    return {"apoe": places, "e4": apoe.allele_count(usual, "e4")}


def unrelated(names: pd.Series[str]) -> Pedigree:
    """People of whom nothing is known."""
    blank = {
        name: UNKNOWN if name in (*PARENTS, "sex", "apoe") else np.nan
        for name in [*COLUMNS[1:], "e4"]
    }
    return Pedigree(pd.DataFrame({"person": names.to_numpy()} | blank), "The new cohort")
