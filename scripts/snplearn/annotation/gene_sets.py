"""Gene sets, such as the markers of cell types."""

from pathlib import Path

from snplearn.core.errors import InputError
from snplearn.core.files import read_text


def read_gene_sets(path: Path) -> dict[str, list[str]]:
    """A GMT file: each line is a name, a description and the genes."""
    lines = read_text(path).splitlines()
    sets = {}
    for number, cells in enumerate((line.strip().split("\t") for line in lines), start=1):
        if len(cells) > 2:
            sets[cells[0]] = [gene.strip() for gene in cells[2:] if gene.strip()]
        elif any(cells):
            raise InputError(
                f"annotation.gene_sets: {path}, line {number:,}, "
                "needs a name, a description and genes, with tabs between."
            )
    return sets
