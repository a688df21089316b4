"""Which files and settings each job needs, worked out from the config."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from snplearn.errors import InputError
from snplearn.genotypes.files import companions, find_files
from snplearn.methods.registry import DEFAULT_RANKER, METHODS
from snplearn.workflow.config import Config, read_yaml, settle
from snplearn.workflow.paths import ROOT
from snplearn.workflow.words import is_file

WORK = "results/work"
DEMO_GENOTYPES = "simulated/genotypes.vcf.gz"
# The pool of every SNP set that filters nothing. No user's set can have this name.
EVERY_VARIANT = "_every"
RANKING_DEPTH = 1000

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
        items = [item for listed in self.filters(pool).values() for item in listed]
        return {"lists": [item for item in items if is_file(item)]}

    def method_inputs(self, method: str, pool: str) -> Files:
        study = self.study(covariates=METHODS[method].adjusts)
        return study | {"pool": f"{WORK}/pools/{pool}.npy"}

    def selection(self, method: str, snp_set: str) -> tuple[str, int, int] | None:
        """The ranker of a model's variants, with the first and last rank. None means all."""
        settings, ranks = self.config[method], self.config["snp_sets"][snp_set].get("ranks")
        if "select" not in settings and not ranks:
            return None
        first, last = ranks or (1, settings["top"])
        return settings.get("select", DEFAULT_RANKER), first, last

    def model_inputs(self, model: str, snp_set: str) -> Files:
        pool = self.pool_of(snp_set)
        files = self.method_inputs(model, pool)
        if selection := self.selection(model, snp_set):
            files["ranking"] = f"{WORK}/rankings/{selection[0]}/{pool}.parquet"
        return files

    def depth(self, ranker: str) -> int:
        """How many ranks to keep. The floor spares most edits of a `top` a new ranking."""
        selections = [self.selection(model, snp_set) for model, snp_set in self.fits()]
        return max([RANKING_DEPTH, *(s[2] for s in selections if s and s[0] == ranker)])

    def fits(self) -> list[tuple[str, str]]:
        return [
            (model, name) for model in self.config["models"] for name in self.config["snp_sets"]
        ]

    def scores(self) -> list[str]:
        return [f"{WORK}/scores/{model}/{snp_set}.parquet" for model, snp_set in self.fits()]

    def _require_files(self) -> None:
        """Stop before any job when a path is wrong."""
        config = self.config
        if "genotypes" in config:
            _ = self.parts
        places = [(f"samples.{key}", config["samples"], key) for key in config["samples"]]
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
