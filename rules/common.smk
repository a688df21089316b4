import atexit
import gc
import os
import re
from functools import partial
from pathlib import Path

from snplearn.annotation.settings import is_file
from snplearn.core.destinations import FAMILY_RISK, FAMILY_VALIDATION, NEW_SAMPLES, made_from_config
from snplearn.core.errors import InputError
from snplearn.core.parallel import Shard
from snplearn.core.paths import WORK
from snplearn.genotypes.files import STORE_SUFFIXES
from snplearn.methods.registry import EXPLAINERS, METHODS, MODELS, RANKERS
from snplearn.predict.settings import ValidationSettings
from snplearn.samples.settings import CallSettings, SheetSettings
from snplearn.side_analyses.registry import SIDE_ANALYSES
from snplearn.workflow import costs, events, history, jobs, plan, tables
from snplearn.workflow.code import code_of, method_code, presentation_code
from snplearn.workflow.forecast import forecast
from snplearn.workflow.jobs import THREADS
from snplearn.workflow.setup import DEMO_GENOTYPES, DOWNLOADS, set_up
from snplearn.workflow.stand_ins import stand_in

ENVIRONMENT = "../envs/snplearn.yaml"
CAPTION = "../resources/report/caption.rst"

# Idle OpenBLAS threads otherwise spin, which costs every job a quarter of a core-second at import.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
atexit.register(gc.freeze)  # which spares the collector a walk over every library


def or_stop(function, *arguments):
    """End on a user's mistake with its message alone."""
    try:
        return function(*arguments)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


events.send_events(workflow, logger)
setup = or_stop(
    set_up, config, workflow.overwrite_configfiles or [], workflow.config_settings.config_args or []
)
settings = setup.config
STAND_INS = {path: or_stop(stand_in, path) for path in setup.brought}
if not IS_MODULE:
    or_stop(history.restore)


onstart:
    # Each job that ends leaves the rate limiter one more timer a second, which by the hundredth
    # job takes a third of a core. No run here starts jobs as fast as its default allows.
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and limiter.max_jobs / limiter.timespan >= 100:
        workflow.scheduler.job_rate_limiter = None
    for note in setup.notes:
        logger.warning(f"{note} It is left out.", extra=events.CAUTION)
    or_stop(history.begin, workflow.dag.needrun_jobs(), setup.brought)
    if not (IS_MODULE or workflow.non_local_exec):
        from snplearn.workflow.forking import fork_jobs

        fork_jobs(list(workflow.dag.needrun_jobs()))


onsuccess:
    made = or_stop(history.end, workflow.dag.finished_jobs)
    if removed := or_stop(
        history.tidy, made, partial(tables.is_unwanted, setup), setup.brought
    ):
        text = f"Removed, as these settings no longer give them: {', '.join(removed)}"
        logger.warning(text, extra=events.CAUTION)


onerror:
    or_stop(history.end, workflow.dag.finished_jobs)


wildcard_constraints:
    trait="|".join(map(re.escape, settings.traits)) or "none",
    part="[^/]+",
    snp_set="[^/]+",
    ranker="|".join(RANKERS),
    model="|".join([*MODELS, *settings.named_models, *settings.outside.scores]),
    score="|".join(settings.outside.scores) or "none",
    explainer="|".join(EXPLAINERS),
    analysis="|".join(SIDE_ANALYSES),
    step=r"\d+",
    shard=r"\d+of\d+",


# Inputs.


def brought(path):
    """A path of the config as a rule's input, or no input if it is unset."""
    if path and Path(path) in STAND_INS:
        # A module's prefix would be put before a relative path.
        return (os.path.abspath if IS_MODULE else str)(STAND_INS[Path(path)])
    return str(path) if path else []


def needed(key, files):
    """An input that stops any target that needs it, if the config does not give it."""
    return files or (lambda wildcards: sys.exit(f"Error: This target needs `{key}` in the config."))


def only_if(condition, files):
    return files if condition else []


def variants_of(snp_set):
    return f"{WORK}/snp_sets/{plan.shared_name(settings, snp_set)}.npy"


def outside_score_of(snp_set):
    return OUTSIDE_SCORE.replace("{snp_set}", plan.shared_name(settings, snp_set))


def of(wildcards):
    """The setup of a job's trait."""
    return setup.of_trait(wildcards.get("trait", settings.trait_names[0]))


def own(files):
    """An input that follows from the setup of a job's trait."""
    return lambda wildcards: files(of(wildcards))


def each_trait(*files):
    """The files of every trait, from patterns or from functions of a trait's setup."""
    return [
        path.replace("{trait}", name)
        for name in settings.trait_names
        for each in files
        for path in (each(setup.of_trait(name)) if callable(each) else [each])
    ]


def outputs(rule, traits=settings.trait_names):
    """What a rule makes for each trait. Unlike `each_trait`, it keeps the prefix of a module single."""
    return [path.apply_wildcards({"trait": name}) for name in traits for path in rule.output]


def fits_of(trait, snp_sets=settings.snp_sets):
    return jobs.fit_folders(trait, trait.config.model_names, snp_sets)


def ranking_for(trait, selection, snp_set):
    return jobs.ranking_folders(trait, [selection.ranker] if selection else [], [snp_set])


def method_inputs(wildcard):
    """What a method's spec and settings add to the study. A method gets nothing that it would not use."""

    def inputs(wildcards):
        trait, name, snp_set = of(wildcards), wildcards[wildcard], wildcards.snp_set
        spec = trait.config.instance(name).spec
        return dict(
            design=only_if(not spec.ranks or spec.ranks.adjusted, DESIGN),
            variant_genes=only_if(spec.explains or spec.needs_ontology, VARIANT_GENES),
            ontology=only_if(spec.needs_ontology, ONTOLOGY),
            burdens=only_if(spec.fits and plan.takes_burdens(trait.config, name, snp_set), BURDENS),
            ranking=ranking_for(trait, plan.selection(trait.config, name, snp_set), snp_set),
            members=jobs.fit_folders(trait, plan.members(trait.config, name), [snp_set]),
            snp_set=variants_of(snp_set),
            final_people=FINAL_PEOPLE,
            outside=only_if(
                snp_set in settings.snp_sets and plan.takes_outside(trait.config, name, snp_set),
                outside_score_of(snp_set),
            ),
            published=only_if(name in settings.outside.scores, PUBLISHED.format(score=name)),
        )

    return unpack(inputs)


def snp_set_inputs(wildcards):
    items = plan.snp_filter(settings, wildcards.snp_set).items
    return dict(
        variant_genes=only_if("known_loci" in items, VARIANT_GENES),
        new_variants=only_if("new_samples" in items, NEW_VARIANTS),
        lists=[brought(item) for item in items if is_file(item)],
        store=only_if(items, STORE),
    )


# A trait's own folders. With `traits`, they hold a wildcard.
OUT, OWN, LOGS = settings.folder(), settings.folder(WORK), settings.folder("logs")
phenotypes, annotation = settings.phenotypes, settings.annotation
GENOTYPES = needed("genotypes", [brought(path) for path in setup.parts.values()])
PHENOTYPES = needed("phenotypes", phenotypes and brought(phenotypes.file))
NEW_GENOTYPES = needed("predict.genotypes", [brought(path) for path in setup.new_genotypes])
CHAINS = [brought(path) for path in annotation.chain]
# The study itself is lifted only by a chain that the user names.
STUDY_CHAINS = only_if("chain" not in setup.downloads, CHAINS)
SAMPLE_LISTS = [brought(path) for path in (settings.samples.keep, settings.samples.remove) if path]

IMPORTED = [brought(path) for path in setup.store]
STORE_TABLES = [
    str(path.with_suffix(end))
    for path in setup.store
    if path not in STAND_INS
    for end in STORE_SUFFIXES[:-1]
]
TYPED_APOE = f"{WORK}/typed_apoe.pgen"
# Lab-typed APOE comes first, so that it stands in for the calls.
STORE = needed(
    "genotypes", IMPORTED and [*only_if(phenotypes and phenotypes.apoe, [TYPED_APOE]), *IMPORTED]
)
VARIANTS = f"{WORK}/qc/variants.parquet"
MARKERS = f"{WORK}/qc/markers.parquet"
RELATIVES = "results/qc/kinship.tsv"
ALL_RELATIVES = f"{WORK}/qc/all_relatives.tsv"
PCS = f"{WORK}/qc/pcs.parquet"
PARTICIPANTS = f"{OWN}/trait/participants.parquet"
DESIGN = f"{OWN}/trait/design.npy"
ROLES = f"{OWN}/trait/roles.npy"
FINAL_PEOPLE = f"{OWN}/trait/final_people.npy"
PUBLISHED = f"{WORK}/published/{{score}}.parquet"
PUBLISHED_FACTS = f"{WORK}/published/{{score}}.json"
OUTSIDE_SCORE = f"{OWN}/outside/scores/{{snp_set}}.safetensors"
OUTSIDE_FACTS = f"{OWN}/outside/facts.json"
GENES = only_if(annotation.genes, f"{WORK}/annotation/genes.parquet")
VARIANT_GENES = only_if(annotation.genes, f"{WORK}/annotation/variant_genes.parquet")
CONSEQUENCES = only_if(settings.tests_genes, [brought(path) for path in annotation.consequences])
GENE_VARIANTS = f"{WORK}/annotation/gene_variants.parquet"
BURDENS = f"{WORK}/burdens"
GENE_RESULTS = only_if(settings.tests_genes, tables.gene_tables(settings)["gene_results"])
ONTOLOGY = f"{WORK}/annotation/ontology"
NEW_VARIANTS = f"{WORK}/new_variants.parquet"
# The two groups of files that most rules read.
PEOPLE = dict(participants=PARTICIPANTS, relatives=RELATIVES)
STUDY = dict(**PEOPLE, store=STORE, variants=VARIANTS)

SNP_SETS = list(settings.snp_sets)
SEARCHED = plan.discovery_sets(settings)


# Params.


def validation_settings(config):
    return config.validates and ValidationSettings(
        config.phenotypes and config.trait,
        [each.config.trait for each in setup.each_trait if phenotypes],
        config.pcs,
        config.splits.max_kinship,
    )


def tracked(script, *code, **values):
    """Params that reach the script as they are, and a `version` that changes with them or with the code.

    A value may be a function of the config of the job's trait. Snakemake would take braces in text
    for wildcards, and does not see a change in a typed value.
    """

    def param(value):
        return lambda wildcards: value(of(wildcards).config) if callable(value) else value

    params, digest = {name: param(value) for name, value in values.items()}, code_of(script, *code)
    return params | {
        "version": lambda wildcards: [
            digest,
            repr({name: each(wildcards) for name, each in params.items()}),
        ]
    }


def shown(category, labels, **more):
    """Where a file stands in Snakemake's own report."""
    by_trait = {"subcategory": "{trait}"} if settings.traits else {}
    return dict(caption=CAPTION, category=category, labels=labels, **by_trait, **more)


def bare_trait(config):
    """With no covariates, so that an edit to those reruns no step that takes it."""
    return config.phenotypes and config.trait._replace(covariates=())


SHEET = phenotypes and phenotypes.only(SheetSettings)


# Resources.


def growing(request):
    """Memory and time that follow the study's size, and double with each retry."""
    return dict(
        mem_mb=lambda wildcards, attempt: request(wildcards).megabytes << (attempt - 1),
        runtime=lambda wildcards, attempt: request(wildcards).minutes << (attempt - 1),
        gpu=lambda wildcards: request(wildcards).gpus,
        seconds=lambda wildcards: request(wildcards).seconds,  # expected, for the time left
    )


def step_request(step):
    def request(wildcards):
        own = of(wildcards) if wildcards.get("trait") else setup
        shared_by = Shard.named(wildcards.get("shard", "1of1")).total
        return jobs.request(costs.step_cost(own, step, wildcards.get("part")), shared_by)

    return growing(request)


def method_request(wildcard):
    return growing(
        lambda wildcards: jobs.method_request(
            of(wildcards), wildcards[wildcard], bool(wildcards.get("step"))
        )
    )


def analysis_request():
    return growing(lambda wildcards: jobs.request(costs.analysis_cost(setup, wildcards.analysis)))


def count_folders(step):
    return [f"{WORK}/qc/counts/{step}/{shard}" for shard in jobs.step_shards(setup, "filter_calls")]
