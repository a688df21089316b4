"""Four kinds of network on windows of several widths, around one place in the genome."""

import time
from itertools import product

import numpy as np
import pandas as pd

from snplearn.annotation.snp_sets import in_region
from snplearn.core.errors import InputError
from snplearn.core.parallel import parallel
from snplearn.methods.running import narrowed
from snplearn.methods.swat.settings import SwatSettings
from snplearn.methods.swat.windows import FOLDS, NO_VARIANT, WindowTrainer
from snplearn.methods.view import View
from snplearn.networks.sequence import ARCHITECTURES
from snplearn.side_analyses.context import Context
from snplearn.side_analyses.window_study.settings import WindowStudySettings


def run(context: Context, settings: WindowStudySettings) -> pd.DataFrame:
    """Means over the five turns of the first split's fit people. `seconds` is for one network."""
    (view,) = context.views(1)
    swat = context.methods["swat"].settings_as(SwatSettings).model_copy(update={"grace": None})
    places, centre = view.require_common(swat.min_maf), _centre(context, view, settings.region)
    chroms = view.variants["chrom"]
    places = places[(chroms.iloc[places] == chroms.iat[centre]).to_numpy()]

    def trial(choice: tuple[str, int]) -> dict[str, object]:
        name, width = choice
        first = max(min(int(np.searchsorted(places, centre)) - width // 2, len(places) - width), 0)
        held = places[first : first + width]
        window = np.pad(held, (0, width - len(held)), constant_values=NO_VARIANT)[None]
        network = ARCHITECTURES[name](swat.channels, width, swat.sizes)
        trainer, began = WindowTrainer(view, network, swat), time.perf_counter()
        turns = pd.concat(pd.DataFrame(trainer.measure(window, turn)) for turn in range(FOLDS))
        return {
            "network": name,
            "variants": width,
            "centre": view.variants["variant"].iat[centre],
            **turns.mean(),
            "larger_class": np.bincount(view.fit.trait.is_high).max() / len(view.fit),
            "seconds": (time.perf_counter() - began) / FOLDS,
        }

    choices = product(ARCHITECTURES, settings.widths)
    return pd.DataFrame(parallel(trial, choices, context.threads, "window_study"))


def _centre(context: Context, view: View, region: str | None) -> int:
    if region is None:
        return int(narrowed([view], context.rankings, 1, 1)[0].places[0])
    inside = view.snp_set[in_region(view.variants.iloc[view.snp_set], region, context.build)]
    if not len(inside):
        raise InputError(f"window_study.region: the first SNP set has no variant in {region}.")
    return int(inside[len(inside) // 2])
