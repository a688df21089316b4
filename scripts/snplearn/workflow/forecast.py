"""The time, memory and disk that a run will need, by stage."""

from snplearn.core.costs import Cost, duration
from snplearn.workflow import plan
from snplearn.workflow.costs import analysis_cost, method_cost, step_cost
from snplearn.workflow.setup import Setup


def forecast(setup: Setup) -> str:
    size, config = setup.size, setup.config
    stages = {
        "compress": [step_cost(setup, "compress", part) for part in setup.parts],
        "qc and split": _steps(setup, "filter_calls", "find_relatives", "find_pcs"),
        "rank": [],
        "gwas": _steps(setup, *["fit_mixed_model"] * config.association.mixed_model, "associate"),
        "gene_tests": _steps(setup, "read_consequences")
        * bool(config.tests_genes and config.annotation.consequences),
    }
    for own in setup.each_trait:
        for stage, each in _of_one_trait(own).items():
            stages.setdefault(stage, []).extend(each)
    stages["all"] = [cost for each in stages.values() for cost in each]
    lines = [
        f"Size: {size.samples:,} samples and about {size.variants:,} variants.",
        "Rough needs on 2 cores, if every variant is common:",
        f"  {'stage':14}{'time':>10}{'memory':>10}{'disk':>10}",
    ]
    for stage, each in stages.items():
        if each:
            seconds, memory, disk, _ = zip(*each, strict=True)
            cells = duration(sum(seconds)), _space(max(memory)), _space(sum(disk))
            lines.append(f"  {stage:14}" + "".join(f"{cell:>10}" for cell in cells))
    return "\n".join(lines) + "\n"


def _of_one_trait(setup: Setup) -> dict[str, list[Cost]]:
    config = setup.config
    rankers = plan.rankers(config)
    explainers = [name for name in plan.explainers(config) if name not in rankers]

    def methods(names: list[str]) -> list[Cost]:
        return [method_cost(setup, name) for name in names]

    return {
        "qc and split": _steps(setup, "per_score"),
        "rank": methods(rankers)
        * len({plan.shared_name(config, name) for name in config.snp_sets}),
        "gene_tests": _steps(setup, "find_genes") * config.tests_genes,
        "evaluate": methods(config.model_names) * len(config.snp_sets)
        + _steps(setup, "per_score") * 2
        + _steps(setup, "weigh_outside") * bool(config.outside.summary_statistics),
        "discover": (methods(explainers) + _steps(setup, "screen_everyone", "find_loci"))
        * len(plan.discovery_sets(config)),
        "studies": [analysis_cost(setup, name) for name in config.studies],
        "report": _steps(setup, "report"),
    }


def _steps(setup: Setup, *names: str) -> list[Cost]:
    return [step_cost(setup, name) for name in names]


def _space(megabytes: float) -> str:
    return f"{max(megabytes, 1):.0f} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"
