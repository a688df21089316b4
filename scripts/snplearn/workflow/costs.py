"""What each step costs on two cores. It sizes jobs, their resources and the forecast of `check`.

The figures are fitted to the benchmarks, and err high: they take every variant to be common.
"""

from typing import NamedTuple

from snplearn.workflow.config import Config
from snplearn.workflow.size import Size

START_SECONDS = 1.5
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
    top = config["xgboost"]["top"] if step == "boruta" else settings.get("top", 50)
    chosen = min(top, size.variants) * size.people / 1e6  # millions of calls
    match step:
        case "compress_part":
            return Cost(
                1.2 * billions + 3 * millions, 100 * millions, 250 * billions + 60 * millions
            )
        case "predict":
            memory = 1000 + 400 * millions + 2 * thousands * splits * len(config["models"])
            return Cost(billions * (2 + splits), memory, 250 * billions)
        case "filter_calls":
            clumping = 30 * millions * config["clump"]["enabled"]
            return Cost(0.5 * billions + 3 * millions + clumping, 100 * millions, 40 * millions)
        case "find_kin":
            outliers = 1.8 * thousands * config["qc"]["drop_ancestry_outliers"]
            return Cost(0.1 * thousands + 0.005 * thousands**2 + outliers, 30 * thousands)
        case "find_pcs":
            return Cost(0.6 * thousands, 200 + 3 * thousands)
        case "draw_splits" | "measure_models" | "compare_models" | "publish_models":
            rows = thousands * splits * len(config["models"]) * len(config["snp_sets"])
            return Cost(0.002 * rows, 0.3 * rows, 0.02 * rows)
        case "associate":
            return Cost(2.5 * billions + 6 * millions, 200 * millions, 60 * millions)
        case "write_report" | "list_regions":
            return Cost(8 + 4 * millions, 400 * millions, 10)
        case "confirm_hits" | "follow_up":
            return Cost(splits * (0.5 + 0.3 * thousands), 5 * thousands)
        case "fisher":
            return Cost(billions * (0.2 + 0.01 * splits))
        case "gwas":
            return Cost(billions * (0.5 + 0.5 * splits), 0.2 * thousands * splits)
        case "screen":
            pairs = min(size.variants**2 / 2, settings["pair_budget"]) / 1e9
            paired = min(size.variants, 5 * pairs * 1e9 / max(size.variants, 1)) * size.people / 1e9
            seconds = 2 * billions + pairs * (2 + thousands)
            return Cost(splits * seconds, 300 + 170 * paired + 100 * millions)
        case "swat":
            windows = 2.6 * size.variants / settings["window"] + 80 * settings["fewest_kept"]
            return Cost(splits * windows * thousands * 0.002, 500)
        case "prs":
            memory = 2000 * min(billions, 0.5) + 1000 * millions
            return Cost(splits * 22 * billions, memory, splits * 60 * millions)
        case "gennet":
            return Cost(splits * (1 + 60 * billions), 800 + 250 * billions, splits * 80 * millions)
        case "mbmdr" | "ensemble":
            return Cost(splits * (0.3 + 2 * billions), 500 + 100 * millions)
        case "xgboost" | "boruta" | "forest" | "cnn" | "stepwise":
            return Cost(splits * 0.5 * chosen, (25 if step == "cnn" else 10) * chosen, splits)
        case "netsnp":
            slower = 200 if settings["from_scratch"] else 1
            return Cost(splits * (0.5 + 0.04 * chosen) * slower, 30 * thousands)
        case "top_sweep":
            calls = sum(min(top, size.variants) for top in settings["sizes"]) * size.people / 1e6
            return Cost(min(splits, settings["splits"]) * 4 * calls, 25 * calls)
        case "qq" | "cohort_check" | "learning_curve" | "simulated_diseases" | "window_study":
            return Cost(4 * thousands + 10 * billions, 30 * thousands)
    return Cost(splits * (0.1 + chosen), 300 + 40 * chosen)
