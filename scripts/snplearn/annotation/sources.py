"""Which genotype files carry consequences, and how to make them otherwise. The Snakefile imports this."""

import re
import shlex
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from snplearn.annotation.settings import EFFECT_KEYS
from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes
from snplearn.genotypes.files import MAX_HEADER_BYTES, is_bgen, is_plink, variant_file

_DECLARED = re.compile(
    rf"##INFO=<ID=(?:{'|'.join(EFFECT_KEYS)}),.*(?:Consequence|Annotation).*\|".encode()
)


def annotated_among(genotypes: Iterable[Path]) -> list[Path]:
    return list(filter(_is_annotated, genotypes))


@cache
def _is_annotated(path: Path) -> bool:
    """A damaged file is not: its own job says what is wrong."""
    try:
        with open_bytes(variant_file(path)) as text:
            while b"##" in (line := text.readline(MAX_HEADER_BYTES)):
                if _DECLARED.search(line):
                    return True
    except OSError, InputError:
        pass
    return False


def annotating_command(genotypes: Sequence[Path], bgen_ref: str = "first") -> str:
    """A shell command that writes consequences.vcf.gz for the first PLINK or BGEN file, or for all VCFs."""
    if is_plink(first := genotypes[0]) or is_bgen(first):
        stem = shlex.quote(str(first.with_suffix("")))
        files = {
            ".bed": f"--bfile {stem}",
            ".pgen": f"--pfile {stem}",
            ".bgen": f"--bgen {stem}.bgen ref-{bgen_ref.replace('auto', 'first')}",
        }
        sites = (
            f"plink2 {files[first.suffix.lower()]} --make-just-pvar "
            "cols=vcfheader,qual,filter,info --out sites && cat sites.pvar"
        )
    else:
        sites = f"bcftools concat -Ou {shlex.join(map(str, genotypes))} | bcftools view -G -Ou"
    return (
        f"{sites} | bcftools norm -m- -Ou | "
        "bcftools csq --local-csq -f genome.fa -g genes.gff3.gz -Oz -o consequences.vcf.gz"
    )
