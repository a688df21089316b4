"""Gene sets, such as the markers of cell types."""

from pathlib import Path

from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes


def read_gene_sets(path: Path) -> dict[str, list[str]]:
    """A GMT file: each line is a name, a description and the genes."""
    with open_bytes(path) as file:
        lines = file.read().decode("utf-8-sig", errors="replace").splitlines()
    sets = {}
    for number, cells in enumerate((line.strip().split("\t") for line in lines), start=1):
        if len(cells) > 2:
            sets[cells[0]] = cells[2:]
        elif any(cells):
            raise InputError(
                f"annotation.gene_sets: {path}, line {number:,}, "
                "needs a name, a description and genes, with tabs between."
            )
    return sets
