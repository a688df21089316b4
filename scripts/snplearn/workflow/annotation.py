"""The annotation files of a config: the user's own, or those that a rule downloads."""

from snplearn.errors import InputError
from snplearn.workflow.config import Config
from snplearn.workflow.paths import RESOURCES
from snplearn.workflow.yaml_files import read_yaml

DOWNLOADS = "annotation"
_NOT_FILES = ("download", "urls")


def given_files(config: Config) -> list[str]:
    """The keys of `annotation` that name a file."""
    return [key for key in config["annotation"] if key not in _NOT_FILES]


def plan_downloads(config: Config) -> dict[str, str]:
    """Point each unset key at its download, if the user asked for those. Returns the URLs by key."""
    annotation = config["annotation"]
    if not annotation["download"]:
        return {}
    if config["build"] == "other":
        raise InputError(
            "annotation.download has human files only. Name your own under `annotation`."
        )
    pinned = read_yaml(RESOURCES / "annotation.yaml")
    urls = pinned | {"genes": pinned["genes"][config["build"]]} | annotation["urls"]
    wanted = {key: url for key, url in urls.items() if key not in annotation}
    annotation |= {key: f"{DOWNLOADS}/{key}" for key in wanted}
    return wanted
