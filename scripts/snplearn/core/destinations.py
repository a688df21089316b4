"""The folders that `snplearn predict` and `family-risk` write to, which may hold a user's own files."""

import gzip
import re
from pathlib import Path

from snplearn.core.errors import InputError

# Each group of files, with the header by which a table is known. The first stands for them all.
NEW_SAMPLES = {
    "predictions.tsv": "model snp_set sample score( probability| hazard_ratio)? percentile"
    "( prevalence probability_at_prevalence)?( score_calibrated)?( outside_ancestry)?( reason)?",
    "predictions_by_split.tsv.gz": "model snp_set split sample score( probability| hazard_ratio)?",
    "samples.tsv": r"sample( outside_ancestry)?( PC\d+)*( call_rate)?( validates reason)?",
    "variants.tsv.gz": "variant matched outcome",
    "overlap.tsv": "model snp_set variants matched share scored( most_missed)?",
    "metrics.tsv": "model snp_set (auc|r2|c_index) \\1_low .*",
    "hits.tsv": "snp_set variant partner locus gene study_(odds_ratio|beta|hazard_ratio) .*",
    "slopes.tsv": "model snp_set trait people slope .*",
    "risk_by_age.tsv": "model snp_set sample age risk .*",
    "risk_by_age.png": "",
    "risk_by_age.pdf": "",
}
RISK_BY_AGE = ("risk_by_age.tsv", "risk_by_age.png", "risk_by_age.pdf")
VALIDATION_TABLES = ("metrics.tsv", "hits.tsv", "slopes.tsv")
FAMILY_RISK = {
    "risk.tsv": "age population genetic with_factors",
    "genotypes.tsv": "person p0 p1 p2",
    "risk.png": "",
    "risk.pdf": "",
}
FAMILY_VALIDATION = {
    "validation.tsv": ".*mean_affected.*",
    "validation_people.tsv": "person .*risk.*",
    "calibration.tsv": ".*expected.*",
    "validation.png": "",
    "validation.pdf": "",
}


def made_from_config(group: dict[str, str]) -> str:
    """The name of an empty file that the workflow adds. A command removes it, so the workflow runs again."""
    return f".{next(iter(group))}.from_config"


def require_free(folder: Path, group: dict[str, str]) -> None:
    """Refuse to replace anything but an earlier result."""
    for name in group:
        if (folder / name).exists() and not _belongs(folder / name, group):
            raise InputError(
                f"{folder / name} is not a result of snplearn, and would be overwritten. "
                "Name another folder with --out, or move the file."
            )


def clear(folder: Path, group: dict[str, str]) -> None:
    """Remove an earlier result whole, so that none of it stays beside the new one."""
    require_free(folder, group)
    for name in [made_from_config(group), *reversed(group)]:
        (folder / name).unlink(missing_ok=True)


def is_written_by_a_command(path: Path) -> bool:
    groups = (NEW_SAMPLES, FAMILY_RISK, FAMILY_VALIDATION)
    return any(path.name in group and _belongs(path, group) for group in groups)


def _belongs(path: Path, group: dict[str, str]) -> bool:
    return all(
        _has_header(path.with_name(name), group[name]) for name in (next(iter(group)), path.name)
    )


def _has_header(path: Path, header: str) -> bool:
    try:
        with gzip.open(path) if path.suffix == ".gz" else open(path, "rb") as file:
            line = file.readline(10_000).decode(errors="replace")
    except OSError, EOFError:
        return False
    return not header or bool(re.fullmatch(header.replace(" ", "\t") + "\n", line))
