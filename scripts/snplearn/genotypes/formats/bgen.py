"""BGEN files, with their .sample files, as a source of genotypes.

The bgen library holds the GIL and cannot share a file among threads, so the format is read here.
"""

import logging
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from deflate import DeflateError, zlib_decompress
from numba import njit

from snplearn.core.arrays import Array, Indices
from snplearn.core.errors import InputError, examples
from snplearn.core.files import read_text
from snplearn.genotypes.files import companions
from snplearn.genotypes.formats.fields import little_endian
from snplearn.genotypes.formats.probabilities import decode
from snplearn.genotypes.formats.source import Source, check_samples
from snplearn.genotypes.sites import read_sites, require_positions, split_alts
from snplearn.stats.coding import mean_dosage

log = logging.getLogger(__name__)

NONE, ZLIB, ZSTD = range(3)
SAMPLED_VARIANTS = 400
CLEAR_MAJORITY = 2  # standard errors


@dataclass(frozen=True)
class Header:
    start: int  # of the first variant
    variants: int
    compression: int
    samples: pd.DataFrame  # sample, sex and family
    first_chrom: str | None


def read_header(path: Path) -> Header:
    with open(path, "rb") as file:
        try:
            offset, length, variants, count, magic = struct.unpack("<4I4s", file.read(20))
            file.seek(length)
            (flags,) = struct.unpack("<I", file.read(4))
            if magic not in (b"bgen", bytes(4)) or not 20 <= length <= offset or flags & 3 > ZSTD:
                raise ValueError
            if flags >> 2 & 15 != 2:
                raise InputError(
                    f"{path} is BGEN 1.1 or older. Convert it with plink2 --make-pgen."
                )
            names = _texts(file.read(offset - length)[8:], count) if flags >> 31 else None
            file.seek(offset + 4)
            first = _texts(file.read(3 << 16), 3)[2] if variants else None
        except (struct.error, ValueError) as error:
            raise InputError(
                f"{path} has no sound BGEN header. Copy or make the file again."
            ) from error
    return Header(offset + 4, variants, flags & 3, _samples(path, names, count), first)


def _texts(data: bytes, count: int) -> list[str]:
    texts, at = [], 0
    for _ in range(count):
        start, at = at + 2, at + 2 + struct.unpack_from("<H", data, at)[0]
        texts.append(data[start:at].decode(errors="replace"))
    return texts


def _samples(path: Path, names: list[str] | None, count: int) -> pd.DataFrame:
    """A .sample file wins, since a biobank gives each project its own IDs in one."""
    for beside in companions(path):
        table = _read_sample_file(beside)
        if len(table) != count:
            raise InputError(
                f"{beside} lists {len(table):,} samples, but {path} holds {count:,}. Use its own .sample."
            )
        for listed in (table["sample"], table["family"] + "_" + table["sample"]):
            if names and set(names) == set(listed) and names != listed.tolist():
                raise InputError(
                    f"{beside} lists the samples of {path} in another order. Use its own .sample."
                )
        check_samples(beside, table["sample"].tolist())
        return table
    if names is None:
        raise InputError(
            f"{path} names no samples. Put its sample file beside it, as {path.stem}.sample."
        )
    check_samples(path, names)
    return pd.DataFrame({"sample": names, "sex": "NA", "family": "0"}, dtype="str")


def _read_sample_file(path: Path) -> pd.DataFrame:
    lines = [
        (number, line.split())
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip()
    ]
    if len(lines) < 2 or not set(lines[1][1]) <= set("0DCPB"):
        raise InputError(
            f"{path} must start with a line of column names, and one of their types such as `0 0 0 D`."
        )
    names = [name.lower() for name in lines[0][1]]
    for number, cells in lines:
        if len(cells) != len(names):
            raise InputError(
                f"{path}, line {number:,}, has {len(cells)} cells under {examples(names)}. Correct it."
            )
    table = pd.DataFrame([cells for _, cells in lines[2:]], columns=range(len(names)), dtype="str")
    has_families = names[1:2] in (["id_2"], ["iid"])
    return pd.DataFrame(
        {
            "sample": table[int(has_families)],
            "sex": table[names.index("sex")]
            .str.upper()
            .replace({"M": "1", "F": "2", "MALE": "1", "FEMALE": "2"})
            if "sex" in names
            else "NA",
            "family": table[0] if has_families else "0",
        }
    )


def open_bgen(path: Path, ref: str) -> Source:
    """`ref` is `first`, `last` or `auto`."""
    header, data = read_header(path), np.asarray(np.memmap(path, mode="r"))
    count, places, text = _walk(data, header.start, min(header.variants, len(data)))
    if count < header.variants:
        raise InputError(
            f"{path} is truncated or damaged at variant {count + 1:,} of {header.variants:,}. "
            "Copy or make the file again."
        )
    records = read_sites(path, text.tobytes(), ["varid", "id", "chrom", "alleles", "pos"])
    require_positions(path, records)
    zstd, people = pa.Codec("zstd"), len(header.samples)

    def read(variants: Indices, alleles: Indices) -> Array:
        values = np.empty((len(variants), people), np.float32)
        for row, (start, end) in enumerate(places[variants].tolist()):
            block, size = (
                data[start + 4 : end],
                int.from_bytes(data[start : start + 4].tobytes(), "little"),
            )
            try:
                if header.compression == NONE:
                    block = data[start:end]
                elif header.compression == ZLIB:
                    block = np.frombuffer(zlib_decompress(block, size), np.uint8)
                else:
                    block = np.frombuffer(zstd.decompress(block, size), np.uint8)
                decode(block, alleles[row], values[row])
            except (DeflateError, OSError, ValueError) as error:
                raise InputError(
                    f"{path}, variant {variants[row] + 1:,}, cannot be read ({error}). Remove it, "
                    "or copy the file again."
                ) from error
        return values

    if ref == "auto":
        sampled = np.unique(np.linspace(0, count - 1, min(count, SAMPLED_VARIANTS)).astype(int))
        means = [mean_dosage(read(each, 0 * each))[0] for each in sampled[:, None]]
        ref = _likely_ref(path, np.array(means))
    pattern = r"^([^,]*),?(.*)$" if ref == "first" else r"^(?:(.*),)?([^,]*)$"
    own, others = (r"\1", r"\2") if ref == "first" else (r"\2", r"\1")
    named = records["id"].where(~records["id"].isin(["", "."]), records["varid"])
    sites = split_alts(
        records[["chrom", "pos"]].assign(
            id=named.replace("", "."),
            ref=records["alleles"].str.replace(pattern, own, regex=True),
            alt=records["alleles"].str.replace(pattern, others, regex=True),
            filter=".",
            info=".",
        )
    )
    record, allele = sites["record"].to_numpy(), sites["allele"].to_numpy() - (ref == "last")
    return Source(header.samples, sites, lambda rows: read(record[rows], allele[rows]), True)


def _likely_ref(path: Path, first_copies: Array) -> str:
    """REF is the commoner allele of most variants."""
    votes = np.sign(first_copies - 1)
    is_clear = abs(votes.sum()) > CLEAR_MAJORITY * np.sqrt(len(votes))
    ref = "last" if is_clear and votes.sum() < 0 else "first"
    why = "since it is mostly the commoner one" if is_clear else "as in UK Biobank"
    log.warning(
        f"{path.name}: BGEN does not say which allele is REF. The {ref} is taken, {why}. "
        "State it with `import.bgen_ref`."
    )
    return ref


@njit(cache=True, nogil=True)
def _walk(data: Array, at: int, variants: int) -> tuple[int, Array, Array]:
    """How many variants are whole, where each one's genotypes lie, and a line of text on each."""
    places, text, used = np.empty((variants, 2), np.int64), np.empty(1 << 16, np.uint8), 0
    for variant in range(variants):
        pos, fields, field = 0, 3, 0
        while field < fields:
            width = 2 if field < 3 else 4
            start = at + width
            at = start + little_endian(data, at, width)
            if at + 4 + 2 * (field == 2) > len(data):
                return variant, places, text[:used]
            if used + at - start + 16 > len(text):
                text = np.concatenate((text, np.empty(len(text) + at - start, np.uint8)))
            for each in range(start, at):
                text[used], used = data[each], used + 1
            if field == 2:
                pos, fields, at = (
                    little_endian(data, at, 4),
                    3 + little_endian(data, at + 4, 2),
                    at + 6,
                )
            field += 1
            text[used], used = ord(",") if 3 < field < fields else ord("\t"), used + 1
        for power in range(9, -1, -1):
            text[used], used = ord("0") + pos // 10**power % 10, used + 1
        text[used], used = ord("\n"), used + 1
        places[variant] = at + 4, at + 4 + little_endian(data, at, 4)
        at = places[variant, 1]
        if at > len(data) or fields < 4:
            return variant, places, text[:used]
    return variants, places, text[:used]
