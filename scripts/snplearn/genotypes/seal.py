"""The checksums of a store's four files, which stand in the second line of its .pvar."""

from pathlib import Path

from snplearn.core.checksums import checksum
from snplearn.core.errors import InputError
from snplearn.genotypes.files import STORE_SUFFIXES

_MARK = b"##snplearnChecksums="
# Each file has two checksums of 20 digits: a quick one and a whole one.
BLANK_SEAL = _MARK + b",".join([b"0" * 20] * 2 * len(STORE_SUFFIXES)) + b"\n"


def seal(pgen: Path) -> None:
    """Fill in the BLANK_SEAL of a store that has just been written."""
    with open(pgen.with_suffix(".pvar"), "r+b") as pvar:
        at = len(pvar.readline())
        sums = [
            each for quick in (True, False) for each in _sums(pgen, at + len(BLANK_SEAL), quick)
        ]
        pvar.seek(at)
        pvar.write(_MARK + b",".join(sums))


def verify(pgen: Path, *, quick: bool) -> None:
    """A store from before there were checksums passes."""
    with open(pgen.with_suffix(".pvar"), "rb") as pvar:
        first, line = pvar.readline(1000), pvar.readline(1000)
    if not line.startswith(_MARK):
        return
    sums = line.removeprefix(_MARK).strip().split(b",")[0 if quick else len(STORE_SUFFIXES) :]
    for suffix, found in zip(STORE_SUFFIXES, _sums(pgen, len(first + line), quick), strict=True):
        if not sums or found != sums.pop(0):
            raise InputError(
                f"{pgen.with_suffix(suffix)} is damaged or was edited: its checksum has changed. "
                f"Copy the store again, or remove {pgen.name} and import the genotypes again."
            )


def _sums(pgen: Path, pvar_start: int, quick: bool) -> list[bytes]:
    return [
        checksum(pgen.with_suffix(suffix), pvar_start * (suffix == ".pvar"), quick=quick).encode()
        for suffix in STORE_SUFFIXES
    ]
