"""Finding the user's genotype files. The Snakefile imports this, so it stays light."""

import glob
import re
from pathlib import Path

from snplearn.core.errors import InputError
from snplearn.core.paths import as_path, portable

MAX_HEADER_BYTES = 1 << 28
STORE_MARK = "##snplearnStore="
SKIPPED_SUFFIX = ".skipped.tsv"
STORE_SUFFIXES = (SKIPPED_SUFFIX, ".psam", ".pvar", ".pgen")

_ENDING = re.compile(r"\.(vcf(\.b?gz)?|bcf|bed|pgen)$", re.IGNORECASE)
_COMPANIONS = {".bed": (".bim", ".fam"), ".pgen": (".pvar", ".psam")}


def store_path(part: str) -> Path:
    return Path(f"results/genotypes/{part}.pgen")


def is_store(path: Path) -> bool:
    """Whether snplearn wrote this .pgen, so that it can be used where it lies."""
    if path.suffix != ".pgen" or not path.with_suffix(SKIPPED_SUFFIX).is_file():
        return False
    with open(path.with_suffix(".pvar"), "rb") as file:
        return file.read(len(STORE_MARK)) == STORE_MARK.encode()


def is_plink(path: Path) -> bool:
    return path.suffix.lower() in _COMPANIONS


def companions(path: Path) -> list[Path]:
    """The variant and sample files that go with a .bed or .pgen."""
    return [path.with_suffix(suffix) for suffix in _COMPANIONS.get(path.suffix.lower(), ())]


def variant_file(path: Path) -> Path:
    """The file that lists a genotype file's variants."""
    return [*companions(path), path][0]


def find_files(setting: str | list[str], key: str) -> dict[str, Path]:
    """The files that a path, a glob or a list of them names, each under a short, unique name."""
    paths = [
        path
        for pattern in ([setting] if isinstance(setting, str) else setting)
        for path in _expand(pattern, key)
    ]
    named: dict[str, Path] = {}
    # A PLINK file set may lie just where its store would go.
    in_the_way = {
        portable(path.resolve()).with_suffix(".pgen") for path in paths if path.suffix == ".pgen"
    }
    for path in dict.fromkeys(paths):
        for companion in companions(path):
            if not companion.is_file():
                packed = Path(f"{companion}.zst")
                hint = (
                    f" Unpack it: plink2 --zst-decompress {packed.name} {companion.name}"
                    if packed.exists()
                    else ""
                )
                raise InputError(f"{key}: {path} needs {companion} beside it.{hint}")
        name = re.sub(r"[^A-Za-z0-9_.-]", "_", _ENDING.sub("", path.name)).lstrip(".") or "part"
        while name in named or store_path(name) in in_the_way:
            name += f"_{len(named) + 1}"
        named[name] = path
    return named


def _expand(pattern: str, key: str) -> list[Path]:
    given = as_path(pattern)
    matches = [given] if given.is_file() else glob.glob(str(given))
    if not matches:
        hint = " For PLINK files, name the .bed or .pgen." if not _ENDING.search(pattern) else ""
        raise InputError(f"{key}: no file matches {pattern!r}, starting from {Path.cwd()}.{hint}")
    paths = [Path(match) for match in matches if _ENDING.search(str(match))]
    if not paths:
        raise InputError(f"{key}: {pattern!r} is not a .vcf, .vcf.gz, .bcf, .bed or .pgen file.")
    return sorted(paths, key=_natural_order)


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path))
