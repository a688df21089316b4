"""snplearn predict"""

import os
from pathlib import Path

from snplearn.core.destinations import NEW_SAMPLES, clear, require_free
from snplearn.core.errors import InputError
from snplearn.genotypes.files import find_files
from snplearn.predict.run import NewFiles, score_files
from snplearn.predict.writing import write_results
from snplearn.workflow.config import parse_config


def main(
    genotypes: list[str],
    models: Path,
    out: Path,
    threads: int | None,
    chain: list[str] | None,
    phenotypes: str | None,
    id_column: str | None,
    apoe: str | None,
    age: str | None,
    pedigree: str | None,
    incidence: str | None,
    **settings: object,
) -> None:
    if (apoe or id_column or age) and not phenotypes:
        raise InputError(
            "--id, --apoe and --age name columns of a table. Give that with --phenotypes."
        )
    table = phenotypes and {"file": phenotypes, "id": id_column, "apoe": apoe, "age": age}
    given = {
        "predict": settings | {"phenotypes": table},
        "annotation": {"chain": chain},
        "family_risk": {"pedigree": pedigree, "incidence": incidence},
    }
    config = parse_config(given, [])
    files = NewFiles(
        list(find_files(genotypes, "GENOTYPES").values()),
        config.predict,
        chains=config.annotation.chain,
        family=config.family_risk if config.gives_risk_by_age else None,
    )
    require_free(out, NEW_SAMPLES)
    tables = score_files(files, models, out, max(threads or os.cpu_count() or 1, 1))
    clear(out, NEW_SAMPLES)
    write_results(tables, out)
    print(f"Scored {len(tables['samples']):,} people: {out / 'predictions.tsv'}")
