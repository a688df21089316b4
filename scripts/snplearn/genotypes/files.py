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

_ENDING = re.compile(r"\.(vcf(\.b?gz)?|bcf|bed|pgen|bgen)$", re.IGNORECASE)
FORMATS = ".vcf, .vcf.gz, .bcf, .bed, .pgen or .bgen"
# The endings that a variant file and a sample file may have, the usual one first.
_COMPANIONS = {
    ".bed": ([".bim", ".bim.zst"], [".fam"]),
    ".pgen": ([".pvar", ".pvar.zst", ".bim", ".bim.zst"], [".psam", ".fam"]),
}


def store_path(part: str) -> Path:
    return Path(f"results/genotypes/{part}.pgen")


def is_store(path: Path) -> bool:
    """Whether snplearn wrote this .pgen, so that it can be used where it lies."""
    if path.suffix != ".pgen" or not path.with_suffix(SKIPPED_SUFFIX).is_file():
        return False
    with open(variant_file(path), "rb") as file:
        return file.read(len(STORE_MARK)) == STORE_MARK.encode()


def is_plink(path: Path) -> bool:
    return path.suffix.lower() in _COMPANIONS


def is_bgen(path: Path) -> bool:
    return path.suffix.lower() == ".bgen"


def companions(path: Path) -> list[Path]:
    """A .bed's or .pgen's variant file, sample file and any index; or a .bgen's sample file, if any."""
    if is_bgen(path):
        return _sample_file(path)[:1]
    found = []
    for endings in _COMPANIONS.get(path.suffix.lower(), ()):
        files = [path.with_suffix(ending) for ending in endings]
        found.append(next(filter(Path.is_file, files), files[0]))
    return found + [index for index in [pgen_index(path)] if index != path]


def _sample_file(bgen: Path) -> list[Path]:
    """UK Biobank adds the count of samples to the name. One file may also serve a whole folder."""
    files = sorted(bgen.parent.glob("*.sample"))
    own = [path for path in files if re.fullmatch(rf"{re.escape(bgen.stem)}(_s\d+)?", path.stem)]
    return own or (files if len(files) == 1 and not _names_its_samples(bgen) else [])


def _names_its_samples(bgen: Path) -> bool:
    with open(bgen, "rb") as file:
        file.seek(int.from_bytes(file.read(8)[4:], "little") + 3)
        return file.read(1) >= b"\x80"


def pgen_index(path: Path) -> Path:
    """The file that has a .pgen's header: a .pgen.pgi beside it if its mode says so, or else itself."""
    if path.suffix.lower() != ".pgen" or not path.is_file():
        return path
    with open(path, "rb") as file:
        return Path(f"{path}.pgi") if file.read(3)[2:] in (b"\x20", b"\x21") else path


def variant_file(path: Path) -> Path:
    """The file that lists a genotype file's variants."""
    return companions(path)[0] if is_plink(path) else path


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
                raise InputError(f"{key}: {path} needs {companion} beside it.")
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
        raise InputError(f"{key}: {pattern!r} is not a {FORMATS} file.")
    return sorted(paths, key=_natural_order)


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path))
