"""snplearn predict"""

import os
from pathlib import Path

from snplearn.core.destinations import NEW_SAMPLES, clear, require_free
from snplearn.core.tables import write_table
from snplearn.genotypes.files import find_files
from snplearn.predict.run import score_files
from snplearn.workflow.config import parse_config


def main(
    genotypes: list[str], models: Path, out: Path, threads: int | None, **settings: object
) -> None:
    paths, config = (
        list(find_files(genotypes, "GENOTYPES").values()),
        parse_config({"predict": settings}, []),
    )
    require_free(out, NEW_SAMPLES)
    tables = score_files(
        paths, models, config.predict, config.masks, out, max(threads or os.cpu_count() or 1, 1)
    )
    clear(out, NEW_SAMPLES)
    for file in NEW_SAMPLES:
        if (name := file.partition(".")[0]) in tables:
            write_table(tables[name], out / file)
    print(f"Scored {len(tables['samples']):,} people: {out / 'predictions.tsv'}")
