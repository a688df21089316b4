"""Everything that the report is written from."""

from collections.abc import Mapping
from functools import cached_property

import pandas as pd

from snplearn.pages.tables import Tables
from snplearn.pages.wording import adjusted_for
from snplearn.report.settings import ReportSettings
from snplearn.samples.facts import KinshipFacts, QcFacts
from snplearn.traits.case_control import cases_of
from snplearn.traits.covariates import DesignFacts
from snplearn.traits.study import Participants


class Results(Tables):
    """Sentences on the method come from the facts of what ran, and not from what the settings asked for."""

    def __init__(
        self,
        paths: Mapping[str, str],
        config: ReportSettings,
        participants: Participants,
        qc: QcFacts,
        kinship: KinshipFacts,
        design: DesignFacts,
    ) -> None:
        super().__init__(paths)
        self.config, self.participants = config, participants
        self.qc, self.kinship, self.adjusted_for = qc, kinship, design.adjusted_for
        self.models, self.snp_sets = [model.name for model in config.models], list(config.snp_sets)
        self.main_set = self.snp_sets[0]  # which figures of one set show
        self.is_case = cases_of(participants.trait)
        self.explainers = {
            each.name: explains for each in config.others if (explains := each.spec.explains)
        }

    @property
    def adjustment(self) -> str:
        return adjusted_for(self.adjusted_for)

    @cached_property
    def mean_metrics(self) -> pd.DataFrame:
        metrics = self["metrics"].drop(columns="split")
        return metrics.groupby(["snp_set", "model"], sort=False).mean().reset_index()

    @property
    def best_model(self) -> str:
        """The best on validation people, so that the choice does not flatter its test result."""
        main = self.mean_metrics[self.mean_metrics["snp_set"] == self.main_set]
        return str(main.loc[main["auc_validation"].fillna(0).idxmax(), "model"])

    @property
    def split_count(self) -> int:
        return len(self.participants.splits)
