"""Which files and settings each job needs, worked out from the config."""

import os
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from snplearn.errors import InputError
from snplearn.genotypes.files import companions, find_files
from snplearn.methods.registry import (
    BASELINES,
    DEFAULT_RANKER,
    FOLLOW_UPS,
    METHODS,
    SCORES,
    STUDIES,
)
from snplearn.workflow.annotation import given_files, plan_downloads
from snplearn.workflow.config import Config, read_yaml, settle
from snplearn.workflow.paths import RESOURCES, ROOT
from snplearn.workflow.words import is_file

WORK = "results/work"
DEMO_GENOTYPES = "simulated/genotypes.vcf.gz"
# The pool of every SNP set that filters nothing. No user's set can have this name.
EVERY_VARIANT = "_every"
RANKING_DEPTH = 1000
ONTOLOGY = {name: f"{WORK}/ontology/{name}.parquet" for name in ("terms", "parents", "gene_terms")}

Files = dict[str, Any]


class Plan:
    def __init__(self, given: Config, is_given: bool) -> None:
        """With no config given, a config.yaml in the working directory runs, or else the demo."""
        self.is_demo = not is_given and not Path("config.yaml").exists()
        if not is_given:
            path = ROOT / "config" / "demo.yaml" if self.is_demo else Path("config.yaml")
            given = read_yaml(path)
        self.config = settle(given)
        if not self.is_demo:
            self._require_files()
        self.downloads = plan_downloads(self.config)
        self.notes = list(self._set_aside_snp_sets().values())
        for method in self.config["models"] + self.score_names:
            if absent := [
                key for key in METHODS[method].needs if key not in self.config["annotation"]
            ]:
                raise InputError(
                    f"{method} needs `annotation.{absent[0]}` in the config, or `annotation.download: true`."
                )

    def need(self, key: str) -> Any:
        """A setting with no default, such as annotation.genes."""
        value = self.config
        for part in key.split("."):
            if part not in value:
                raise InputError(f"This target needs `{key}` in the config.")
            value = value[part]
        return value

    def section(self, name: str, *keys: str) -> Config:
        """Only these keys of a section, so that edits to the others rerun nothing."""
        return {key: value for key, value in self.need(name).items() if key in keys}

    @cached_property
    def parts(self) -> dict[str, Path]:
        """The genotype files, by their names in the store."""
        if self.is_demo:
            return {"simulated": Path(DEMO_GENOTYPES)}
        return find_files(self.need("genotypes"), "genotypes")

    def sources(self, *parts: str) -> Files:
        paths = [self.parts[part] for part in parts or self.parts]
        return {
            "genotypes": list(map(str, paths)),
            "companions": [str(other) for path in paths for other in companions(path)],
        }

    def phenotype_file(self) -> Files:
        return {"phenotypes": self.need("phenotypes")["file"]}

    def people_sources(self) -> Files:
        return self.sources() | self.phenotype_file() | dict(self.config["samples"])

    def store(self) -> Files:
        stems = [f"results/genotypes/{part}" for part in self.parts]
        others = [stem + end for stem in stems for end in (".pvar", ".psam", ".skipped.tsv")]
        return {"store": [f"{stem}.pgen" for stem in stems], "store_tables": others}

    def cohort(self, *, splits: bool = True, covariates: bool = True) -> Files:
        """What `Cohort.load` reads."""
        files = {"people": f"{WORK}/people.parquet", "kinship": "results/qc/kinship.tsv"}
        files |= {"fates": f"{WORK}/fates.npy"} if splits else {}
        return files | ({"design": f"{WORK}/design.npy"} if covariates else {})

    def study(self, *, splits: bool = True, covariates: bool = True) -> Files:
        """What `Study.load` reads."""
        cohort = self.cohort(splits=splits, covariates=covariates)
        return cohort | self.store() | {"variants": f"{WORK}/variants.parquet"}

    def filters(self, pool: str) -> Config:
        snp_set = {} if pool == EVERY_VARIANT else self.config["snp_sets"][pool]
        return {key: snp_set[key] for key in ("include", "exclude") if key in snp_set}

    def pool_of(self, snp_set: str) -> str:
        return snp_set if self.filters(snp_set) else EVERY_VARIANT

    def pool_sources(self, pool: str) -> Files:
        items = _items(self.filters(pool))
        genes = self.variant_genes() if "known_loci" in items else {}
        return genes | {"lists": [item for item in items if is_file(item)]}

    def gene_sources(self) -> Files:
        published = str(RESOURCES / "known_loci.txt")
        known = self.config["annotation"].get("known_loci", published)
        return {"gtf": self.need("annotation.genes"), "known_loci": known}

    def variant_genes(self) -> Files:
        """What `load_variants` adds when there is annotation."""
        given = "genes" in self.config["annotation"]
        return {"variant_genes": f"{WORK}/variant_genes.parquet"} if given else {}

    def annotation_for(self, keys: tuple[str, ...]) -> Files:
        """What a step reads of these keys of `annotation`."""
        annotation = self.config["annotation"]
        files: Files = {}
        if "genes" in keys:
            files |= self.variant_genes() | {"genes": f"{WORK}/genes.parquet"}
        if "ontology" in keys:
            files |= ONTOLOGY
        named = {"gene_sets": "gene_sets", "replication": "statistics"}
        return files | {name: annotation[key] for key, name in named.items() if key in keys}

    def annotation_checks(self) -> list[str]:
        """The tables whose making shows that the annotation can be read."""
        given = self.config["annotation"].keys()
        keys = ("genes",) * ("genes" in given) + ("ontology",) * (
            given >= {"ontology", "gene_terms"}
        )
        return [path for name, path in self.annotation_for(keys).items() if name != "variant_genes"]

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

    def method_inputs(self, method: str, pool: str) -> Files:
        study = self.study(covariates=METHODS[method].adjusts)
        genes = self.variant_genes() if METHODS[method].scores else {}
        return (
            study
            | genes
            | self.annotation_for(METHODS[method].needs)
            | {"pool": f"{WORK}/pools/{pool}.npy"}
        )

    def selection(self, method: str, snp_set: str) -> tuple[str, int, int] | None:
        """The ranker of a method's variants, with the first and last rank. None means all."""
        settings, ranks = self.config[method], self.config["snp_sets"][snp_set].get("ranks")
        if self.members(method) or ("select" not in settings and not ranks):
            return None
        first, last = ranks or (1, settings["top"])
        return settings.get("select", DEFAULT_RANKER), first, last

    def ranking(self, ranker: str, snp_set: str) -> str:
        return f"{WORK}/rankings/{ranker}/{self.pool_of(snp_set)}.parquet"

    def selected_inputs(self, method: str, snp_set: str) -> Files:
        files = self.method_inputs(method, self.pool_of(snp_set))
        if selection := self.selection(method, snp_set):
            files["ranking"] = self.ranking(selection[0], snp_set)
        if members := self.members(method):
            files["member_models"] = [f"results/models/{name}/{snp_set}" for name in members]
            files["member_scores"] = [f"{WORK}/scores/{name}/{snp_set}.parquet" for name in members]
        return files

    def depth(self, ranker: str) -> int:
        """How many ranks to keep. The floor spares most edits of a `top` a new ranking."""
        users = product(self.config["models"] + self.score_names, self.config["snp_sets"])
        selections = [self.selection(method, snp_set) for method, snp_set in users]
        return max([RANKING_DEPTH, *(s[2] for s in selections if s and s[0] == ranker)])

    def scores(self) -> list[str]:
        fits = product(self.config["models"], self.config["snp_sets"])
        return [f"{WORK}/scores/{model}/{snp_set}.parquet" for model, snp_set in fits]

    @property
    def discovery_sets(self) -> list[str]:
        """A set of ranks, or of the two APOE variants, is there to compare classifiers only."""
        sets = self.config["snp_sets"]
        searched = [
            n for n, s in sets.items() if "ranks" not in s and s.get("include") != ["apoe_variants"]
        ]
        return searched or list(sets)[:1]

    @property
    def discovery_splits(self) -> int:
        """An upper bound: whole-cohort splits may be fewer."""
        return min(self.split_count, int(self.config["discover"]["splits"]))

    @property
    def split_count(self) -> int:
        return 1 if "column" in self.config["splits"] else int(self.config["splits"]["count"])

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

    def _set_aside_snp_sets(self) -> dict[str, str]:
        """Drop the SNP sets that an absent optional input leaves undefined, and say why."""
        lacking = {}
        if "genes" not in self.config["annotation"]:
            lacking["known_loci"] = "`annotation.genes`, a GTF of the same build"
        if self.config["build"] == "other":
            lacking |= dict.fromkeys(["apoe", "apoe_variants"], "a human `build`")
        sets = self.config["snp_sets"]
        notes = {
            name: f"The SNP set {name} needs {lacking[item]}."
            for name, snp_set in sets.items()
            for item in _items(snp_set)
            if item in lacking
        }
        if (first := next(iter(sets))) in notes:
            raise InputError(notes[first])
        self.config["snp_sets"] = {name: sets[name] for name in sets if name not in notes}
        return notes

    def _require_files(self) -> None:
        """Stop before any job when a path is wrong."""
        config = self.config
        if "genotypes" in config:
            _ = self.parts
        places = [(f"samples.{key}", config["samples"], key) for key in config["samples"]]
        places += [(f"annotation.{key}", config["annotation"], key) for key in given_files(config)]
        if "p_values" in config["clump"]:
            places.append(("clump.p_values", config["clump"], "p_values"))
        if "phenotypes" in config:
            places.append(("phenotypes.file", config["phenotypes"], "file"))
        for name, snp_set in config["snp_sets"].items():
            for key in snp_set.keys() & {"include", "exclude"}:
                files = [index for index, item in enumerate(snp_set[key]) if is_file(item)]
                places += [(f"snp_sets.{name}.{key}", snp_set[key], index) for index in files]
        for setting, holder, key in places:
            path = Path(os.path.expanduser(holder[key]))
            if not path.is_file():
                raise InputError(
                    f"{setting}: there is no file {holder[key]!r}, starting from {Path.cwd()}."
                )
            holder[key] = str(path.absolute())


def flat(files: dict[str, Any]) -> list[str]:
    """Every path in nested mappings of lists."""
    return [
        path for each in files.values() for path in (flat(each) if isinstance(each, dict) else each)
    ]


def _items(snp_set: Config) -> list[str]:
    return [*snp_set.get("include", []), *snp_set.get("exclude", [])]
