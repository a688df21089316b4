"""Made-up genes for a simulated study."""

from pathlib import Path

import pandas as pd

from snplearn.genotypes import apoe

GENE_REACH = 20_000


def write_annotation(variants: pd.DataFrame, folder: Path) -> None:
    """genes.gtf has a gene around each block of common variants. APOE and one more are known."""
    common = variants[~variants["rare"]]
    genes = common.groupby("block", sort=False).agg(chrom=("chrom", "first"), pos=("pos", "first"))
    genes["gene"] = [f"SIM{number}" for number in range(1, len(genes) + 1)]
    genes.loc[common.loc[common["id"] == apoe.MARKERS[0], "block"], "gene"] = "APOE"
    lines = [
        f"chr{chrom}\tsimulated\tgene\t{max(pos - GENE_REACH, 1)}\t{pos + GENE_REACH}\t.\t+\t.\t"
        f'gene_id "{gene}"; gene_name "{gene}";\n'
        for chrom, pos, gene in genes.to_numpy()
    ]
    (folder / "genes.gtf").write_text("#!simulated genes\n" + "".join(lines))
    additive = genes.loc[common.loc[common["role"] == "additive", "block"], "gene"]
    (folder / "known_loci.txt").write_text("\n".join(["# simulated", "APOE", *additive[:1], ""]))
