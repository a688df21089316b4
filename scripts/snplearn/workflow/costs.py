"""What each step costs on two cores. It sizes jobs, their resources and the forecast of `check`.

The figures are fitted to the benchmarks, and err high: they take every variant to be common.
"""

from typing import NamedTuple

from snplearn.workflow.config import Config
from snplearn.workflow.size import Size

START_SECONDS = 2
START_MB = 500
MB_PER_MILLION_VARIANTS = 450  # their names and places


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0
    disk_megabytes: float = 0


def cost_of(step: str, size: Size, config: Config, splits: int = 1) -> Cost:
    """Of a rule or a method, for one SNP set."""
    work = _work(step, size, config, splits)
    tables = MB_PER_MILLION_VARIANTS * size.variants / 1e6
    return Cost(
        START_SECONDS + work.seconds, START_MB + tables + work.megabytes, work.disk_megabytes
    )


def _work(step: str, size: Size, config: Config, splits: int) -> Cost:
    thousands, millions, billions = size.people / 1e3, size.variants / 1e6, size.calls / 1e9
    settings = config.get(step, {})
    chosen = min(settings.get("top", 50), size.variants) * size.people / 1e6  # millions of calls
    match step:
        case "compress_part":
            return Cost(2 * billions + 5 * millions, 400 * millions, 250 * billions + 60 * millions)
        case "predict":
            return Cost(
                billions * (2 + splits),
                1000 + 400 * millions + 50 * thousands * splits,
                250 * billions,
            )
        case "filter_calls":
            clumping = 100 * millions * config["clump"]["enabled"]
            return Cost(billions + 6 * millions + clumping, 400 * millions, 20 * millions)
        case "find_kin":
            return Cost(0.3 * thousands + 0.012 * thousands**2, 40 * thousands)
        case "find_pcs":
            return Cost(0.5 * thousands, 200 + 2 * thousands)
        case "draw_splits" | "measure_models" | "compare_models" | "publish_models":
            rows = thousands * splits * len(config["models"]) * len(config["snp_sets"])
            return Cost(0.003 * rows, 0.3 * rows, 0.02 * rows)
        case "associate":
            return Cost(4 * billions + 6 * millions, 500 * millions, 60 * millions)
        case "write_report":
            return Cost(15 + 6 * millions, 500 * millions, 20)
        case "confirm_hits":
            return Cost(splits * (1 + 0.5 * thousands), 10 * thousands)
        case "fisher":
            return Cost(billions * (0.4 + 0.02 * splits))
        case "gwas":
            return Cost(billions * (0.5 + 0.5 * splits), 0.2 * thousands * splits)
        case "screen":
            pairs = min(size.variants**2 / 2, settings["pair_budget"]) / 1e9
            return Cost(
                splits * (2 * billions + pairs * (5 + thousands)), 200 * billions + 200 * millions
            )
        case "swat":
            windows = size.variants / settings["window"] * 2.6 + 80 * settings["fewest_kept"]
            return Cost(splits * windows * thousands * 0.004, 500)
        case "prs":
            return Cost(
                splits * 40 * billions,
                2000 * min(billions, 1) + 1500 * millions,
                splits * 40 * millions,
            )
        case "gennet":
            return Cost(splits * (5 + 60 * billions), 1000 + 450 * billions, splits * 50 * millions)
        case "mbmdr":
            return Cost(splits * (1 + 2 * billions), 100 * millions)
        case "xgboost" | "boruta" | "forest" | "cnn" | "stepwise":
            chosen = (
                min(config["xgboost"]["top"], size.variants) * size.people / 1e6
                if step == "boruta"
                else chosen
            )
            return Cost(splits * (2 + chosen), 25 * chosen, 3 * splits)
        case "netsnp":
            return Cost(
                splits * (0.5 + 0.04 * chosen) * (200 if settings["from_scratch"] else 1),
                30 * thousands,
            )
        case "top_sweep":
            calls = sum(min(top, size.variants) for top in settings["sizes"]) * size.people / 1e6
            return Cost(min(splits, settings["splits"]) * (10 + 3 * calls), 25 * calls)
        case "qq" | "cohort_check" | "learning_curve" | "simulated_diseases" | "window_study":
            return Cost(10 * thousands + 10 * billions, 30 * thousands)
    return Cost(splits * (0.2 + 0.5 * chosen), 40 * chosen)
