"""The files that hold a study, by the names under which steps read them."""

from functools import cached_property
from pathlib import Path
from typing import Any

from snplearn.errors import InputError
from snplearn.genotypes.files import companions, find_files
from snplearn.workflow.config import Config
from snplearn.workflow.setup import Setup
from snplearn.workflow.words import is_file, listed_items

WORK = "results/work"
DEMO_GENOTYPES = "simulated/genotypes.vcf.gz"
# The pool of every SNP set that filters nothing. No user's set can have this name.
EVERY_VARIANT = "_every"
ONTOLOGY = {name: f"{WORK}/ontology/{name}.parquet" for name in ("terms", "parents", "gene_terms")}

Files = dict[str, Any]


class Inputs:
    def __init__(self, setup: Setup) -> None:
        self.config, self.is_demo, self.downloads, self.notes = setup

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
        items = listed_items(self.filters(pool))
        genes = self.variant_genes() if "known_loci" in items else {}
        return genes | {"lists": [item for item in items if is_file(item)]}

    def gene_sources(self) -> Files:
        return {"gtf": self.need("annotation.genes")} | self.section("annotation", "known_loci")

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
        genes = [f"{WORK}/genes.parquet"] if "genes" in given else []
        return genes + (list(ONTOLOGY.values()) if given >= {"ontology", "gene_terms"} else [])

    def outside_tables(self) -> Files:
        """The other files that `check` reads."""
        paths = self.config["annotation"] | self.config["clump"]
        return {key: paths[key] for key in ("gene_sets", "replication", "p_values") if key in paths}
