"""The time, memory and disk that a run will need, by stage."""

from snplearn.workflow.costs import Cost
from snplearn.workflow.jobs import Jobs


def forecast(jobs: Jobs) -> str:
    config, size = jobs.config, jobs.size()
    sets, searched = len(config["snp_sets"]), len(jobs.discovery_sets)
    pools = len({jobs.pool_of(name) for name in config["snp_sets"]})
    scores = [name for name in jobs.score_names if name not in jobs.rankers]

    def costs(*steps: str, times: int = 1) -> list[Cost]:
        return [jobs.cost(step) for step in steps] * times

    stages = {
        "compress": [jobs.cost("compress_part", part) for part in jobs.parts],
        "qc and split": costs("filter_calls", "find_kin", "find_pcs", "draw_splits"),
        "rank": costs(*jobs.rankers, times=pools),
        "gwas": costs("associate"),
        "evaluate": costs(*config["models"], times=sets)
        + costs("measure_models", "compare_models"),
        "discover": costs(*scores, "confirm_hits", times=searched),
        "studies": costs(*config["studies"]),
        "report": costs("write_report"),
    }
    stages["all"] = [cost for each in stages.values() for cost in each]
    lines = [
        f"Size: {size.people:,} samples and about {size.variants:,} variants.",
        "Rough needs on 2 cores, if every variant is common:",
        f"  {'stage':14}{'time':>10}{'memory':>10}{'disk':>10}",
    ]
    for stage, each in stages.items():
        if each:
            seconds, memory, disk = zip(*each, strict=True)
            cells = _duration(sum(seconds)), _space(max(memory)), _space(sum(disk))
            lines.append(f"  {stage:14}" + "".join(f"{cell:>10}" for cell in cells))
    return "\n".join(lines) + "\n"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


def _space(megabytes: float) -> str:
    return f"{max(megabytes, 1):.0f} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"
