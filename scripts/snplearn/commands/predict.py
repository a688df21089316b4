"""snplearn predict"""

import os
from pathlib import Path

from snplearn.destinations import NEW_SAMPLES, clear, require_free
from snplearn.genotypes.files import find_files
from snplearn.scoring.run import score_files
from snplearn.tables import write_table
from snplearn.workflow.config import settle
from snplearn.workflow.inputs import NEW_SAMPLE_TABLES


def main(
    genotypes: list[str], models: Path, out: Path, threads: int | None, **settings: str | None
) -> None:
    paths, config = list(find_files(genotypes, "GENOTYPES").values()), settle({"predict": settings})
    require_free(out, NEW_SAMPLES)
    tables = score_files(paths, models, config, out, max(threads or os.cpu_count() or 1, 1))
    clear(out, NEW_SAMPLES)
    for name, table in tables.items():
        write_table(table, out / NEW_SAMPLE_TABLES[name])
    print(f"Scored {len(tables['samples']):,} people: {out / NEW_SAMPLE_TABLES['predictions']}")
