"""The files that hold a study, by the names under which steps read them."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from snplearn.errors import InputError
from snplearn.genotypes.files import (
    STORE_SUFFIXES,
    find_files,
    is_store,
)
from snplearn.simulate.design import Design
from snplearn.workflow.annotation import DOWNLOADS
from snplearn.workflow.config import Config
from snplearn.workflow.setup import Setup
from snplearn.workflow.size import Size, size_of
from snplearn.workflow.stand_ins import stand_in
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
    def __init__(self, setup: Setup, is_module: bool) -> None:
        self.config, self.is_demo, self.downloads, self.notes, self._brought = setup
        self._is_module = is_module
        # Snakemake lists a folder only once, so all must be there before it looks.
        for path in self._brought:
            stand_in(str(path))

    @cached_property
    def _own_outputs(self) -> set[str]:
        """What a config may name although a rule makes it."""
        made = {f"{DOWNLOADS}/{key}" for key in self.downloads}
        if "genotypes" in self.config:
            made |= {"results/models", *(f"results/genotypes/{part}.pgen" for part in self.parts)}
        return made

    def brought(self) -> list[Path]:
        """The user's own files."""
        made = [Path(name).with_suffix("") for name in self._own_outputs]
        return [
            path
            for path in self._brought
            if not any(path.with_suffix("").is_relative_to(each) for each in made)
        ]

    def file(self, path: str | Path) -> str:
        """A path of the config, as a rule's input."""
        if self.is_demo or str(path) in self._own_outputs:
            return str(path)
        # A module's prefix would be put before a relative path.
        return (
            os.path.abspath(stand_in(str(Path(path))))
            if self._is_module
            else stand_in(str(Path(path)))
        )

    def files(self, paths: Iterable[str | Path]) -> list[str]:
        return list(map(self.file, paths))

    def needed_file(self, key: str) -> str:
        return self.file(self.need(key))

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
        return _joined(list(map(size_of, self._new_paths())))

    def _new_paths(self) -> Iterable[Path]:
        return find_files(self.need("predict.genotypes"), "predict.genotypes").values()

    def size(self, *parts: str) -> Size:
        """Of the whole study by default. With no genotypes it is tiny."""
        sizes = (
            [self._sizes[part] for part in parts or self.parts]
            if "genotypes" in self.config
            else [Size(1, 1)]
        )
        return _joined(sizes)

    def sources(self, *parts: str) -> Files:
        return {"genotypes": self.files(self.parts[part] for part in parts or self.parts)}

    def phenotype_file(self) -> Files:
        return {"phenotypes": self.file(self.need("phenotypes")["file"])}

    def people_sources(self) -> Files:
        lists = {"sample_lists": self.files(self.config["samples"].values())}
        return self.sources() | self.phenotype_file() | lists

    def imported(self) -> Files:
        """The store's parts. One that another run made is used where it lies."""
        in_place = {
            part for part, path in self.parts.items() if not self.is_demo and is_store(path)
        }
        pgens = [
            self.file(path) if part in in_place else f"results/genotypes/{part}.pgen"
            for part, path in self.parts.items()
        ]
        tables = [
            f"results/genotypes/{part}{end}"
            for part in self.parts
            if part not in in_place
            for end in STORE_SUFFIXES[:-1]
        ]
        return {"store": pgens, "store_tables": tables}

    def store(self) -> Files:
        """With any lab-typed APOE first, so that it stands in for the calls."""
        files = self.imported()
        if "apoe" not in self.config.get("phenotypes", {}):
            return files
        return files | {"store": [TYPED_APOE, *files["store"]]}

    def new_sources(self) -> Files:
        return {"genotypes": self.files(self._new_paths())}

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
        return genes | new | {"lists": self.files(item for item in items if is_file(item))}

    def gene_sources(self) -> Files:
        known = {
            key: self.file(path) for key, path in self.section("annotation", "known_loci").items()
        }
        return {"gtf": self.needed_file("annotation.genes")} | known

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
        return files | {
            name: self.file(annotation[key]) for key, name in named.items() if key in keys
        }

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
            key: self.file(paths[key])
            for key in ("gene_sets", "replication", "p_values", "file")
            if key in paths
        }


def _joined(sizes: list[Size]) -> Size:
    return Size(max(size.people for size in sizes), sum(size.variants for size in sizes))
