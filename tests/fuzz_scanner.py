"""`make fuzz`: damage VCF lines at random, and hold the scanner to a plain reading of them."""

import random
import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from snplearn.core.errors import InputError
from snplearn.genotypes.compress import compress
from snplearn.genotypes.formats import scanner
from snplearn.genotypes.store import Store

PIECES = [
    *(bytes([byte]) for byte in b'\t\t\n\r:,./|0012 9e-+\0\xff"#*<'),
    b"",
    b"GT",
    b"DS",
    b"GQ",
    b"9" * 25,
    b"0/0\t" * 16,
]
FIELDS = {
    b"GT": [b"0/0", b"0|1", b"1/1", b"./."],
    b"GT:GQ:DP": [b"0/0:50:9", b"1:3", b"0/1", b".", b"1|0:.:30"],
    b"GQ:GT": [b"40:0/1", b"5"],
    b"DS": [b"0.25", b"2", b".", b"1e-2"],
    b"GT:DS": [b"0|1:0.9", b"1:0.75", b"0/0"],
}


def damaged_lines(rng, people):
    lines = []
    for pos in range(rng.randint(1, 4)):
        keys, alt = rng.choice(list(FIELDS)), rng.choice([b"C", b"C", b"C", b"C,G", b".", b"C,*"])
        calls = b"\t".join(rng.choices(FIELDS[keys], k=people))
        lines.append(b"1\t%d\t.\tA\t%s\t.\tPASS\tR2=0.5\t%s\t%s\n" % (pos + 1, alt, keys, calls))
    text = bytearray(b"".join(lines))
    for _ in range(rng.randint(0, 3)):
        at = rng.randrange(len(text) + 1)
        text[at : at + rng.choice([0, 1, 1, 4, 1000])] = rng.choice(PIECES)
    return bytes(text).removesuffix(b"\n") + b"\n"


def plain_calls(text, people):
    """The rows of a text that the scanner accepts, or an exception if it should not have."""
    rows = []
    for line in filter(None, re.split(rb"\r?\n", text)):
        columns = line.split(b"\t")
        assert len(columns) == 9 + people
        assert re.fullmatch(rb"\d+", columns[1])
        keys, alts = columns[8].split(b":"), columns[4].split(b",")
        if b"GT" not in keys or columns[4] in (b".", b""):
            rows += [None] * len(alts)
            continue
        calls = [
            (field.split(b":") + [b"."] * len(keys))[keys.index(b"GT")] for field in columns[9:]
        ]
        matches = (re.fullmatch(rb"[/|]?(\.|\d+)(?:[/|](\.|\d+))?", call) for call in calls)
        pairs = [[None if a == b"." else int(a) for a in (m[1], m[2] or m[1])] for m in matches]
        assert max(a or 0 for pair in pairs for a in pair) <= len(alts)
        rows += [
            [-9 if None in pair else pair.count(n + 1) for pair in pairs] for n in range(len(alts))
        ]
    return rows


def check(seed, folder):
    rng = random.Random(seed)
    people = rng.choice([1, 2, 3, 17, 40])
    text = damaged_lines(rng, people)
    masked = scanner.scan(
        text, scanner.Options(people, 20.0, 10.0, True, rng.random() < 0.5), dosages=True
    )
    assert np.all((masked.genotypes == -9) | ((masked.genotypes >= 0) & (masked.genotypes <= 2)))
    found = scanner.scan(text, scanner.Options(people))
    if not found.fault:
        for row, expected in zip(found.genotypes.tolist(), plain_calls(text, people), strict=True):
            assert expected is None or row == expected
    if seed % 100 == 0:
        names = "\t".join(f"s{number}" for number in range(people))
        header = f"##INFO=<ID=R2,\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{names}\n"
        (folder / "in.vcf").write_bytes(header.encode() + text)
        try:
            compress(folder / "in.vcf", folder / "out.pgen", build="other")
        except InputError:
            return
        store = Store([folder / "out.pgen"])
        assert len(store.genotypes().dosages()) == len(store.variants)
        store.skipped()


if __name__ == "__main__":
    end, seed, failed = time.process_time() + float(sys.argv[1]), 0, []
    with TemporaryDirectory() as scratch:
        while time.process_time() < end and len(failed) < 10:
            try:
                check(seed := seed + 1, Path(scratch))
            except Exception as error:
                failed.append(seed)
                print(f"seed {seed}: {error!r}"[:200], flush=True)
    sys.exit(f"Failed seeds: {failed}" if failed else print(f"{seed:,} inputs, no failure"))
