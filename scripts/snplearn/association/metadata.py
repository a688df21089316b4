"""The metadata file that GWAS-SSF wants beside its table."""

from datetime import date
from hashlib import file_digest
from pathlib import Path

import yaml

from snplearn import __version__
from snplearn.association.facts import GwasFacts
from snplearn.traits.facts import DesignFacts


def write_metadata(
    path: Path, table: Path, gwas: GwasFacts, design: DesignFacts, build: str, trait: str
) -> None:
    with open(table, "rb") as file:
        checksum = file_digest(file, "md5").hexdigest()
    people = {"sample_size": gwas.people, "case_control_study": "cases" in gwas.counts}
    if "cases" in gwas.counts:
        people |= {"case_count": gwas.counts["cases"], "control_count": gwas.counts["controls"]}
    metadata = {
        "date_metadata_last_modified": date.today(),
        "trait_description": [trait],
        "genome_assembly": "NR" if build == "other" else build,
        "coordinate_system": "1-based",
        "samples": [people],
        "data_file_name": table.name,
        "file_type": "GWAS-SSF v1.0",
        "data_file_md5sum": checksum,
        "analysis_software": f"snplearn {__version__}",
        "adjusted_covariates": gwas.adjusted_for(design),
        "is_harmonised": False,
        "is_sorted": True,
    }
    path.write_text(yaml.safe_dump(metadata, sort_keys=False), encoding="utf-8")
