from snplearn.destinations import FAMILY_RISK, FAMILY_VALIDATION, NEW_SAMPLES, made_from_config
from snplearn.errors import InputError
from snplearn.workflow import history

# Snakemake lowers this to the cores that it is given.
THREADS = 8
ENVIRONMENT = "../envs/snplearn.yaml"
CAPTION = "../resources/report/caption.rst"


def or_stop(function, *arguments, **options):
    """End on a user's mistake with its message alone."""
    try:
        return function(*arguments, **options)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def lazy(function, *arguments, **options):
    """Ask the plan only when a job needs the answer. "{name}" stands for a wildcard."""

    def answer(wildcards):
        filled = [argument.format(**wildcards) for argument in arguments]
        return or_stop(function, *filled, **options)

    return answer


def growing(estimate, *step):
    """A resource that follows the study's size, and doubles with each retry."""
    return lambda wildcards, attempt: 2 ** (attempt - 1) * lazy(estimate, *step)(wildcards)


def memory(*step):
    return growing(plan.megabytes, *step)


def minutes(*step):
    return growing(plan.minutes, *step)


plan = Jobs(or_stop(set_up, config, workflow.overwrite_configfiles or []), IS_MODULE)
settings = plan.config
# Snakemake sees a change in which files a job has, but not in their order.
ORDER = [list(settings["snp_sets"]), settings["models"], settings["scores"]]
if not IS_MODULE:
    or_stop(history.restore)


onstart:
    for note in plan.notes:
        logger.warning(f"{note} It is left out.")
    or_stop(history.begin, workflow.dag.needrun_jobs(), plan.brought())


onsuccess:
    made = or_stop(history.end, workflow.dag.finished_jobs)
    if removed := or_stop(history.tidy, made, plan.is_unwanted, plan.brought()):
        logger.warning(f"Removed, as these settings no longer give them: {', '.join(removed)}")


onerror:
    or_stop(history.end, workflow.dag.finished_jobs)


wildcard_constraints:
    part="[^/]+",
    pool="[^/]+",
    snp_set="[^/]+",
    ranker="|".join(RANKERS),
    model="|".join(MODELS),
    score="|".join(SCORES),
    study="|".join(STUDIES),
    step=r"\d+",
    shard=r"\d+of\d+",
