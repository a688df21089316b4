"""A run of Snakemake, as its events tell of it."""

import json
import time
from dataclasses import dataclass, field
from typing import Any

from snplearn.workflow.events import MARK

# In their usual order, with the files that their rules stand in, or single rules, which win.
STAGES = {
    "Reading the inputs": ["demo", "import", "annotation"],
    "Quality control": ["qc", "trait", "choose_variants", "require_common"],
    "Outside studies": ["outside"],
    "Association tests": ["association", "genes"],
    "Ranking variants": ["methods"],
    "Training models": ["fit_model", "evaluate", "publish_models"],
    "Explaining models": ["explain_variants", "summarise"],
    "Side studies": ["run_side_analysis"],
    "Finding loci": ["discover", "follow_up", "look_up_loci"],
    "Scoring new people": ["new_people"],
    "Family risk": ["family"],
    "Writing the report": ["report"],
}
_STAGE_OF = {name: stage for stage, names in STAGES.items() for name in names}
# The estimates of jobs' times are scaled by how they have held so far, as if they had for this long before.
TRUSTED_SECONDS = 20


@dataclass
class Job:
    id: int
    rule: str
    file: str
    log: str | None
    summary: str | None
    is_due: bool
    seconds: float  # as estimated
    state: str = "waiting"  # or the last of its events
    complaint: str | None = None  # the executor's, if it failed

    @property
    def stage(self) -> str | None:
        names = self.rule, self.rule.partition("_")[0], self.file
        return next(filter(None, map(_STAGE_OF.get, names)), None)


@dataclass
class Run:
    jobs: dict[int, Job] = field(default_factory=dict)
    targets: list[str] | None = None  # None until there is a plan
    cautions: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # Snakemake's own
    said: list[str] = field(default_factory=list)  # all its other lines, and those of its jobs
    began: float = field(default_factory=time.monotonic)
    _pace: float = 1.0
    _last_finish: float = 0.0

    def read(self, line: str) -> None:
        if line.startswith(MARK):
            self._note(**json.loads(line.removeprefix(MARK)))
        elif line:
            self.said.append(line)

    def _note(self, event: str, **facts: Any) -> None:
        match event:
            case "job":
                self.jobs[facts["id"]] = Job(**facts)
            case "planned":
                self.targets = facts["targets"]
            case "caution":
                self.cautions.append(facts["text"])
            case "error":
                self.errors.append(facts["text"])
            case _ if facts["id"] in self.jobs:
                job = self.jobs[facts["id"]]
                job.state, job.complaint = event, facts.get("text")
        if event == "finished":
            self._last_finish = self.elapsed
            self._pace = (self.elapsed + TRUSTED_SECONDS) / (
                self._estimate("finished") + TRUSTED_SECONDS
            )

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.began

    @property
    def seconds_left(self) -> float:
        running = self._pace * self._estimate("started") - (self.elapsed - self._last_finish)
        return self._pace * self._estimate("waiting") + max(running, 0)

    def _estimate(self, state: str) -> float:
        return sum(job.seconds for job in self.jobs.values() if job.state == state)

    def stages(self) -> dict[str, list[Job]]:
        """Those with work to do."""
        due: dict[str | None, list[Job]] = {}
        for job in self.jobs.values():
            if job.is_due and self.targets is not None:
                due.setdefault(job.stage, []).append(job)
        return {stage: due[stage] for stage in STAGES if stage in due}
