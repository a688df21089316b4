"""What Snakemake tells `snplearn run`: lines of JSON among its other messages."""

import json
import logging
import os
from pathlib import Path
from typing import Any

ASKED_BY = "SNPLEARN_EVENTS"  # a variable of the environment
MARK = "\x1esnplearn "
CAUTION = {"is_caution": True}  # the `extra` of a warning that is meant for the user


def send_events(workflow: Any, logger: logging.Logger) -> None:
    """Jobs on a cluster inherit the environment, and are not to send any."""
    if os.environ.pop(ASKED_BY, None):
        logger.addHandler(_Sender(workflow))


class _Sender(logging.Handler):
    def __init__(self, workflow: Any) -> None:
        super().__init__()
        self._workflow = workflow

    def emit(self, record: logging.LogRecord) -> None:
        facts, text = vars(record), record.getMessage()
        event = "run_info" if text.startswith("Nothing to be done") else facts.get("event")
        match event:
            case "run_info" if not self._workflow.dryrun:
                self._plan()
            case "job_info":
                _send("started", id=facts["jobid"])
            case "job_finished":
                _send("finished", id=facts["job_id"])
            case "job_error":
                _send("failed", id=facts["jobid"], text=facts.get("rule_msg"))
            case "error":
                _send("error", text=text)
            case _ if CAUTION.items() <= facts.items():
                _send("caution", text=text)

    def _plan(self) -> None:
        dag = self._workflow.dag
        for job in dag.jobs:
            _send(
                "job",
                id=dag.jobid(job),
                rule=job.rule.name,
                file=Path(job.rule.snakefile).stem,
                log=next(map(str, job.log), None),
                summary=job.output.get("summary"),
                is_due=dag.needrun(job),
                seconds=job.resources.get("seconds", 0) if dag.needrun(job) else 0,
            )
        _send("planned", targets=[job.rule.name for job in dag.targetjobs])


def _send(event: str, **facts: object) -> None:
    os.write(2, f"\n{MARK}{json.dumps({'event': event, **facts})}\n".encode())
