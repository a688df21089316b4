"""A simulated study in the shape of ADNI, with a second cohort, for the tutorial."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from snplearn.core.seeds import stream
from snplearn.core.tables import read_table
from snplearn.genotypes import apoe
from snplearn.genotypes.formats.plink import open_plink
from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from snplearn.simulate.writers import write_bed, write_vcf

DESIGN = Design(
    seed=7,
    people=1800,
    variants=2400,
    rare_share=0,
    block_size=2,
    cohorts=5,
    confounding=0.3,
    duplicates=3,
    siblings=10,
    pairs=0,
    heterozygote_loci=0,
    batch_variants=0,
    additive_odds_ratio=1.7,
    outside_people=50_000,
)
SECOND_COHORT = "simulated_5"
FILES = ["array.bed", "array.bim", "array.fam", "visits.csv", "genes.gtf", "outside_gwas.tsv.gz"]
FILES += ["cohort2.vcf.gz", "cohort2.csv"]
MOST_VISITS = 5
UNKNOWN = -4  # ADNI's code


def write_example(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        simulate(DESIGN, scratch / "all.bed")
        for copied in ("genes.gtf", "outside_gwas.tsv.gz"):
            (scratch / copied).copy(folder / copied)
        source = open_plink(scratch / "all.bed")
        typed = np.flatnonzero(~source.sites["id"].isin(apoe.MARKERS))  # as on most arrays
        sites, calls = source.sites.iloc[typed], source.read(typed)
        people, truth = (
            read_table(scratch / f"{each}.tsv") for each in ("phenotypes", "truth_people")
        )
    visits, is_new = _visits(people, truth), (people["site"] == SECOND_COHORT).to_numpy()
    write_bed(folder / "array.bed", people["IID"][~is_new].tolist(), [(sites, calls[:, ~is_new])])
    write_vcf(
        folder / "cohort2.vcf.gz",
        people["IID"][is_new].tolist(),
        [(sites, calls[:, is_new])],
        DESIGN.build,
    )
    visits[visits["SITE"] != SECOND_COHORT].to_csv(folder / "visits.csv", index=False)
    visits[visits["SITE"] == SECOND_COHORT].to_csv(folder / "cohort2.csv", index=False)


def _visits(people: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """Yearly visits, of which a case's last is the first with dementia. Tau is measured at the first."""
    rng = stream(DESIGN.seed, "simulate", "visits")
    count = rng.integers(2, MOST_VISITS + 1, len(people))
    person = np.arange(len(people)).repeat(count)
    year = np.concatenate([np.arange(each) for each in count])
    to_come, own = count[person] - 1 - year, people.iloc[person].reset_index(drop=True)
    days = rng.integers(3650, size=len(people))[person] + 365 * year
    copies = zip(truth["e2"], truth["e4"], strict=True)
    genotypes = np.array(["/".join("2" * e2 + "3" * (2 - e2 - e4) + "4" * e4) for e2, e4 in copies])
    is_measured = (rng.random(len(people)) < 0.8)[person]
    return pd.DataFrame(
        {
            "PTID": own["IID"],
            "SITE": own["site"],
            "EXAMDATE": pd.Timestamp("2006-01-01") + pd.to_timedelta(days, "D"),
            "DX": np.where(own["diagnosis"] == "AD", np.where(to_come, "MCI", "Dementia"), "CN"),
            "AGE": (own["age"].astype(float) - to_come).round(1),
            "PTGENDER": own["sex"].map({"F": "Female", "M": "Male"}),
            "APOE": genotypes[person],
            "TAU": own["tau"]
            .astype(float)
            .where(is_measured, UNKNOWN)
            .where(year == 0)
            .astype("Int64"),
        }
    )
