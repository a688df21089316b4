"""Everything that the report is written from."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import pandas as pd

from snplearn.association.facts import GeneFacts, GwasFacts
from snplearn.discovery.held_out import ANY
from snplearn.outside.facts import OutsideFacts, PublishedFacts
from snplearn.pages.tables import Tables
from snplearn.pages.wording import FEWEST_NAMED, adjusted_for
from snplearn.report.settings import ReportSettings
from snplearn.samples.ancestry import ancestry_groups, pcs_of
from snplearn.samples.facts import KinshipFacts, QcFacts
from snplearn.samples.matching import NOT_GENOTYPED
from snplearn.traits.facts import DesignFacts
from snplearn.traits.study import Participants


class Results(Tables):
    """Sentences on the method come from the facts of what ran, and not from what the settings asked for."""

    def __init__(
        self,
        paths: Mapping[str, str],
        folder: Path,
        config: ReportSettings,
        participants: Participants,
        qc: QcFacts,
        kinship: KinshipFacts,
        design: DesignFacts,
        association: GwasFacts,
    ) -> None:
        super().__init__(paths, folder, participants.trait.kind)
        self.config, self.participants = config, participants
        self.qc, self.kinship, self.adjusted_for = qc, kinship, design.adjusted_for
        self.association = association
        self.test_adjustment = adjusted_for(association.adjusted_for(design))
        self.models, self.snp_sets = [model.name for model in config.models], list(config.snp_sets)
        self.main_set = self.snp_sets[0]  # which figures of one set show
        self.trait = participants.trait
        self.explainers = {
            each.name: explains for each in config.others if (explains := each.spec.explains)
        }

    @property
    def adjustment(self) -> str:
        return adjusted_for(self.adjusted_for)

    @property
    def tested_people(self) -> int:
        """Those in the GWAS and in the tests of findings."""
        return self.association.people

    @cached_property
    def gene_facts(self) -> GeneFacts:
        return GeneFacts.load(self._paths["gene_facts"])

    @cached_property
    def outside_facts(self) -> OutsideFacts | None:
        return OutsideFacts.load(self._paths["outside_facts"]) if "outside_facts" in self else None

    @cached_property
    def published_facts(self) -> dict[str, PublishedFacts]:
        return {
            Path(path).stem: PublishedFacts.load(path) for path in self._paths["published_facts"]
        }

    @cached_property
    def findings(self) -> pd.DataFrame:
        """One row per SNP set and finding, with its `name` and the `methods` that nominated it."""
        texts = ["method", "locus", "partner_locus", "gene", "partner_gene"]
        hits = self["hits"].astype(dict.fromkeys(texts, "str"))
        keys, is_any = ["snp_set", "locus", "partner_locus"], hits["method"] == ANY
        methods = hits[~is_any].groupby(keys, dropna=False)["method"].agg(", ".join)
        loci = hits[is_any].merge(methods.astype("str").rename("methods").reset_index(), how="left")
        own, partner = (
            loci[f"{member}gene"]
            .mask(loci[f"{member}locus"] == "APOE")
            .fillna(loci[f"{member}locus"])
            for member in ("", "partner_")
        )
        return loci.assign(
            name=own + (" with " + partner).fillna(""), own_name=own, partner_name=partner
        )

    @cached_property
    def mean_metrics(self) -> pd.DataFrame:
        metrics = self["metrics"].drop(columns="split")
        return metrics.groupby(["snp_set", "model"], sort=False).mean().reset_index()

    @property
    def best_model(self) -> str:
        """The best on validation people, so that the choice does not flatter its test result."""
        main = self.mean_metrics[self.mean_metrics["snp_set"] == self.main_set]
        return str(main.loc[main[f"{self.kind.measure}_validation"].fillna(-1).idxmax(), "model"])

    @property
    def headline(self) -> pd.DataFrame:
        """By SNP set: the best model's adjusted measure, with its `low` and `high`, and its `raw` one."""
        rows = self.mean_metrics[self.mean_metrics["model"] == self.best_model]
        name = self.kind.headline
        columns = {
            name: "value",
            f"{name}_low": "low",
            f"{name}_high": "high",
            self.kind.measure: "raw",
        }
        return rows.set_index("snp_set")[list(columns)].rename(columns=columns)

    @property
    def apoe_groups(self) -> tuple[str, pd.Series[str]]:
        """What APOE is known as, and each person's. Groups of a few people are left out."""
        samples = self.participants.samples
        label, groups = "APOE genotype", samples["apoe"].astype("str")
        if groups.count() < samples["e4"].count() / 2:
            label = "Copies of APOE e4"
            groups = samples["e4"].map("{:g}".format, na_action="ignore").astype("str")
        return label, groups.where(groups.map(groups.value_counts()) >= FEWEST_NAMED)

    @property
    def genotyped(self) -> int:
        return int((self["sample_qc"]["reason"] != NOT_GENOTYPED).sum())

    @property
    def starts_from_outside(self) -> bool:
        return bool(self.outside_facts and not self.outside_facts.is_left_out)

    @property
    def is_validated(self) -> bool:
        """In another cohort."""
        return "new_metrics" in self and not self["new_metrics"].empty

    @cached_property
    def pcs(self) -> pd.DataFrame:
        return pcs_of(self["all_pcs"], self.participants.samples["sample"])

    @cached_property
    def ancestries(self) -> pd.Series[int]:
        """Each person's cluster of the PCs."""
        return pd.Series(ancestry_groups(self.pcs.to_numpy(float)))

    @property
    def split_count(self) -> int:
        return len(self.participants.splits)
