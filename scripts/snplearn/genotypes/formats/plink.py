"""PLINK 1 and PLINK 2 file sets as a source of genotypes."""

import io
import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.arrays import Array, Indices
from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes
from snplearn.genotypes.files import companions, pgen_index
from snplearn.genotypes.formats.bed import MAGIC, copy_rows
from snplearn.genotypes.formats.pgen import PgenFile
from snplearn.genotypes.formats.source import Source, check_samples
from snplearn.genotypes.sites import SITE_COLUMNS, read_sites, require_positions, split_alts

_FAM_COLUMNS = ["FID", "IID", "PAT", "MAT", "SEX"]
_BIM_COLUMNS = ["chrom", "id", "cm", "pos", "alt", "ref"]


def read_samples(path: Path) -> pd.DataFrame:
    """The `sample`, `sex` and `family` of each row of a .fam or .psam."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    columns, separator, width = _FAM_COLUMNS, None, 0
    samples: list[str] = []
    sexes: list[str] = []
    families: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not samples and line.startswith(("#FID", "#IID")):
            columns, separator = line[1:].split(), "\t" if "\t" in line else None
            width = len(columns)
        elif line.strip() and (width or not line.startswith("#")):
            cells = line.split(separator)
            width = width or max(len(cells), len(columns))
            if len(cells) != width or "IID" not in columns:
                raise InputError(
                    f"{path}, line {number:,}, has {len(cells)} columns where {width}, one of "
                    "them IID, were expected. Correct it; IDs in a .fam cannot hold spaces."
                )
            samples.append(cells[columns.index("IID")])
            sexes.append(cells[columns.index("SEX")] if "SEX" in columns else "NA")
            families.append(cells[columns.index("FID")] if "FID" in columns else "0")
    check_samples(path, samples)
    return pd.DataFrame({"sample": samples, "sex": sexes, "family": families}, dtype="str")


def read_records(path: Path) -> pd.DataFrame:
    """The rows of a .bim or .pvar, as SITE_COLUMNS and any others that it has."""
    with open_bytes(path) as file:
        text = file.read().removeprefix(b"\xef\xbb\xbf")
    header = re.match(rb"(?:#.*\n)*", text)
    assert header is not None  # the pattern can match nothing
    names = re.search(rb"^#(CHROM.*)", header[0], re.MULTILINE)
    body = text[header.end() :].strip()
    if not body:
        return read_sites(path, b"", SITE_COLUMNS)
    first = body[: body.find(b"\n") + 1 or None]
    if len(first.split()) != first.count(b"\t") + 1:
        body = re.sub(rb"(?m)^\t|\t(?=\r?$)", b"", re.sub(rb"[ \t]+", b"\t", body))
    if names:
        columns = names[1].decode(errors="replace").lower().split()
    else:
        columns = [name for name in _BIM_COLUMNS if name != "cm" or len(first.split()) != 5]
    if absent := {"chrom", "pos", "ref", "alt"} - set(columns):
        raise InputError(f"{path} lacks the columns {', '.join(sorted(absent)).upper()}.")
    records = read_sites(path, body + b"\n", columns)
    require_positions(path, records)
    return records.assign(**{name: "." for name in SITE_COLUMNS if name not in columns})


def open_plink(path: Path) -> Source:
    variant_file, sample_file = companions(path)[:2]
    samples = read_samples(sample_file)
    sites = split_alts(read_records(variant_file)[SITE_COLUMNS])
    record, allele = sites["record"].to_numpy(), sites["allele"].to_numpy()
    records = int(record.max(initial=-1)) + 1
    if is_bed := path.suffix.lower() == ".bed":
        _check_bed(path, len(samples), records)
    else:
        require_variant_count(path, records)
    offsets = np.r_[0, np.cumsum(np.bincount(record) + 1)] if allele.max(initial=1) > 1 else None
    everyone = np.arange(len(samples))
    genotypes = PgenFile(path, len(samples), records, everyone, may_hold_dosages(path), offsets)

    def read(rows: Indices) -> Array:
        values = genotypes.read_exact(record[rows])
        for later in range(2, allele[rows].max() + 1):
            chosen = allele[rows] == later
            values[chosen] = genotypes.read_exact(record[rows[chosen]], later)
        return values

    copy = partial(copy_rows, path, len(samples)) if is_bed and offsets is None else None
    return Source(samples, sites, read, genotypes.has_dosages, read_start(path)[0], copy)


def may_hold_dosages(path: Path) -> bool:
    """Whether a .pgen's header leaves room for dosages: by its mode, or 8-bit record types."""
    header = _header(path)
    return header[2] in (3, 4) or (header[2] >= 0x10 and header[11] & 0x0C == 4)


def variant_count(path: Path) -> int:
    """The number of variants that a .pgen's header declares."""
    return int.from_bytes(_header(path)[3:7], "little")


def require_variant_count(path: Path, listed: int) -> None:
    if (stored := variant_count(path)) != listed:
        raise InputError(
            f"{path} holds {stored:,} variants, but its .pvar lists {listed:,}. "
            "One is cut short, or they do not belong together."
        )


def read_start(path: Path) -> tuple[str, str | None]:
    """The ## lines of a file set's variant file, and its first variant's chromosome."""
    with open_bytes(companions(path)[0]) as file:
        meta: list[str] = []
        for line in io.TextIOWrapper(file, "utf-8-sig", "replace"):
            if line.strip() and not line.startswith("#"):
                return "".join(meta), line.split()[0]
            meta.append(line)
    return "".join(meta), None


def _header(path: Path) -> bytes:
    with open(pgen_index(path), "rb") as file:
        return file.read(12).ljust(12, b"\0")


def _check_bed(path: Path, samples: int, variants: int) -> None:
    if not _header(path).startswith(MAGIC):
        raise InputError(
            f"{path} is not a variant-major PLINK .bed. Make it again with plink --make-bed."
        )
    size, expected = path.stat().st_size, len(MAGIC) + variants * ((samples + 3) // 4)
    if size != expected:
        raise InputError(
            f"{path} has {size:,} bytes, but {samples:,} samples in its .fam and {variants:,} "
            f"variants in its .bim need {expected:,}. One of the three is cut short or was edited."
        )
