"""What each step costs on two cores. It sizes jobs, their resources and the forecast of `check`."""

from snplearn.core.costs import Cost, Size, Workload, light_cost
from snplearn.methods.settings import Selecting
from snplearn.side_analyses.registry import SIDE_ANALYSES
from snplearn.workflow import plan
from snplearn.workflow.config import Config
from snplearn.workflow.setup import Setup

START_SECONDS = 1.5
START_MB = 500
REPORT_PROCESSES = 3  # for under a million variants
CUDA_MB = 2000  # of the host's memory, for its libraries
MB_PER_MILLION_VARIANTS = 450  # their names and places


def step_cost(setup: Setup, step: str, part: str | None = None) -> Cost:
    """The cost of a rule that runs no method, for one SNP set or one `part` of the genotypes."""
    size = setup.new_size if step == "predict" else setup.part_sizes[part] if part else setup.size
    return _with_start(
        _step_work(step, Workload(size, setup.config.splits.most), setup.config), size
    )


def method_cost(setup: Setup, name: str) -> Cost:
    """The cost of all a method's jobs, for one SNP set."""
    config = setup.config
    work = Workload(setup.size, plan.splits_of(config, name) + plan.has_final(config, name))
    method = config.instance(name)
    # An explainer works on the variants of the model that it builds on.
    for each in [*map(config.instance, plan.members(config, name)), method]:
        if isinstance(each.settings, Selecting):
            work = work._replace(top=each.settings.top)
    cost = _with_start(method.spec.cost(work, method.settings), setup.size)
    return _with_gpu(cost) if method.spec.gpu and config.device == "cuda" else cost


def analysis_cost(setup: Setup, name: str) -> Cost:
    work = Workload(setup.size, setup.config.splits.most)
    cost = _with_start(SIDE_ANALYSES[name].cost(work, setup.config.section(name)), setup.size)
    return _with_gpu(cost) if SIDE_ANALYSES[name].gpu and setup.config.device == "cuda" else cost


def _with_gpu(cost: Cost) -> Cost:
    return cost._replace(megabytes=cost.megabytes + CUDA_MB, gpus=1)


def _with_start(work: Cost, size: Size) -> Cost:
    tables = MB_PER_MILLION_VARIANTS * size.variants / 1e6
    return Cost(
        START_SECONDS + work.seconds, START_MB + tables + work.megabytes, work.disk_megabytes
    )


def _step_work(step: str, work: Workload, config: Config) -> Cost:
    thousands, millions, billions = work.thousand_samples, work.million_variants, work.billion_calls
    fits, traits = work.splits * len(config.model_names), len(config.trait_names)
    match step:
        case "compress":
            return Cost(
                1.2 * billions + 3 * millions, 100 * millions, 250 * billions + 60 * millions
            )
        case "predict":
            return Cost(
                billions * (2 + work.splits),
                1000 + 400 * millions + 2 * thousands * fits,
                250 * billions,
            )
        case "filter_calls":
            clumping = 30 * millions * config.clump.enabled
            return Cost(0.5 * billions + 3 * millions + clumping, 100 * millions, 40 * millions)
        case "find_relatives":
            outliers = 1.8 * thousands * config.qc.drop_ancestry_outliers
            return Cost(0.1 * thousands + 0.006 * thousands**2 + outliers, 30 * thousands)
        case "find_pcs":
            return Cost(0.2 * thousands, 200 + min(30 * thousands, 1100) + 8 * thousands)
        case "per_score":
            rows = thousands * fits * len(config.snp_sets)
            return Cost(0.002 * rows, 0.3 * rows, 0.02 * rows)
        case "fit_mixed_model":
            calls = thousands * min(millions, 0.1)
            full_kinship = min(thousands, 5)  # if they are all related
            return Cost(
                traits * (1 + 6 * calls + billions * (millions > 0.1)),
                min(traits, 3) * (250 * min(calls, 4) + 2 * thousands + 100 * full_kinship**2),
                traits * (0.1 * thousands + 16 * millions),
            )
        case "screen_everyone":
            everyone = config.instance("screen")
            return everyone.spec.cost(work._replace(splits=1), everyone.settings)
        case "associate":
            return Cost(
                (2 + traits / 2) * billions + 6 * traits * millions,
                traits * (200 * millions + thousands),
                60 * traits * millions,
            )
        case "read_consequences":
            return Cost(0.5 + 15 * millions + billions, 200 + 1000 * millions, 30 * millions)
        case "find_genes":
            return Cost(
                0.5 + 5 * millions + 1.5 * billions,
                200 + 500 * millions + 10 * thousands,
                10 * millions,
            )
        case "weigh_outside":
            used = min(millions, 1)
            return Cost(
                30 + 400 * used + billions, 1000 + 2000 * used + 500 * millions, 1000 * used
            )
        case "report":
            return Cost(
                8 + 4 * millions, 600 + 400 * max(millions, REPORT_PROCESSES * min(millions, 1)), 10
            )
        case "find_loci":
            return Cost(
                (2 + plan.discovery_splits(config)) * (0.5 + 0.3 * thousands),
                min(40 * thousands, 1500) + 5 * thousands,
            )
        case "light":
            return light_cost(work)
    raise ValueError(f"{step} is no step with a cost")
