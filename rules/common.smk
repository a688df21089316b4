from snplearn.errors import InputError

# Snakemake lowers this to the cores that it is given.
THREADS = 8
ENVIRONMENT = "../envs/snplearn.yaml"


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


def memory(base_mb, per_input_mb=0):
    return lambda wildcards, input, attempt: attempt * int(base_mb + per_input_mb * input.size_mb)


def minutes(base, per_input_mb=0):
    return lambda wildcards, input, attempt: attempt * int(base + per_input_mb * input.size_mb)


plan = Plan(or_stop(set_up, config, is_given=bool(config or workflow.overwrite_configfiles)))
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
    shard=r"\d+",
