"""From what the user gave to the config that runs. Mistakes stop here, before any job."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from snplearn.errors import InputError
from snplearn.genotypes.files import as_path, companions, find_files
from snplearn.methods.registry import METHODS
from snplearn.workflow.annotation import given_files, plan_downloads
from snplearn.workflow.config import Config, settle
from snplearn.workflow.paths import ROOT
from snplearn.workflow.words import is_file, listed_items
from snplearn.workflow.yaml_files import read_yaml


class Setup(NamedTuple):
    config: Config
    is_demo: bool
    downloads: dict[str, str]  # URLs, by key of `annotation`
    notes: list[str]  # on the SNP sets that were left out
    brought: list[Path]  # every file and folder that the config names


def set_up(given: Config, config_files: Sequence[str | Path]) -> Setup:
    """With no config given, a config.yaml in the working directory runs, or else the demo."""
    for path in map(Path, config_files):
        read_yaml(path)  # Snakemake has read it, but lets YAML's traps pass
    is_given = bool(given or config_files)
    is_demo = not is_given and not Path("config.yaml").exists()
    if not is_given:
        given = read_yaml(ROOT / "config" / "demo.yaml" if is_demo else Path("config.yaml"))
    config = settle(given)
    if given.get("build"):  # the default says nothing of a new cohort
        config["predict"].setdefault("build", config["build"])
    brought = [] if is_demo else _require_files(config)
    downloads = plan_downloads(config)
    _require_annotation(config)
    return Setup(config, is_demo, downloads, _set_aside_snp_sets(config), brought)


def _require_files(config: Config) -> list[Path]:
    """Check every path, and list the files."""
    predict, brought = config["predict"], []
    for setting, holder in (("genotypes", config), ("predict.genotypes", predict)):
        if "genotypes" in holder:
            paths = find_files(holder["genotypes"], setting).values()
            brought += [file for path in paths for file in (path, *companions(path))]
    if "models" in predict:
        predict["models"] = str(folder := as_path(predict["models"]))
        if not folder.is_dir():
            raise InputError(f"predict.models: there is no folder {folder}.")
        brought += [folder, *folder.rglob("*")]
    places = [(f"samples.{key}", config["samples"], key) for key in config["samples"]]
    places += [(f"annotation.{key}", config["annotation"], key) for key in given_files(config)]
    if "p_values" in config["clump"]:
        places.append(("clump.p_values", config["clump"], "p_values"))
    if "phenotypes" in config:
        places.append(("phenotypes.file", config["phenotypes"], "file"))
    if "phenotypes" in predict:
        places.append(("predict.phenotypes", predict["phenotypes"], "file"))
    for key in config["family_risk"].keys() & {"pedigree", "validation"}:
        places.append((f"family_risk.{key}", config["family_risk"], key))
    for name, snp_set in config["snp_sets"].items():
        for key in snp_set.keys() & {"include", "exclude"}:
            files = [index for index, item in enumerate(snp_set[key]) if is_file(item)]
            places += [(f"snp_sets.{name}.{key}", snp_set[key], index) for index in files]
    for setting, holder, key in places:
        path = as_path(holder[key])
        if not path.is_file():
            raise InputError(
                f"{setting}: there is no file {holder[key]!r}, starting from {Path.cwd()}."
            )
        holder[key] = str(path if path.parent != Path() or is_file(str(path)) else f"./{path}")
        brought.append(path)
    return brought


def _require_annotation(config: Config) -> None:
    for name in METHODS.keys() & {*config["models"], *config["scores"]}:
        for key in METHODS[name].needs:
            if key not in config["annotation"]:
                raise InputError(
                    f"{name} needs `annotation.{key}` in the config, or `annotation.download: true`."
                )


def _set_aside_snp_sets(config: Config) -> list[str]:
    """Drop the SNP sets that an absent optional input leaves undefined, and say why."""
    lacking = {}
    if "genes" not in config["annotation"]:
        lacking["known_loci"] = "`annotation.genes`, a GTF of the same build"
    if config["build"] == "other":
        lacking |= dict.fromkeys(["apoe", "apoe_variants"], "a human `build`")
    if "genotypes" not in config["predict"]:
        lacking["new_samples"] = "`predict.genotypes`"
    sets = config["snp_sets"]
    notes = {
        name: f"The SNP set {name} needs {lacking[item]}."
        for name, snp_set in sets.items()
        for item in listed_items(snp_set)
        if item in lacking
    }
    if (first := next(iter(sets))) in notes:
        raise InputError(notes[first])
    config["snp_sets"] = {name: sets[name] for name in sets if name not in notes}
    return list(notes.values())
