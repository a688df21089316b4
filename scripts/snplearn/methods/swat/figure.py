"""SWAT's scan of the genome, in the report."""

from snplearn.methods.swat.settings import SwatSettings
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, GREYS
from snplearn.pages.tables import Tables

SHOWN = 10


def describe(page: Page, results: Tables, settings: SwatSettings) -> None:
    page.heading("SWAT")
    scores, fragments = results.first_set_of("swat"), results.first_set_of("swat_fragments")
    caption = (
        f"How well a small network on {settings.window} neighbouring variants "
        f"predicts {results.kind.noun}. Grey points are all fragments; orange ones are "
        "variants' phenotype influence "
        "scores (PIS) in the best fragments. The height ranks regions. It is not a calibrated test."
    )
    with page.figure("swat", caption, results.source("swat")) as (axis,):
        for table, shades in ((fragments, GREYS), (scores, [CASE] * 2)):
            places = results.genome.places_of(table["variant"])
            results.genome.draw(axis, places, table["neg_log10_p"].to_numpy(), shades)
        axis.set(ylabel="-log10 p of the z-score")
    names = {
        "variant": "Variant",
        "id": "ID",
        "gene": "Gene",
        "pis": "PIS",
        "z": "z",
        "splits": "Splits",
    }
    page.table(
        scores.head(SHOWN),
        "The highest PIS. Neighbours share their windows, so it marks a region.",
        results.source("swat"),
        names,
    )
