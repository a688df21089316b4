"""The jobs of a plan: how many share each piece of work, and their files and settings."""

import math
from itertools import chain, product
from pathlib import Path

from snplearn.destinations import FAMILY_RISK, FAMILY_VALIDATION, made_from_config
from snplearn.methods.registry import FOLLOW_UPS, METHODS, STUDIES
from snplearn.workflow.config import Config
from snplearn.workflow.costs import Cost, cost_of
from snplearn.workflow.inputs import EVERY_VARIANT, NEW_SAMPLE_TABLES, WORK, Files
from snplearn.workflow.nesting import flattened
from snplearn.workflow.plan import Plan

# A cluster's node may be slower than the costs say, and ends a job that overruns.
TIME_MARGIN = 4
LEAST_MINUTES = 10
MEMORY_MARGIN = 1.5


class Jobs(Plan):
    def cost(self, step: str, *parts: str) -> Cost:
        """Of all the jobs of a rule, a method or a study, for one SNP set."""
        if step == "predict":
            return cost_of(step, self.new_size(), self.config, self.split_count)
        splits = self.splits_of(step) if step in METHODS else self.split_count
        splits = self.discovery_splits if step in ("confirm_hits", "follow_up") else splits
        return cost_of(step, self.size(*parts), self.config, splits)

    def shard_count(self, step: str) -> int:
        if step not in (*METHODS, "associate"):
            return 1
        limits = self.config["jobs"]
        wanted = min(math.ceil(self.cost(step).seconds / 60 / limits["minutes"]), limits["most"])
        by_splits = step in METHODS and not (METHODS[step].by_variants or METHODS[step].passes)
        return int(min(wanted, self.splits_of(step)) if by_splits else wanted)

    def megabytes(self, step: str, *parts: str) -> int:
        return math.ceil(MEMORY_MARGIN * self.cost(step, *parts).megabytes)

    def minutes(self, step: str, *parts: str) -> int:
        each = self.cost(step, *parts).seconds / 60 / self.shard_count(step)
        return math.ceil(LEAST_MINUTES + TIME_MARGIN * each)

    def shards(self, folder: str, step: str) -> list[str]:
        """What the jobs write, named as in 2of3, so that a new count makes new jobs."""
        count = self.shard_count(step)
        return [f"{WORK}/{folder}/{number}of{count}" for number in range(1, count + 1)]

    def scans(self, ranker: str, pool: str, before: str | None = None) -> list[str]:
        """The passes that a ranker makes first: all of them, or those before one."""
        steps = range(1, int(before or METHODS[ranker].passes + 1))
        return [
            path for step in steps for path in self.shards(f"scans/{ranker}/{pool}/{step}", ranker)
        ]

    def _outputs(self, kind: str, method: str, variants: str) -> list[str]:
        folder = f"{kind}/{method}/{variants}"
        return [f"{WORK}/{folder}/1of1"] if METHODS[method].passes else self.shards(folder, method)

    def ranking(self, ranker: str, snp_set: str = EVERY_VARIANT) -> list[str]:
        return self._outputs("rankings", ranker, self.pool_of(snp_set))

    def fits(self, model: str, snp_set: str) -> list[str]:
        return self._outputs("fits", model, snp_set)

    def all_fits(self) -> list[str]:
        fits = product(self.config["models"], self.config["snp_sets"])
        return [folder for fit in fits for folder in self.fits(*fit)]

    def assessed(self, score: str) -> dict[str, list[str]]:
        """By SNP set, the folders that the jobs of a score write."""
        return {name: self._outputs("assessed", score, name) for name in self.discovery_sets}

    def job(self, method: str, snp_set: str = EVERY_VARIANT) -> Config:
        """What `load_views` needs, beside files. A ranker names no SNP set."""
        scoring = snp_set != EVERY_VARIANT and METHODS[method].scores
        selection = None if snp_set == EVERY_VARIANT else self.selection(method, snp_set)
        job = {
            "seed": self.config["seed"],
            "splits": self.discovery_splits if scoring else self.splits_of(method),
            "selection": selection,
        }
        job["members"] = self.members(method)
        return job | {"device": self.config["device"] if METHODS[method].gpu else "cpu"}

    def ranker_inputs(self, ranker: str, pool: str, before: str | None = None) -> Files:
        return self._method_inputs(ranker, pool) | {"scans": self.scans(ranker, pool, before)}

    def selected_inputs(self, method: str, snp_set: str) -> Files:
        pool = self.pool_of(snp_set)
        files = self._method_inputs(method, pool) | self._selected_by(method, snp_set)
        files |= self.variant_genes() if METHODS[method].scores else {}
        members = {name: self.fits(name, snp_set) for name in self.members(method)}
        return files | flattened("members", members) | {"scans": self.scans(method, pool)}

    def _method_inputs(self, method: str, pool: str) -> Files:
        files = self.study(covariates=METHODS[method].adjusts)
        return files | self.annotation_for(METHODS[method].needs) | {"pool": self.pool_file(pool)}

    def _selected_by(self, user: str, snp_set: str) -> Files:
        selection = self.selection(user, snp_set)
        return {"ranking": self.ranking(selection[0], snp_set)} if selection else {}

    def score_tables(self, score: str) -> Files:
        return {name: f"results/scores/{name}.tsv" for name in METHODS[score].scores}

    def score_inputs(self, score: str) -> Files:
        return self.variant_genes() | flattened("assessed", self.assessed(score))

    def nominators(self) -> Files:
        """By SNP set and method, the folders that hold the importances."""
        folders = {
            snp_set: {ranker: self.ranking(ranker, snp_set) for ranker in self.rankers}
            | {model: self.fits(model, snp_set) for model in self.config["models"]}
            | {score: self.assessed(score)[snp_set] for score in self.score_names}
            for snp_set in self.discovery_sets
        }
        return flattened("nominators", folders)

    def burdens(self) -> Files:
        return flattened("burdens", self.assessed("netsnp") if "netsnp" in self.score_names else {})

    def follow_ups(self) -> Files:
        """The tables of the follow-ups that this config allows or asks for."""
        given = self.config["annotation"].keys()
        allowed = [name for name, keys in FOLLOW_UPS.items() if keys and given >= set(keys)]
        tables = {name: f"results/biology/{name}.tsv" for name in allowed}
        asked = "interactions" in self.config["scores"]
        return tables | ({"interactions": "results/scores/interactions.tsv"} if asked else {})

    def follow_up_config(self, analysis: str) -> Config:
        return {key: self.config[key] for key in ("build", "seed", analysis) if key in self.config}

    def follow_up_inputs(self, analysis: str) -> Files:
        files = self.study() | self.variant_genes() | self.annotation_for(FOLLOW_UPS[analysis])
        return files | self.pools()

    def pools(self, every: bool = False) -> Files:
        sets = self.config["snp_sets"] if every else self.discovery_sets
        return flattened("pools", {name: self.pool_file(self.pool_of(name)) for name in sets})

    def locus_inputs(self) -> Files:
        swat = self.score_tables("swat") if "swat" in self.score_names else {}
        return self.study(splits=False, covariates=False) | self.genes() | swat

    def study_config(self, study: str) -> Config:
        keys = ("seed", "build", "device", study, *self.study_methods(study))
        return {key: self.config[key] for key in keys}

    def study_inputs(self, study: str) -> Files:
        files = self.study() | self.variant_genes() | self._selected_by(study, self.main_set)
        return files | {"pool": self.pool_file(self.pool_of(self.main_set))}

    def predict_inputs(self) -> Files:
        """With no study in the config, the models are those that lie in results/ already."""
        settings = self.config["predict"]
        models = settings.get("models", "results/models")
        if "genotypes" not in self.config and not Path(models).is_dir():
            self.need("predict.models")
        files = self.new_sources() | {"models": self.file(models)}
        if "phenotypes" in settings:
            files |= self.store() | {
                name: f"{WORK}/{name}.parquet" for name in ("people", "markers")
            }
            files |= {
                "hits": "results/hits.tsv",
                "phenotypes": self.file(settings["phenotypes"]["file"]),
            }
        return files

    def predict_outputs(self) -> Files:
        validation = (
            {"metrics": "metrics.tsv", "hits": "hits.tsv"}
            if "phenotypes" in self.config["predict"]
            else {}
        )
        return {
            name: f"results/new_samples/{file}"
            for name, file in (NEW_SAMPLE_TABLES | validation).items()
        }

    def predict_config(self) -> Config:
        config = {key: self.config[key] for key in ("import", "predict")}
        if "phenotypes" in self.config["predict"]:
            config |= {"phenotypes": self.need("phenotypes"), "pcs": self.config["pcs"]}
            config["max_kinship"] = self.config["splits"]["max_kinship"]
        return config

    def family_tables(self) -> list[str]:
        given = self.config["family_risk"]
        wanted = ["risk"] if "pedigree" in given or "validation" not in given else []
        wanted += ["validation"] if "validation" in given else []
        return [
            f"results/family_risk/{made_from_config(FAMILY_RISK if name == 'risk' else FAMILY_VALIDATION)}"
            for name in wanted
        ]

    def is_unwanted(self, output: str) -> bool:
        """Whether this is a result that only some configs give, and that this one does not."""
        config, path = self.config, Path(output)
        if path.parent == Path("results/genotypes"):
            # A store that is used where it lies may be the only copy, of its other parts too.
            if "genotypes" not in config or any(
                each.parent == path.parent for each in self.parts.values()
            ):
                return False
            return output not in chain(*self.imported().values())
        is_study = {"genotypes", "phenotypes"} <= config.keys()
        if path.parent.name == "new_samples":
            if "genotypes" not in config["predict"]:
                return is_study
            return path.suffix != ".from_config" and output not in self.predict_outputs().values()
        if path.parent.name == "family_risk":
            key = (
                "pedigree"
                if path.name in (*FAMILY_RISK, made_from_config(FAMILY_RISK))
                else "validation"
            )
            return is_study and key not in config["family_risk"]
        optional = path.parent.name in ("studies", "scores", "biology", "traits") or output in (
            "results/qc/apoe.tsv",
            "results/qc/overlap.tsv",
        )
        return (
            is_study
            and optional
            and output not in [*self.optional_tables().values(), *self.other_checks()]
        )

    def optional_tables(self) -> Files:
        """The tables that only some configs make, by the report's names for them."""
        tables = {
            name: f"results/studies/{name}.tsv"
            for name in STUDIES
            if name in self.config["studies"]
        }
        tables |= self.follow_ups() | self.genes()
        for score in self.score_names:
            tables |= self.score_tables(score)
        if self.need("phenotypes").keys() & {"onset_age", "pathology"}:
            tables |= {name: f"results/traits/{name}.tsv" for name in ("slopes", "boxes")}
        return tables | (
            {"typed_apoe": "results/qc/apoe.tsv"} if "apoe" in self.need("phenotypes") else {}
        )
