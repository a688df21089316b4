"""What `snplearn run` says once Snakemake has ended: the answer, or the cause of a failure."""

import json
import re
import shutil
import sys
import textwrap
from pathlib import Path

from snplearn.commands.watching import Job, Run
from snplearn.core.errors import CAUTION, ERROR, TOOK
from snplearn.core.paths import RESULTS

MOST_CAUTIONS = 12
LONGEST_CAUTION = 400
MOST_ERRORS = 3
# The rules whose messages are the answer, by target.
_ANSWERS = {
    "check": ["check_overlap"],
    "predict": ["score_new_people"],
    "family_risk": ["assess_family", "validate_family_risk"],
}
_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say_answer(run: Run, study: Path) -> None:
    assert run.targets is not None
    by_rule, cautions = {job.rule: job for job in run.jobs.values()}, []
    if not run.stages():
        _say("Everything is up to date.")
    if "check" in run.targets:
        _say((study / RESULTS / "check.txt").read_text(encoding="utf-8").rstrip(), wrap=False)
    for job in run.jobs.values():
        if any(job.rule in _ANSWERS.get(target, ()) for target in run.targets):
            for line in _logged(job, study):
                if not line.startswith(CAUTION):
                    _say(line)
    if (report := by_rule.get("compare_traits") or by_rule.get("write_report")) and report.summary:
        summary = json.loads((study / report.summary).read_bytes())
        _say("\n".join(["", *summary["findings"]]))
        cautions = summary["cautions"]
    _say_cautions(cautions, run, study)
    if "all" in run.targets:
        _say(f"\nThe report is {(study / RESULTS / 'report.html').absolute()}", wrap=False)
    elif run.targets != ["check"]:
        _say(f"The results are in {(study / RESULTS).absolute()}", wrap=False)


def _say_cautions(reported: list[str], run: Run, study: Path) -> None:
    """The report's, and then any others from the jobs' logs."""
    lines = (line for _, job in sorted(run.jobs.items()) for line in _logged(job, study))
    logged = [line.removeprefix(CAUTION) for line in lines if line.startswith(CAUTION)]
    others = [each for each in [*run.cautions, *logged] if not any(each in own for own in reported)]
    if cautions := list(dict.fromkeys(reported + others)):
        _say("\nRead with care:")
    for text in cautions[:MOST_CAUTIONS]:
        _say(f"- {textwrap.shorten(text, LONGEST_CAUTION)}", indent="  ")
    if more := len(cautions[MOST_CAUTIONS:]):
        _say(f"- {more:,} more are in {'the report and ' * bool(reported)}{study / 'logs'}.")


def cause_of_failure(run: Run, study: Path) -> str:
    failed = [_job_failure(job, study) for job in run.jobs.values() if job.state == "failed"]
    own = [line for line in run.said if line.startswith(ERROR)]
    # An option that Snakemake does not know ends its usage text.
    last = [ERROR + line.rpartition("error: ")[2] for line in run.said[-1:]]
    snakemakes = [ERROR + text for text in run.errors]
    causes = list(
        dict.fromkeys(failed or snakemakes or own or last or [f"{ERROR}Snakemake was killed."])
    )
    return _CONTROL_CODES.sub(" ", "\n".join(causes[:MOST_ERRORS]))


def _job_failure(job: Job, study: Path) -> str:
    lines = _logged(job, study)
    for place, line in enumerate(lines):
        if line.startswith(ERROR):
            return "\n".join(lines[place:])
    if any(line.startswith("Traceback") for line in lines):
        return f"{ERROR}{job.rule} failed unexpectedly ({lines[-1]}). {study / str(job.log)} has the details."
    why = job.complaint or "It may have been killed for lack of memory or time."
    return (
        f"{ERROR}{job.rule} ended with no message of its own. {why.strip()} "
        "Run this again with --verbose to see Snakemake's log."
    )


def _logged(job: Job, study: Path) -> list[str]:
    if not (job.log and (study / job.log).is_file()):
        return []
    lines = (study / job.log).read_text(encoding="utf-8").split("\n")
    return [line for line in lines if line and not line.startswith(TOOK)]


def _say(text: str, *, wrap: bool = True, indent: str = "") -> None:
    """Users' text may hold a terminal's control codes."""
    width = min(shutil.get_terminal_size().columns, 110)
    for line in _CONTROL_CODES.sub(" ", text).split("\n"):
        print(
            textwrap.fill(line, width, subsequent_indent=indent)
            if wrap and sys.stdout.isatty()
            else line
        )
