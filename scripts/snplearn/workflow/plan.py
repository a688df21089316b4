"""Which methods a config runs, on which splits, and on how many of whose ranks."""

from itertools import product
from pathlib import Path
from typing import Any

from snplearn.annotation.settings import SnpFilter
from snplearn.methods.registry import EXPLAINERS, METHODS, MODELS, RANKERS
from snplearn.methods.settings import DEFAULT_RANKER, CommonOnly, Selecting, Selection
from snplearn.methods.spec import Method
from snplearn.report.settings import ReportSettings
from snplearn.side_analyses.registry import SIDE_ANALYSES
from snplearn.side_analyses.spec import SideAnalysis
from snplearn.workflow.code import analysis_code, code_of, method_code
from snplearn.workflow.config import PUBLISHED, Config
from snplearn.workflow.setup import MODELS_FOLDER
from snplearn.workflow.task import SideTask, Task

RANKING_DEPTH = 1000
# The name under which the SNP sets that filter nothing share their rankings. No user's set can have it.
EVERY_VARIANT = "_every"


def members(config: Config, name: str) -> list[str]:
    """The models that a method builds on."""
    spec = config.instance(name).spec
    if _stacks(spec):
        return [other for other in config.model_names if not _stacks(config.instance(other).spec)]
    return list(spec.explains.builds_on) if spec.explains else []


def _stacks(spec: Method[Any]) -> bool:
    return bool(spec.fits and spec.fits.stacks)


def selection(config: Config, name: str, snp_set: str) -> Selection | None:
    """The ranks that a method takes. None is the whole SNP set."""
    method = config.instance(name)
    if members(config, name) or method.spec.ranks:
        return None
    ranks = config.snp_sets[snp_set].ranks
    if isinstance(method.settings, Selecting):
        return Selection(method.settings.select, *(ranks or (1, method.settings.top)))
    return Selection(DEFAULT_RANKER, *ranks) if ranks else None


def takes_burdens(config: Config, name: str, snp_set: str) -> bool:
    """Whether a method, or a model that it builds on, may use genes. A set of ranks holds variants only."""
    fits = (config.instance(each).spec.fits for each in [name, *members(config, name)])
    return (
        any(each and each.takes_burdens for each in fits)
        and bool(config.tests_genes and config.annotation.consequences)
        and not config.snp_sets[snp_set].ranks
    )


def takes_outside(config: Config, name: str, snp_set: str) -> bool:
    """Whether a model, or one that a method builds on, starts from the outside GWAS."""
    fits = (config.instance(each).spec.fits for each in members(config, name) or [name])
    return (
        any(each and not each.is_published for each in fits)
        and bool(config.outside.summary_statistics)
        and not config.snp_sets[snp_set].ranks
    )


def side_selection(config: Config, analysis: str) -> Selection | None:
    return SIDE_ANALYSES[analysis].selection(config.section(analysis))


def _selections(config: Config, names: list[str]) -> list[Selection]:
    """The ranks taken by these methods in every SNP set, and by the side analyses."""
    own = [selection(config, *use) for use in product(names, config.snp_sets)]
    return list(filter(None, own + [side_selection(config, name) for name in config.studies]))


def rankers(config: Config) -> list[str]:
    """The rankers that always run, and those that the config asks for or selects by."""
    always = [
        name
        for name, spec in METHODS.items()
        if spec.ranks and spec.ranks.always and _applies(spec, config)
    ]
    asked = [name for name in config.scores if name in METHODS]
    selected = [each.ranker for each in _selections(config, config.model_names + asked)]
    return list(dict.fromkeys([*always, *selected, *filter(RANKERS.__contains__, asked)]))


def _applies(spec: Method[Any] | SideAnalysis[Any], config: Config) -> bool:
    return config.kind.has_cases or not spec.needs_cases


def explainers(config: Config) -> list[str]:
    """The explainers in `scores`, and those that come with the models and rankers that run."""
    running, models = rankers(config), set(config.models)
    implied = [
        name
        for name in EXPLAINERS
        if name in running or (members(config, name) and models >= set(members(config, name)))
    ]
    return list(dict.fromkeys([*filter(EXPLAINERS.__contains__, config.scores), *implied]))


def predicting_explainers(config: Config) -> list[str]:
    """The explainers that give each test person measures of risk."""
    return [
        name
        for name in explainers(config)
        if (explains := METHODS[name].explains) and explains.predictors
    ]


def nominators(config: Config) -> list[str]:
    return list(dict.fromkeys([*rankers(config), *config.model_names, *explainers(config)]))


def exported_models(config: Config) -> list[str]:
    return [
        name
        for name in config.model_names
        if (fits := config.instance(name).spec.fits) and fits.exported
    ]


def scores_own_models(config: Config) -> bool:
    return bool(config.genotypes) and config.predict.models == MODELS_FOLDER


def scoring_code(config: Config) -> list[Path]:
    """The files of the methods that `predict` may meet: any, in another run's folder of models."""
    names = (model for name in config.trait_names for model in config.of_trait(name).model_names)
    methods = (
        {config.instance(name).method for name in names}
        if scores_own_models(config)
        else [*MODELS, PUBLISHED]
    )
    return [file for method in sorted(methods) for file in method_code(method)]


def reference_ranker() -> str:
    return next(name for name, spec in METHODS.items() if spec.ranks and spec.ranks.is_reference)


def depth(config: Config, ranker: str) -> int:
    """How many ranks to keep. The floor spares most edits of a `top` a new ranking."""
    selections = _selections(config, config.model_names + explainers(config))
    return max([RANKING_DEPTH, *(each.last for each in selections if each.ranker == ranker)])


def discovery_splits(config: Config) -> int:
    return min(config.splits.most, config.discover.splits)


def has_final(config: Config, name: str) -> bool:
    """Whether a method also runs on everyone: a model does, and so does a ranker that one selects by."""
    chosen = (selection(config, *use) for use in product(config.model_names, config.snp_sets))
    return name in config.model_names or any(each and each.ranker == name for each in chosen)


def splits_of(config: Config, name: str) -> int:
    """Explainers, and rankers that only nominate, are spared the splits beyond `discover.splits`."""
    spec = config.instance(name).spec
    selected = any(each.ranker == name for each in _selections(config, config.model_names))
    everywhere = spec.fits or selected or (spec.ranks and spec.ranks.table)
    return config.splits.most if everywhere else discovery_splits(config)


def main_set(config: Config) -> str:
    return next(iter(config.snp_sets))


def discovery_sets(config: Config) -> list[str]:
    """A set of ranks, or of the two APOE variants, is there to compare classifiers only."""
    searched = [
        name
        for name, each in config.snp_sets.items()
        if not each.ranks and each.include != ["apoe_variants"]
    ]
    return searched or [main_set(config)]


def snp_filter(config: Config, snp_set: str) -> SnpFilter:
    return SnpFilter() if snp_set == EVERY_VARIANT else config.snp_sets[snp_set].only(SnpFilter)


def shared_name(config: Config, snp_set: str) -> str:
    """The name under which a SNP set's variants are chosen and ranked."""
    return EVERY_VARIANT if snp_filter(config, snp_set) == SnpFilter() else snp_set


def lowest_mafs(config: Config) -> dict[str, float]:
    """The `min_maf` of each method that cannot run without a variant so common."""
    selections = filter(
        None, (selection(config, model, main_set(config)) for model in config.model_names)
    )
    methods = map(
        config.instance,
        [*config.model_names, *explainers(config), *(each.ranker for each in selections)],
    )
    return {
        each.name: each.settings.min_maf
        for each in methods
        if isinstance(each.settings, CommonOnly)
    }


def ranker_task(config: Config, script: str, ranker: str) -> Task:
    task = _task(config, script, ranker, splits_of(config, ranker), None)
    return task._replace(depth=depth(config, ranker)) if script == "rank" else task


def model_task(config: Config, model: str, snp_set: str) -> Task:
    return _task(config, "fit", model, config.splits.most, selection(config, model, snp_set))


def explainer_task(config: Config, explainer: str, snp_set: str) -> Task:
    return _task(
        config,
        "explain",
        explainer,
        discovery_splits(config),
        selection(config, explainer, snp_set),
    )


def _task(config: Config, script: str, name: str, splits: int, chosen: Selection | None) -> Task:
    method = config.instance(name)
    device = config.device if method.spec.gpu else "cpu"
    return Task(
        method,
        config.seed,
        splits,
        script != "explain" and has_final(config, name),
        chosen,
        members(config, name),
        0,
        device,
        code_of(script, *method_code(method.method)),
    )


def side_task(config: Config, analysis: str) -> SideTask:
    settings, chosen = config.section(analysis), side_selection(config, analysis)
    methods = {name: config.instance(name) for name in SIDE_ANALYSES[analysis].methods(settings)}
    for each in list(methods.values()):
        if isinstance(each.settings, Selecting) and not chosen:
            methods[each.settings.select] = config.instance(each.settings.select)
    files = [*analysis_code(analysis), *(file for name in methods for file in method_code(name))]
    return SideTask(
        settings,
        methods,
        chosen,
        config.seed,
        config.build,
        config.device if SIDE_ANALYSES[analysis].gpu else "cpu",
        code_of("side_analysis", *files),
    )


def report_settings(config: Config, notes: list[str]) -> ReportSettings:
    others = list(dict.fromkeys(rankers(config) + explainers(config)))
    return ReportSettings(
        title=": ".join([config.title, *config.traits]),
        is_one_of_several=bool(config.traits),
        seed=config.seed,
        build=config.build,
        masks=config.masks,
        qc=config.qc,
        clump=config.clump,
        pcs=config.pcs,
        splits=config.splits,
        discovery_splits=discovery_splits(config),
        snp_sets=config.snp_sets,
        outcomes=list(config.outcomes),
        models=list(map(config.instance, config.model_names)),
        others=list(map(config.instance, others)),
        side_analyses=[name for name, spec in SIDE_ANALYSES.items() if _applies(spec, config)],
        notes=notes,
        hints=[
            spec.hint
            for name, spec in METHODS.items()
            if spec.hint and name not in others + config.model_names
        ],
    )
