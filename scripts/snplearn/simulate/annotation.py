"""Made-up genes, terms and gene sets for a simulated study."""

from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.genotypes import apoe

GENE_REACH = 20_000
GENES_PER_TERM = 10
TERMS_PER_PARENT = 8


def write_annotation(variants: pd.DataFrame, folder: Path) -> None:
    """A gene lies around each block of common variants. The causal ones share a term and a set."""
    common = variants[~variants["rare"]]
    genes = common.groupby("block", sort=False).agg(chrom=("chrom", "first"), pos=("pos", "first"))
    genes["gene"] = [f"SIM{number}" for number in range(1, len(genes) + 1)]
    genes.loc[common.loc[common["id"] == apoe.MARKERS[0], "block"], "gene"] = "APOE"
    lines = [
        gtf_line(chrom, gene, max(pos - GENE_REACH, 1), pos + GENE_REACH)
        for chrom, pos, gene in genes.to_numpy()
    ]
    (folder / "genes.gtf").write_text("#!simulated genes\n" + "".join(lines))
    additive = genes.loc[common.loc[common["role"] == "additive", "block"], "gene"]
    (folder / "known_loci.txt").write_text("\n".join(["# simulated", "APOE", *additive[:1], ""]))

    planted = genes.index.isin(
        common.loc[~common["role"].isin(["none", "batch", "polygenic"]), "block"]
    )
    ordered = np.r_[genes["gene"][planted], genes["gene"][~planted]]
    groups = np.array_split(ordered, max(len(ordered) // GENES_PER_TERM, 1))
    sets = [
        f"simulated_cells_{n + 1}\tsimulated\t" + "\t".join(group) + "\n"
        for n, group in enumerate(groups[:4])
    ]
    (folder / "gene_sets.gmt").write_text("".join(sets))
    _write_ontology(groups, folder)


def gtf_line(chrom: str, gene: str, start: int, end: int) -> str:
    return f'chr{chrom}\tsimulated\tgene\t{start}\t{end}\t.\t+\t.\tgene_id "{gene}"; gene_name "{gene}";\n'


def _write_ontology(groups: list[np.ndarray], folder: Path) -> None:
    """A root, a layer of parents, and a term for each group of genes."""
    parents = -(-len(groups) // TERMS_PER_PARENT)
    above = [None, *[0] * parents, *(1 + group // TERMS_PER_PARENT for group in range(len(groups)))]
    stanzas = [
        f"\n[Term]\nid: SIM:{term}\nname: simulated process {term}\nnamespace: biological_process\n"
        + ("" if parent is None else f"is_a: SIM:{parent}\n")
        for term, parent in enumerate(above)
    ]
    (folder / "ontology.obo").write_text(
        "format-version: 1.2\nontology: simulated\n" + "".join(stanzas)
    )
    rows = [
        f"SIM\t{gene}\t{gene}\tinvolved_in\tSIM:{1 + parents + number}\n"
        for number, group in enumerate(groups)
        for gene in group
    ]
    (folder / "gene_terms.gaf").write_text(
        "!simulated, and cut to the columns that are read\n" + "".join(rows)
    )
