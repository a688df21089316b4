"""Which jobs the configured methods make, and the files and settings that each needs."""

from itertools import product
from typing import Any

from snplearn.methods.registry import (
    BASELINES,
    DEFAULT_RANKER,
    FOLLOW_UPS,
    METHODS,
    SCORES,
    STUDIES,
)
from snplearn.workflow.config import Config
from snplearn.workflow.inputs import WORK, Files, Inputs

RANKING_DEPTH = 1000


class Plan(Inputs):
    def members(self, method: str) -> list[str]:
        if METHODS[method].stacks:
            return [name for name in self.config["models"] if not METHODS[name].stacks]
        return list(METHODS[method].builds_on)

    @property
    def score_names(self) -> list[str]:
        """The configured scores, and those that come with the configured models."""
        models = set(self.config["models"])
        implied = [
            name
            for name in SCORES
            if METHODS[name].builds_on and models >= set(METHODS[name].builds_on)
        ]
        return list(
            dict.fromkeys([name for name in self.config["scores"] if name in SCORES] + implied)
        )

    @property
    def split_count(self) -> int:
        return 1 if "column" in self.config["splits"] else int(self.config["splits"]["count"])

    @property
    def discovery_splits(self) -> int:
        """An upper bound: whole-cohort splits may be fewer."""
        return min(self.split_count, int(self.config["discover"]["splits"]))

    @property
    def discovery_sets(self) -> list[str]:
        """A set of ranks, or of the two APOE variants, is there to compare classifiers only."""
        sets = self.config["snp_sets"]
        searched = [
            n for n, s in sets.items() if "ranks" not in s and s.get("include") != ["apoe_variants"]
        ]
        return searched or list(sets)[:1]

    def selection(self, method: str, snp_set: str) -> tuple[str, int, int] | None:
        """The ranker of a method's variants, with the first and last rank. None means all."""
        settings, ranks = self.config[method], self.config["snp_sets"][snp_set].get("ranks")
        if self.members(method) or ("select" not in settings and not ranks):
            return None
        first, last = ranks or (1, settings["top"])
        return settings.get("select", DEFAULT_RANKER), first, last

    def depth(self, ranker: str) -> int:
        """How many ranks to keep. The floor spares most edits of a `top` a new ranking."""
        users = product(self.config["models"] + self.score_names, self.config["snp_sets"])
        selections = [self.selection(method, snp_set) for method, snp_set in users]
        return max([RANKING_DEPTH, *(s[2] for s in selections if s and s[0] == ranker)])

    def ranking(self, ranker: str, snp_set: str) -> str:
        return f"{WORK}/rankings/{ranker}/{self.pool_of(snp_set)}.parquet"

    def ranker_job(self, ranker: str) -> Config:
        """A ranker that only nominates is spared the splits that confirmation does not use."""
        selections = (
            self.selection(*fit) for fit in product(self.config["models"], self.config["snp_sets"])
        )
        everywhere = ranker == "fisher" or any(each and each[0] == ranker for each in selections)
        last = (
            None
            if everywhere or self.discovery_splits == self.split_count
            else self.discovery_splits
        )
        return {"seed": self.config["seed"], "splits": [1, last], "selection": None, "members": {}}

    def job(self, method: str, snp_set: str, shard: str | None = None) -> Config:
        """What `prepared_views` needs for a model, or for one shard of a score. Shards count from 1."""
        size, splits = self.config["discover"]["splits_per_job"], [1, None]
        if shard:
            splits = [(int(shard) - 1) * size + 1, min(int(shard) * size, self.discovery_splits)]
        members = {name: f"results/models/{name}/{snp_set}" for name in self.members(method)}
        selection = self.selection(method, snp_set)
        return {
            "seed": self.config["seed"],
            "splits": splits,
            "selection": selection,
            "members": members,
        }

    def method_inputs(self, method: str, pool: str) -> Files:
        study = self.study(covariates=METHODS[method].adjusts)
        genes = self.variant_genes() if METHODS[method].scores else {}
        return (
            study
            | genes
            | self.annotation_for(METHODS[method].needs)
            | {"pool": f"{WORK}/pools/{pool}.npy"}
        )

    def selected_inputs(self, method: str, snp_set: str) -> Files:
        files = self.method_inputs(method, self.pool_of(snp_set))
        if selection := self.selection(method, snp_set):
            files["ranking"] = self.ranking(selection[0], snp_set)
        if members := self.members(method):
            files["member_models"] = [f"results/models/{name}/{snp_set}" for name in members]
            files["member_scores"] = [f"{WORK}/scores/{name}/{snp_set}.parquet" for name in members]
        return files

    def scores(self) -> list[str]:
        fits = product(self.config["models"], self.config["snp_sets"])
        return [f"{WORK}/scores/{model}/{snp_set}.parquet" for model, snp_set in fits]

    def score_tables(self, score: str) -> Files:
        return {name: f"results/scores/{name}.tsv" for name in METHODS[score].scores}

    def shards(self, score: str) -> dict[str, list[str]]:
        """By SNP set, the folders that the jobs of a score write."""
        count = -(-self.discovery_splits // self.config["discover"]["splits_per_job"])
        return {
            snp_set: [f"{WORK}/assessed/{score}/{snp_set}/{shard + 1}" for shard in range(count)]
            for snp_set in self.discovery_sets
        }

    def nominators(self) -> dict[str, dict[str, list[str]]]:
        """By SNP set and method, the files or folders that hold the importances."""
        selecting = [self.config[name] for name in self.config["models"] + self.score_names]
        rankers = dict.fromkeys([*BASELINES, *(s["select"] for s in selecting if "select" in s)])
        return {
            snp_set: {ranker: [self.ranking(ranker, snp_set)] for ranker in rankers}
            | {
                model: [f"{WORK}/importance/{model}/{snp_set}.parquet"]
                for model in self.config["models"]
            }
            | {score: self.shards(score)[snp_set] for score in self.score_names}
            for snp_set in self.discovery_sets
        }

    def burdens(self) -> dict[str, list[str]]:
        return self.shards("netsnp") if "netsnp" in self.config["scores"] else {}

    def follow_ups(self) -> Files:
        """The tables of the follow-ups that this config allows or asks for."""
        names = [
            name
            for name, keys in FOLLOW_UPS.items()
            if keys and self.config["annotation"].keys() >= set(keys)
        ]
        tables = {name: f"results/biology/{name}.tsv" for name in names}
        asked = "interactions" in self.config["scores"]
        return tables | ({"interactions": "results/scores/interactions.tsv"} if asked else {})

    def follow_up_job(self, analysis: str) -> Config:
        pools = {name: f"{WORK}/pools/{self.pool_of(name)}.npy" for name in self.discovery_sets}
        return {"pools": pools} | {
            key: self.config[key] for key in ("build", "seed", analysis) if key in self.config
        }

    def follow_up_inputs(self, analysis: str) -> Files:
        pools = {"pools": list(self.follow_up_job(analysis)["pools"].values())}
        return (
            self.study() | self.variant_genes() | self.annotation_for(FOLLOW_UPS[analysis]) | pools
        )

    def study_methods(self, study: str) -> list[str]:
        """The methods that a side analysis runs, with their rankers."""
        return STUDIES[study] + [self.config[method]["select"] for method in STUDIES[study]]

    def study_config(self, study: str) -> Config:
        return {key: self.config[key] for key in ("seed", study, *self.study_methods(study))}

    def study_inputs(self) -> Files:
        pool = self.pool_of(next(iter(self.config["snp_sets"])))
        return self.study() | self.variant_genes() | {"pool": f"{WORK}/pools/{pool}.npy"}

    def optional_tables(self) -> Files:
        """The tables that only some configs make, by the report's names for them."""
        tables = {name: f"results/studies/{name}.tsv" for name in self.config["studies"]}
        tables |= self.follow_ups()
        for score in self.score_names:
            tables |= self.score_tables(score)
        if self.need("phenotypes").keys() & {"onset_age", "pathology"}:
            tables |= {name: f"results/traits/{name}.tsv" for name in ("slopes", "boxes")}
        return tables


def flat(files: dict[str, Any]) -> list[str]:
    """Every path in nested mappings of lists."""
    return [
        path for each in files.values() for path in (flat(each) if isinstance(each, dict) else each)
    ]
