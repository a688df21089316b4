"""The Gene Ontology's biological processes, and the genes annotated to them."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes

TABLES = ["terms", "parents", "gene_terms"]
_RELATIONS = ("is_a", "part_of")


@dataclass(frozen=True)
class Ontology:
    terms: pd.DataFrame  # term, name and depth: its longest path from the root
    parents: pd.DataFrame  # term, parent
    gene_terms: pd.DataFrame  # gene, term: as annotated, not propagated

    def save(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name in TABLES:
            getattr(self, name).to_parquet(Path(folder) / f"{name}.parquet")

    @classmethod
    def load(cls, folder: str | Path) -> Ontology:
        return cls(*(pd.read_parquet(Path(folder) / f"{name}.parquet") for name in TABLES))

    def one_level_up(self, annotated: pd.DataFrame) -> pd.DataFrame:
        raised = annotated.merge(self.parents)[["gene", "parent"]]
        return raised.rename(columns={"parent": "term"}).drop_duplicates()

    def propagated(self, genes: Any) -> pd.DataFrame:
        """gene and term, for every term at or above these genes' annotations."""
        levels = [self.gene_terms[self.gene_terms["gene"].isin(genes)]]
        while len(levels[-1]):
            levels.append(self.one_level_up(levels[-1]))
        return pd.concat(levels).drop_duplicates(ignore_index=True)


def read_ontology(obo: Path, gaf: Path) -> Ontology:
    terms, parents = _read_obo(obo)
    try:
        with open_bytes(gaf) as file:
            rows = pd.read_csv(
                file,
                sep="\t",
                comment="!",
                header=None,
                usecols=[2, 3, 4],
                dtype=str,
                quoting=3,
                na_filter=False,
            )
    except ValueError as error:
        raise InputError(f"annotation.gene_terms: {gaf} is not a GAF file ({error}).") from error
    rows = rows.set_axis(["gene", "qualifier", "term"], axis=1)
    rows = rows[~rows["qualifier"].str.contains("NOT") & rows["term"].isin(terms["term"])]
    if rows.empty:
        raise InputError(
            f"annotation.gene_terms: {gaf} names no biological process of {obo}. Is it a GAF?"
        )
    return Ontology(terms, parents, rows[["gene", "term"]].drop_duplicates(ignore_index=True))


def _read_obo(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    import networkx  # only the step that reads the file needs these two
    import obonet

    try:
        with open_bytes(path) as file:
            graph = obonet.read_obo(io.TextIOWrapper(file, encoding="utf-8"))
    except ValueError as error:
        raise InputError(f"annotation.ontology: {path} is not an OBO file ({error}).") from error
    names = {
        term: facts.get("name", term)
        for term, facts in graph.nodes.items()
        if facts.get("namespace") == "biological_process"
    }
    links = sorted(
        {(a, b) for a, b, kind in graph.edges if kind in _RELATIONS and a in names and b in names}
    )
    downward = networkx.DiGraph([(parent, term) for term, parent in links])
    if not links or not networkx.is_directed_acyclic_graph(downward):
        raise InputError(
            f"annotation.ontology: {path} has no hierarchy of biological processes. Use go-basic.obo."
        )
    levels = enumerate(networkx.topological_generations(downward))
    terms = [(term, names[term], depth) for depth, level in levels for term in sorted(level)]
    return pd.DataFrame(terms, columns=["term", "name", "depth"]), pd.DataFrame(
        links, columns=["term", "parent"]
    )
