"""The tables that a run made, by the names that the report rule gives them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from snplearn.cohort.study import Cohort
from snplearn.report.genome import GenomeAxis
from snplearn.report.wording import adjusted_for
from snplearn.tables import read_facts, read_table


class Results:
    def __init__(self, files: Mapping[str, Any], config: dict[str, Any]) -> None:
        self.files, self.config = files, config
        self._tables: dict[str, pd.DataFrame] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.files

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            path = self.files[name]
            read = pd.read_parquet if path.endswith(".parquet") else read_table
            self._tables[name] = read(path)
        return self._tables[name]

    def source(self, name: str) -> str:
        """The table's path as seen from the report."""
        return str(self.files[name]).rpartition("results/")[2]

    @cached_property
    def facts(self) -> dict[str, Any]:
        """What QC and the other steps did. Sentences on the method come from these, not from the settings."""
        return read_facts(*self.files["facts"])

    @property
    def adjustment(self) -> str:
        return adjusted_for(self.facts["adjusted_for"])

    @property
    def setting(self) -> list[str]:
        """The cohort and the PCs, where there are any."""
        cohort = ["cohort"] * (self.cohort.people["cohort"].nunique() > 1)
        return cohort + ["ancestry"] * ("PC1" in self["pcs"])

    @cached_property
    def cohort(self) -> Cohort:
        return Cohort.load(self.files)

    @cached_property
    def genome(self) -> GenomeAxis:
        return GenomeAxis(self["variants"])

    def first_set_of(self, name: str) -> pd.DataFrame:
        """A table's rows for the first SNP set that it holds."""
        table = self[name]
        return table[table["snp_set"].isin(table["snp_set"].head(1))]

    @property
    def main_set(self) -> str:
        """The first SNP set, which figures of one set show."""
        return str(next(iter(self.config["snp_sets"])))

    @cached_property
    def mean_metrics(self) -> pd.DataFrame:
        metrics = self["metrics"].drop(columns="split")
        return metrics.groupby(["snp_set", "model"], sort=False).mean().reset_index()

    @property
    def best_model(self) -> str:
        """On validation people, so that the choice does not flatter its test result."""
        main = self.mean_metrics[self.mean_metrics["snp_set"] == self.main_set]
        return str(main.loc[main["auc_validation"].fillna(0).idxmax(), "model"])
