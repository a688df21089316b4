"""Simulated genotypes as the files that users bring."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pysam

from snplearn.core.arrays import MISSING, Calls
from snplearn.genotypes.builds import BUILDS

Chunks = Iterable[tuple[pd.DataFrame, Calls]]


def vcf_meta(build: str) -> list[str]:
    lines = ["##fileformat=VCFv4.2", "##source=snplearn simulator: no real person is in this file"]
    return lines + [f"##contig=<ID=chr{c},length={n}>" for c, n in BUILDS[build]["lengths"].items()]


def write_vcf(path: Path, samples: list[str], chunks: Chunks, build: str) -> None:
    """Bgzipped, with GT only."""
    header = vcf_meta(build)
    header += ['##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">']
    header += ["\t".join(["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *samples])]
    fields = np.zeros(256, "S4")
    fields[[0, 1, 2, MISSING]] = [b"\t0/0", b"\t0/1", b"\t1/1", b"\t./."]
    with pysam.BGZFile(str(path), "wb", None) as file:
        file.write("".join(f"{line}\n" for line in header).encode())
        for variants, calls in chunks:
            sites = variants[["chrom", "pos", "id", "ref", "alt"]].to_numpy()
            for site, row in zip(sites, calls, strict=True):
                start = "chr{}\t{}\t{}\t{}\t{}\t.\tPASS\t.\tGT".format(*site).encode()
                file.write(start + fields.take(row.view(np.uint8)).tobytes() + b"\n")


def write_bed(path: Path, samples: list[str], chunks: Chunks) -> None:
    path.with_suffix(".fam").write_text("".join(f"0 {name} 0 0 0 -9\n" for name in samples))
    codes = np.zeros(256, np.uint8)
    codes[[0, 1, 2, MISSING]] = [3, 2, 0, 1]
    with open(path, "wb") as bed, open(path.with_suffix(".bim"), "w") as bim:
        bed.write(b"\x6c\x1b\x01")
        for variants, calls in chunks:
            sites = variants.assign(cm=0)[["chrom", "id", "cm", "pos", "alt", "ref"]]
            sites.to_csv(bim, sep="\t", header=False, index=False)
            padded = np.pad(codes.take(calls.view(np.uint8)), ((0, 0), (0, -len(samples) % 4)))
            quads = padded.view("<u4")
            bed.write((quads | quads >> 6 | quads >> 12 | quads >> 18).astype(np.uint8).tobytes())
