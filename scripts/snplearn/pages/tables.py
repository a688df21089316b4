"""The tables that a run made, read when a figure first asks for them."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import pandas as pd

from snplearn.core.tables import read_table
from snplearn.pages.genome import GenomeAxis
from snplearn.traits.kinds import Kind


class Tables:
    def __init__(self, paths: Mapping[str, str], folder: Path, kind: Kind) -> None:
        """`paths` are by the tables' names. `variants` is always among them. `folder` is the report's."""
        self._paths, self._folder, self.kind = paths, folder, kind
        self._tables: dict[str, pd.DataFrame] = {}

    def __contains__(self, name: str) -> bool:
        return bool(self._paths.get(name))

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            path = self._paths[name]
            self._tables[name] = (
                pd.read_parquet(path) if path.endswith(".parquet") else read_table(path)
            )
        return self._tables[name]

    def source(self, name: str) -> str:
        """The table's path as seen from the report."""
        return os.path.relpath(self._paths[name], self._folder)

    def first_set_of(self, name: str) -> pd.DataFrame:
        """A table's rows for the first SNP set that it holds."""
        table = self[name]
        return table[table["snp_set"].isin(table["snp_set"].head(1))]

    @cached_property
    def genome(self) -> GenomeAxis:
        return GenomeAxis(self["variants"])
