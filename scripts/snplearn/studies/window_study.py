"""Four kinds of network on windows of several widths, around one place in the genome."""

import time
from itertools import product

import numpy as np
import pandas as pd

from snplearn.cohort.snp_sets import in_region
from snplearn.errors import InputError
from snplearn.methods.view import View
from snplearn.methods.windows import FOLDS, NO_VARIANT, WindowTrainer, channels_of
from snplearn.networks.sequence import ARCHITECTURES
from snplearn.parallel import parallel
from snplearn.studies.context import Context


def run(context: Context) -> pd.DataFrame:
    """Means over the five turns of the first split's fit people. `seconds` is for one network."""
    (view,) = context.views(1)
    settings = context.config["swat"] | {"grace": None}
    places, centre = view.require_common(settings["min_maf"]), _centre(context, view)
    chroms = view.variants["chrom"]
    places = places[(chroms.iloc[places] == chroms.iat[centre]).to_numpy()]

    def trial(choice: tuple[str, int]) -> dict[str, object]:
        name, width = choice
        first = max(min(int(np.searchsorted(places, centre)) - width // 2, len(places) - width), 0)
        held = places[first : first + width]
        window = np.pad(held, (0, width - len(held)), constant_values=NO_VARIANT)[None]
        network = ARCHITECTURES[name](channels_of(settings), width, settings)
        trainer, began = WindowTrainer(view, network, settings), time.perf_counter()
        turns = pd.concat(pd.DataFrame(trainer.measure(window, turn)) for turn in range(FOLDS))
        return {
            "network": name,
            "variants": width,
            "centre": view.variants["variant"].iat[centre],
            **turns.mean(),
            "larger_class": max(view.fit.status.mean(), 1 - view.fit.status.mean()),
            "seconds": (time.perf_counter() - began) / FOLDS,
        }

    choices = product(ARCHITECTURES, context.settings["widths"])
    return pd.DataFrame(parallel(trial, choices, context.threads, "window_study"))


def _centre(context: Context, view: View) -> int:
    if "region" not in context.settings:
        return int(context.best([view], 1)[0].places[0])
    region = context.settings["region"]
    inside = view.pool[in_region(view.variants.iloc[view.pool], region, context.config["build"])]
    if not len(inside):
        raise InputError(f"window_study.region: the first SNP set has no variant in {region}.")
    return int(inside[len(inside) // 2])
