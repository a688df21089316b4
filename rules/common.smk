from snplearn.errors import InputError

# Snakemake lowers this to the cores that it is given.
THREADS = 8
ENVIRONMENT = "../envs/snplearn.yaml"
CAPTION = "../resources/report/caption.rst"


def or_stop(function, *arguments, **options):
    """End on a user's mistake with its message alone."""
    try:
        return function(*arguments, **options)
    except InputError as error:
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


plan = Jobs(or_stop(set_up, config, workflow.overwrite_configfiles or []))
settings = plan.config


onstart:
    for note in plan.notes:
        logger.warning(f"{note} It is left out.")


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
