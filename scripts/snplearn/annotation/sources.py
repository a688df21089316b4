"""Which genotype files carry consequences, and how to make them otherwise. The Snakefile imports this."""

import gzip
import re
import shlex
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from snplearn.annotation.settings import EFFECT_KEYS
from snplearn.genotypes.files import MAX_HEADER_BYTES, is_plink, variant_file

_DECLARED = re.compile(
    rf"##INFO=<ID=(?:{'|'.join(EFFECT_KEYS)}),.*(?:Consequence|Annotation).*\|".encode()
)


def annotated_among(genotypes: Iterable[Path]) -> list[Path]:
    return list(filter(_is_annotated, genotypes))


@cache
def _is_annotated(path: Path) -> bool:
    """A damaged file is not: its own job says what is wrong."""
    try:
        with open(variant_file(path), "rb") as file:
            text = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            while b"##" in (line := text.readline(MAX_HEADER_BYTES)):
                if _DECLARED.search(line):
                    return True
    except (OSError, EOFError, zlib.error):
        pass
    return False


def annotating_command(genotypes: Sequence[Path]) -> str:
    """A shell command that writes consequences.vcf.gz for the first PLINK file set, or for all VCFs."""
    if is_plink(first := genotypes[0]):
        option = "--bfile" if first.suffix.lower() == ".bed" else "--pfile"
        sites = (
            f"plink2 {option} {shlex.quote(str(first.with_suffix('')))} --make-just-pvar "
            "cols=vcfheader,qual,filter,info --out sites && cat sites.pvar"
        )
    else:
        sites = f"bcftools concat -Ou {shlex.join(map(str, genotypes))} | bcftools view -G -Ou"
    return (
        f"{sites} | bcftools norm -m- -Ou | "
        "bcftools csq --local-csq -f genome.fa -g genes.gff3.gz -Oz -o consequences.vcf.gz"
    )
