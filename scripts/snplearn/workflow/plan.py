"""Which methods run, on which splits, and on how many of whose ranks."""

from itertools import product

from snplearn.methods.registry import BASELINES, DEFAULT_RANKER, METHODS, SCORES, STUDIES
from snplearn.workflow.inputs import Inputs

RANKING_DEPTH = 1000


class Plan(Inputs):
    def members(self, method: str) -> list[str]:
        if METHODS[method].stacks:
            return [name for name in self.config["models"] if not METHODS[name].stacks]
        return list(METHODS[method].builds_on)

    @property
    def rankers(self) -> list[str]:
        """The baselines, and those that the config asks for or selects by."""
        studies = [name for name in self.config["studies"] if self.selection(name, self.main_set)]
        users = [*self.config["models"], *self.config["scores"], *studies]
        selected = [self.config[name].get("select", name) for name in users]
        asked = [name for name in selected if name in METHODS and METHODS[name].ranks]
        return list(dict.fromkeys([*BASELINES, *asked]))

    @property
    def score_names(self) -> list[str]:
        """The configured scores, and those that come with the models and rankers that run."""
        models = set(self.config["models"])
        implied = [
            name
            for name in SCORES
            if name in self.rankers
            or (METHODS[name].builds_on and models >= set(METHODS[name].builds_on))
        ]
        asked = [name for name in self.config["scores"] if name in SCORES]
        return list(dict.fromkeys(asked + implied))

    @property
    def other_nominators(self) -> list[str]:
        """Beside the models. gennet_paths only explains one."""
        return [
            name
            for name in dict.fromkeys(self.rankers + self.score_names)
            if name != "gennet_paths"
        ]

    @property
    def split_count(self) -> int:
        """An upper bound: whole-cohort splits may be fewer."""
        return 1 if "column" in self.config["splits"] else int(self.config["splits"]["count"])

    @property
    def discovery_splits(self) -> int:
        return min(self.split_count, int(self.config["discover"]["splits"]))

    @property
    def main_set(self) -> str:
        return str(next(iter(self.config["snp_sets"])))

    @property
    def discovery_sets(self) -> list[str]:
        """A set of ranks, or of the two APOE variants, is there to compare classifiers only."""
        searched = [
            name
            for name, snp_set in self.config["snp_sets"].items()
            if "ranks" not in snp_set and snp_set.get("include") != ["apoe_variants"]
        ]
        return searched or [self.main_set]

    def splits_of(self, method: str) -> int:
        """Scores, and rankers that only nominate, are spared the splits that confirmation leaves."""
        users = [*self.config["models"], *self.config["studies"]]
        selections = (self.selection(*use) for use in product(users, self.config["snp_sets"]))
        selected = any(each and each[0] == method for each in selections)
        everywhere = METHODS[method].fits or method == "fisher" or selected
        return self.split_count if everywhere else self.discovery_splits

    def selection(self, user: str, snp_set: str) -> tuple[str, int, int] | None:
        """The ranker of a method's or a study's variants, with the first and last rank. None is all."""
        settings, ranks = self.config[user], self.config["snp_sets"][snp_set].get("ranks")
        if user in STUDIES:
            ranker = None if "region" in settings else settings.get("select")
            return (ranker, 1, max(settings.get("sizes", [1]))) if ranker else None
        if self.members(user) or METHODS[user].ranks or ("select" not in settings and not ranks):
            return None
        first, last = ranks or (1, settings["top"])
        return settings.get("select", DEFAULT_RANKER), first, last

    def depth(self, ranker: str) -> int:
        """How many ranks to keep. The floor spares most edits of a `top` a new ranking."""
        users = [*self.config["models"], *self.score_names, *self.config["studies"]]
        selections = [self.selection(*use) for use in product(users, self.config["snp_sets"])]
        return max([RANKING_DEPTH, *(each[2] for each in selections if each and each[0] == ranker)])

    def floors(self) -> dict[str, float]:
        """The `min_maf` of each method that cannot run without a variant so common."""
        selections = (self.selection(model, self.main_set) for model in self.config["models"])
        names = [
            *self.config["models"],
            *self.score_names,
            *(each[0] for each in selections if each),
        ]
        return {
            name: self.config[name]["min_maf"] for name in names if "min_maf" in self.config[name]
        }

    def study_methods(self, study: str) -> list[str]:
        """The methods that a side analysis runs, with the rankers that it runs for them."""
        settings, methods = self.config[study], STUDIES[study]
        if "select" in settings:
            return [*methods, *settings.get("models", [])]
        return methods + [self.config[method]["select"] for method in methods]
