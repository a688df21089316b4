"""What the report says of the screen."""

from snplearn.methods.screen.settings import ScreenSettings
from snplearn.pages.page import Page
from snplearn.pages.tables import Tables


def describe(page: Page, results: Tables, settings: ScreenSettings) -> None:
    common = results["variants"]["frequency"].sub(0.5).abs().le(0.5 - settings.min_maf).sum()
    if common * (common - 1) / 2 > settings.pair_budget:
        page.say(
            "There are more pairs than `screen.pair_budget`, so only the best variants were paired "
            "with all others. Pairs in which neither variant has an effect of its own can be missed."
        )
