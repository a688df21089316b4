"""Writing new_samples/."""

from pathlib import Path

import pandas as pd

from snplearn.core.destinations import NEW_SAMPLES
from snplearn.core.tables import write_table


def write_results(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    for file in NEW_SAMPLES:
        if (name := file.partition(".tsv")[0]) in tables:
            write_table(tables[name], folder / file)
    if "risk_by_age" in tables:
        from snplearn.predict.figure import draw_risk_by_age  # spares plain scoring matplotlib

        draw_risk_by_age(tables["risk_by_age"], folder / "risk_by_age")
