"""The files that hold a study, by the names under which steps read them."""

from functools import cached_property
from pathlib import Path
from typing import Any

from snplearn.errors import InputError
from snplearn.genotypes.files import SKIPPED_SUFFIX, companions, find_files, is_store
from snplearn.simulate.design import Design
from snplearn.workflow.config import Config
from snplearn.workflow.setup import Setup
from snplearn.workflow.size import Size, size_of
from snplearn.workflow.words import is_file, listed_items

WORK = "results/work"
DEMO_GENOTYPES = "simulated/genotypes.vcf.gz"
# The pool of every SNP set that filters nothing. No user's set can have this name.
EVERY_VARIANT = "_every"
ONTOLOGY = {name: f"{WORK}/ontology/{name}.parquet" for name in ("terms", "parents", "gene_terms")}
TYPED_APOE = f"{WORK}/typed_apoe.pgen"
NEW_VARIANTS = f"{WORK}/new_variants.parquet"
NEW_SAMPLE_TABLES = {
    name.partition(".")[0]: name
    for name in (
        "predictions.tsv",
        "predictions_by_split.tsv.gz",
        "samples.tsv",
        "variants.tsv.gz",
        "overlap.tsv",
    )
}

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

    @cached_property
    def _sizes(self) -> dict[str, Size]:
        if self.is_demo:
            return {"simulated": Size(Design().people, Design().variants)}
        return {name: size_of(path) for name, path in self.parts.items()}

    def new_size(self) -> Size:
        return _joined([size_of(Path(path)) for path in self.new_sources()["genotypes"]])

    def size(self, *parts: str) -> Size:
        """Of the whole study by default. With no genotypes it is tiny."""
        sizes = (
            [self._sizes[part] for part in parts or self.parts]
            if "genotypes" in self.config
            else [Size(1, 1)]
        )
        return _joined(sizes)

    def sources(self, *parts: str) -> Files:
        return _source_files([self.parts[part] for part in parts or self.parts])

    def phenotype_file(self) -> Files:
        return {"phenotypes": self.need("phenotypes")["file"]}

    def people_sources(self) -> Files:
        return self.sources() | self.phenotype_file() | dict(self.config["samples"])

    def imported(self) -> Files:
        """The store's parts. One that another run made is used where it lies."""
        return _store_files(
            [
                path
                if not self.is_demo and is_store(path)
                else Path(f"results/genotypes/{part}.pgen")
                for part, path in self.parts.items()
            ]
        )

    def store(self) -> Files:
        """With any lab-typed APOE first, so that it stands in for the calls."""
        typed = [TYPED_APOE] if "apoe" in self.config.get("phenotypes", {}) else []
        return _store_files([Path(path) for path in typed + self.imported()["store"]])

    def new_sources(self) -> Files:
        return _source_files(
            list(find_files(self.need("predict.genotypes"), "predict.genotypes").values())
        )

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

    def pool_file(self, pool: str) -> str:
        return f"{WORK}/pools/{pool}.npy"

    def pool_sources(self, pool: str) -> Files:
        items = listed_items(self.filters(pool))
        genes = self.variant_genes() if "known_loci" in items else {}
        new = {"new_variants": NEW_VARIANTS} if "new_samples" in items else {}
        return genes | new | {"lists": [item for item in items if is_file(item)]}

    def gene_sources(self) -> Files:
        return {"gtf": self.need("annotation.genes")} | self.section("annotation", "known_loci")

    def variant_genes(self) -> Files:
        """What `load_variants` adds when there is annotation."""
        given = "genes" in self.config["annotation"]
        return {"variant_genes": f"{WORK}/variant_genes.parquet"} if given else {}

    def genes(self) -> Files:
        """The genes too."""
        return self.variant_genes() and self.variant_genes() | {"genes": f"{WORK}/genes.parquet"}

    def annotation_for(self, keys: tuple[str, ...]) -> Files:
        """What a step reads of these keys of `annotation`."""
        annotation = self.config["annotation"]
        files = self.genes() if "genes" in keys else {}
        if "ontology" in keys:
            files |= ONTOLOGY
        named = {"gene_sets": "gene_sets", "replication": "statistics"}
        return files | {name: annotation[key] for key, name in named.items() if key in keys}

    def other_checks(self) -> list[str]:
        """The tables whose making shows that the annotation and any new cohort can be used."""
        given = self.config["annotation"].keys()
        genes = [f"{WORK}/genes.parquet"] if "genes" in given else []
        genes += ["results/qc/overlap.tsv"] if "genotypes" in self.config["predict"] else []
        return genes + (list(ONTOLOGY.values()) if given >= {"ontology", "gene_terms"} else [])

    def outside_tables(self) -> Files:
        """The other files that `check` reads."""
        paths = (
            self.config["annotation"]
            | self.config["clump"]
            | self.config["predict"].get("phenotypes", {})
        )
        return {
            key: paths[key]
            for key in ("gene_sets", "replication", "p_values", "file")
            if key in paths
        }


def _joined(sizes: list[Size]) -> Size:
    return Size(max(size.people for size in sizes), sum(size.variants for size in sizes))


def _source_files(paths: list[Path]) -> Files:
    return {
        "genotypes": list(map(str, paths)),
        "companions": [str(other) for path in paths for other in companions(path)],
    }


def _store_files(pgens: list[Path]) -> Files:
    others = [
        str(path.with_suffix(end)) for path in pgens for end in (".pvar", ".psam", SKIPPED_SUFFIX)
    ]
    return {"store": list(map(str, pgens)), "store_tables": others}
