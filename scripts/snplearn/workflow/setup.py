"""From what the user gave to the config that runs. Mistakes stop here, before any job."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from snplearn.annotation.sources import annotated_among
from snplearn.core.costs import Size
from snplearn.core.errors import InputError
from snplearn.core.paths import RESOURCES, ROOT, as_path
from snplearn.genotypes.files import find_files, is_store, store_path
from snplearn.methods.registry import METHODS
from snplearn.simulate.design import Design
from snplearn.workflow.config import Config, parse_config
from snplearn.workflow.size import size_of
from snplearn.workflow.yaml_files import as_written, read_yaml

DEMO_GENOTYPES = Path("simulated/genotypes.vcf.gz")
DOWNLOADS = "annotation"
MODELS_FOLDER = "results/models"


@dataclass(frozen=True)
class Setup:
    config: Config
    is_demo: bool
    parts: dict[str, Path]  # the genotype files, by their names in the store
    new_genotypes: list[Path]  # of `predict`
    downloads: dict[str, str]  # URLs, by key of `annotation`
    brought: list[Path]  # the user's own files and folders, which no rule makes
    notes: list[str]  # on the SNP sets that were left out

    def of_trait(self, name: str) -> Setup:
        return self._by_trait[name]

    @cached_property
    def _by_trait(self) -> dict[str, Setup]:
        return {
            name: replace(self, config=self.config.of_trait(name))
            for name in self.config.trait_names
        }

    @property
    def each_trait(self) -> list[Setup]:
        return list(self._by_trait.values())

    @cached_property
    def part_sizes(self) -> dict[str, Size]:
        if self.is_demo:
            return dict.fromkeys(self.parts, Size(Design().people, Design().variants))
        return {name: size_of(path) for name, path in self.parts.items()}

    @cached_property
    def size(self) -> Size:
        return _joined(self.part_sizes.values())

    @cached_property
    def new_size(self) -> Size:
        return _joined(list(map(size_of, self.new_genotypes)))

    @cached_property
    def store(self) -> list[Path]:
        """The store's .pgen files. One that another run made is used where it lies."""
        return [
            path if not self.is_demo and is_store(path) else store_path(part)
            for part, path in self.parts.items()
        ]


def _joined(sizes: Collection[Size]) -> Size:
    return Size(
        max((size.samples for size in sizes), default=1), sum(size.variants for size in sizes) or 1
    )


def set_up(
    given: dict[str, object], config_files: Sequence[str | Path], options: Sequence[str] = ()
) -> Setup:
    """With no config given, a config.yaml in the working directory runs, or else the demo.

    Snakemake has read the files and the KEY=VALUE `options`, but lets YAML's traps pass.
    """
    typed = dict(option.partition("=")[::2] for option in options)
    for written in [typed, *(read_yaml(Path(path)) for path in reversed(config_files))]:
        given = as_written(given, written)
    if not (given or config_files):
        if not Path("config.yaml").exists():
            demo = parse_config(read_yaml(ROOT / "config" / "demo.yaml"))
            return Setup(_completed(demo, {}), True, {"simulated": DEMO_GENOTYPES}, [], {}, [], [])
        given = read_yaml(Path("config.yaml"))
    named: list[Path] = []
    config = parse_config(given, named)
    parts = find_files(config.genotypes or [], "genotypes")
    new = list(find_files(config.predict.genotypes or [], "predict.genotypes").values())
    downloads = _downloads(config)
    config = _completed(config, downloads, parts.values())
    for name in config.trait_names:
        _require_annotation(config.of_trait(name))
    config, notes = _without_undefined_sets(config)

    own_models = [Path(config.of_trait(name).folder(), "models") for name in config.trait_names]
    made = {Path(MODELS_FOLDER), *own_models, *map(store_path, parts)} if parts else set()
    models = [Path(config.predict.models)] if config.predict.models else []
    brought = [path for path in (*named, *parts.values(), *new, *models) if path not in made]
    return Setup(config, False, parts, new, downloads, list(dict.fromkeys(brought)), notes)


def _downloads(config: Config) -> dict[str, str]:
    if not config.annotation.download:
        return {}
    if config.build == "other":
        raise InputError(
            "annotation.download has human files only. Name your own under `annotation`."
        )
    pinned = read_yaml(RESOURCES / "annotation.yaml")
    own = config.annotation.urls.model_dump(exclude_none=True)
    urls = pinned | {key: pinned[key][config.build] for key in ("genes", "chain")} | own
    keys = config.annotation.lacking_for_ontology()
    # Whoever names mirrors may have no way to the pinned chain file.
    if config.has_outside_files and not config.annotation.chain and ("chain" in own or not own):
        keys.append("chain")
    return {key: urls[key] for key in keys}


def _completed(
    config: Config, downloads: dict[str, str], genotypes: Collection[Path] = ()
) -> Config:
    """Fill in the settings whose defaults follow from others."""
    models = config.predict.models and as_path(config.predict.models)
    if models and not models.is_dir():
        raise InputError(f"predict.models: there is no folder {models}.")
    if models and config.traits and config.predict.phenotypes:
        raise InputError(
            "predict.phenotypes tests each trait's own models. Remove `predict.models`."
        )
    if not models and (config.genotypes or Path(MODELS_FOLDER).is_dir()):
        models = Path(MODELS_FOLDER)
    # The default build says nothing of a new cohort.
    build = config.predict.build or (config.build if "build" in config.model_fields_set else None)
    predict = config.predict.model_copy(update={"models": models and str(models), "build": build})
    consequences = config.annotation.consequences or list(map(str, annotated_among(genotypes)))
    files = {
        key: [f"{DOWNLOADS}/{key}"] if key == "chain" else f"{DOWNLOADS}/{key}" for key in downloads
    }
    annotation = config.annotation.model_copy(update=files | {"consequences": consequences})
    return config.model_copy(update={"predict": predict, "annotation": annotation})


def _require_annotation(config: Config) -> None:
    for name in [*config.model_names, *filter(METHODS.__contains__, config.scores)]:
        if config.instance(name).spec.needs_ontology and (
            lacking := config.annotation.lacking_for_ontology()
        ):
            raise InputError(
                f"{name} needs `annotation.{lacking[0]}` in the config, or `annotation.download: true`."
            )


def _without_undefined_sets(config: Config) -> tuple[Config, list[str]]:
    """Drop the SNP sets that an absent optional input leaves undefined, and say why."""
    lacking = {}
    if not config.annotation.genes:
        lacking["known_loci"] = "`annotation.genes`, a GTF of the same build"
    if config.build == "other":
        lacking |= dict.fromkeys(["apoe", "apoe_variants"], "a human `build`")
    if not config.predict.genotypes:
        lacking["new_samples"] = "`predict.genotypes`"
    notes = {
        name: f"The SNP set {name} needs {lacking[item]}."
        for name, snp_set in config.snp_sets.items()
        for item in snp_set.items
        if item in lacking
    }
    if (first := next(iter(config.snp_sets))) in notes:
        raise InputError(notes[first])
    defined = {name: snp_set for name, snp_set in config.snp_sets.items() if name not in notes}
    return config.model_copy(update={"snp_sets": defined}), list(notes.values())
