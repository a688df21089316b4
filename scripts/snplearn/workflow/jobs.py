"""How many jobs share each piece of work, the folders that they write, and what each asks for."""

import math
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from snplearn.core.costs import Cost
from snplearn.core.paths import WORK
from snplearn.workflow import plan
from snplearn.workflow.costs import REPORT_PROCESSES, method_cost, step_cost
from snplearn.workflow.setup import Setup

# A cluster's node may be slower than the costs say, and ends a job that overruns.
TIME_MARGIN = 4
LEAST_MINUTES = 10
MEMORY_MARGIN = 1.5
THREADS = 8  # Snakemake lowers this to the cores that it is given
SHORT_SECONDS = 5


class Request(NamedTuple):
    megabytes: int
    minutes: int
    gpus: int
    seconds: int  # that a job is expected to take


def request(cost: Cost, jobs: int = 1) -> Request:
    """The memory and time to ask for, for each of the `jobs` that share a cost."""
    return Request(
        math.ceil(MEMORY_MARGIN * cost.megabytes),
        math.ceil(LEAST_MINUTES + TIME_MARGIN * cost.seconds / 60 / jobs),
        cost.gpus,
        math.ceil(cost.seconds / jobs),
    )


def job_count(setup: Setup, cost: Cost) -> int:
    limits = setup.config.jobs
    return min(math.ceil(cost.seconds / 60 / limits.minutes), limits.most)


def method_job_count(setup: Setup, name: str) -> int:
    wanted = job_count(setup, method_cost(setup, name))
    spec = setup.config.instance(name).spec
    if spec.ranks and (spec.ranks.by_variants or spec.ranks.passes):
        return wanted
    return min(wanted, plan.splits_of(setup.config, name) + plan.has_final(setup.config, name))


def method_request(setup: Setup, name: str, is_pass: bool) -> Request:
    """A method with passes trains in those alone."""
    wanted = request(method_cost(setup, name), method_job_count(setup, name))
    passes = _passes(setup, name)
    if passes and not is_pass:
        return wanted._replace(gpus=0, seconds=SHORT_SECONDS)
    return wanted._replace(seconds=wanted.seconds // max(passes, 1))


def threads_for(cost: Cost) -> int:
    """A job that is mostly start-up takes one core, so that others start beside it."""
    return THREADS if cost.seconds > SHORT_SECONDS else 1


def method_threads(setup: Setup, name: str) -> int:
    return threads_for(method_cost(setup, name))


def report_threads(setup: Setup) -> int:
    """Each is a process that reads the tables, which for many variants would take too much memory."""
    return REPORT_PROCESSES if setup.size.variants < 1e6 else 1


def shards(count: int) -> list[str]:
    """Name each shard as in 2of3, so that a new count makes new jobs."""
    return [f"{number}of{count}" for number in range(1, count + 1)]


def step_shards(setup: Setup, step: str, part: str | None = None) -> list[str]:
    """The jobs that do a step's long part for it. There are none if it is short enough to do that itself."""
    count = job_count(setup, step_cost(setup, step, part))
    return shards(count) if count > 1 else []


def import_shares(setup: Setup, part: str) -> list[str]:
    """A VCF or BCF can be read only from its start, and a .bed is copied as fast as shares are joined."""
    is_cut = setup.parts[part].suffix.lower() in (".bgen", ".pgen")
    return [
        f"{WORK}/shares/{part}/{shard}" for shard in step_shards(setup, "compress", part) if is_cut
    ]


def import_threads(setup: Setup, part: str) -> int:
    """Many small files go side by side."""
    return threads_for(step_cost(setup, "compress", part)) if len(setup.parts) > 1 else THREADS


def _passes(setup: Setup, name: str) -> int:
    ranks = setup.config.instance(name).spec.ranks
    return ranks.passes if ranks else 0


def _folders(setup: Setup, kind: str, name: str, snp_set: str) -> list[str]:
    """A method with passes does its long work in those, and needs one job here."""
    count = 1 if _passes(setup, name) else method_job_count(setup, name)
    return [
        f"{setup.config.folder(WORK)}/{kind}/{name}/{snp_set}/{shard}" for shard in shards(count)
    ]


def scan_folders(setup: Setup, name: str, snp_set: str, before: int | None = None) -> list[str]:
    """The folders of all a method's passes, or of those `before` one."""
    steps = range(1, before or _passes(setup, name) + 1)
    own = plan.shared_name(setup.config, snp_set)
    return [
        f"{setup.config.folder(WORK)}/scans/{name}/{own}/{step}/{shard}"
        for step in steps
        for shard in shards(method_job_count(setup, name))
    ]


def ranking_folders(setup: Setup, rankers: Iterable[str], snp_sets: Iterable[str]) -> list[str]:
    names = dict.fromkeys(plan.shared_name(setup.config, each) for each in snp_sets)
    return [
        folder for use in product(rankers, names) for folder in _folders(setup, "rankings", *use)
    ]


def fit_folders(setup: Setup, models: Iterable[str], snp_sets: Iterable[str]) -> list[str]:
    return [folder for use in product(models, snp_sets) for folder in _folders(setup, "fits", *use)]


def fits_before(setup: Setup, model: str, snp_set: str, shard: str) -> list[str]:
    """A model's last job makes the final fit, and needs the others' folders for that."""
    *others, last = fit_folders(setup, [model], [snp_set])
    return others if last.endswith(f"/{shard}") else []


def explanation_folders(setup: Setup, explainers: Iterable[str]) -> list[str]:
    uses = product(explainers, plan.discovery_sets(setup.config))
    return [folder for use in uses for folder in _folders(setup, "explanations", *use)]
