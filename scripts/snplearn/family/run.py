"""Family risk from files to files, for the `family_risk` target and the command alike."""

from pathlib import Path

from snplearn.core.destinations import FAMILY_RISK, FAMILY_VALIDATION, clear
from snplearn.core.tables import write_table
from snplearn.family import figures
from snplearn.family.pedigree import read_pedigree
from snplearn.family.risk import NOT_A_TEST, assess, genotypes_by_onset
from snplearn.family.settings import FamilySettings
from snplearn.pages.style import saved_figure


def write_risk(path: str, settings: FamilySettings, folder: Path) -> str:
    """Returns the result in words."""
    result = assess(read_pedigree(path), settings)
    clear(folder, FAMILY_RISK)
    with saved_figure(folder / "risk", 2, height=3.6) as (curves, genotypes):
        figures.draw_curves(curves, result.risk)
        figures.draw_genotypes(genotypes, genotypes_by_onset(settings))
    write_table(result.genotypes, folder / "genotypes.tsv")
    write_table(result.risk, folder / "risk.tsv")
    return "\n".join(result.sentences)


def write_validation(path: str, settings: FamilySettings, folder: Path) -> str:
    from snplearn.family.validation import validate  # spares one pedigree scipy's start-up

    tables = validate(read_pedigree(path), settings)
    clear(folder, FAMILY_VALIDATION)
    with saved_figure(folder / "validation", 2, height=3.6) as axes:
        figures.draw_validation(axes, tables["validation_people"], tables["calibration"])
    for name, table in tables.items():
        write_table(table, folder / f"{name}.tsv")
    own, cases = tables["validation"].iloc[0], tables["calibration"].sum()
    return (
        f"Mean predicted risk is {own['mean_affected']:.1%} in {own['affected']:,} affected people at "
        f"onset, and {own['mean_unaffected']:.1%} in {own['unaffected']:,} unaffected people now "
        f"(AUC {own['auc']:.3f}). The model expects {cases['expected']:,.0f} cases.\n{NOT_A_TEST}"
    )
