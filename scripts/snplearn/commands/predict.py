"""snplearn predict"""

import os
from pathlib import Path

from snplearn.core.destinations import NEW_SAMPLES, clear, require_free
from snplearn.core.errors import InputError
from snplearn.core.tables import write_table
from snplearn.genotypes.files import find_files
from snplearn.predict.run import NewFiles, score_files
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
    **settings: object,
) -> None:
    if (apoe or id_column) and not phenotypes:
        raise InputError("--apoe and --id name columns of a table. Give that with --phenotypes.")
    table = phenotypes and {"file": phenotypes, "id": id_column, "apoe": apoe}
    config = parse_config(
        {"predict": settings | {"phenotypes": table}, "annotation": {"chain": chain}}, []
    )
    files = NewFiles(
        list(find_files(genotypes, "GENOTYPES").values()),
        config.predict,
        chains=config.annotation.chain,
    )
    require_free(out, NEW_SAMPLES)
    tables = score_files(files, models, out, max(threads or os.cpu_count() or 1, 1))
    clear(out, NEW_SAMPLES)
    for file in NEW_SAMPLES:
        if (name := file.partition(".")[0]) in tables:
            write_table(tables[name], out / file)
    print(f"Scored {len(tables['samples']):,} people: {out / 'predictions.tsv'}")
