"""One line for each stage of a run: redrawn on a terminal, and elsewhere printed as it ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from snplearn.commands.watching import Job, Run
from snplearn.core.costs import duration


@contextmanager
def showing(run: Run) -> Iterator[Callable[[], None]]:
    """Yield the function that brings the display up to date."""
    console = Console(stderr=True, highlight=False)
    if console.is_interactive:
        with Live(console=console, auto_refresh=False) as live:
            yield lambda: live.update(_bars(run, _clock(run)), refresh=True)
            live.update(_bars(run, f"It took {duration(run.elapsed)}."))
        return
    printed: set[str] = set()

    def print_ended() -> None:
        stages = run.stages()
        for stage, jobs in stages.items():
            if stage not in printed and _done(jobs) == len(jobs):
                printed.add(stage)
                due = [job for each in stages.values() for job in each]
                share = f"{_done(due):,} of {len(due):,} jobs"
                print(f"{stage}: done ({share}; {_clock(run)})", file=sys.stderr)

    yield print_ended


def _done(jobs: list[Job]) -> int:
    return sum(job.state == "finished" for job in jobs)


def _clock(run: Run) -> str:
    left = f", about {duration(run.seconds_left)} left" * (run.seconds_left >= 1)
    return f"{duration(run.elapsed)} so far{left}"


def _bars(run: Run, footer: str) -> Group:
    table = Table.grid(padding=(0, 2))
    for stage, jobs in run.stages().items():
        done, states = _done(jobs), {job.state for job in jobs}
        word = "failed" if "failed" in states else "running" if "started" in states else ""
        bar = ProgressBar(len(jobs), done, width=24, complete_style="blue", finished_style="green")
        table.add_row(stage, bar, f"{done:,}/{len(jobs):,}", "done" if done == len(jobs) else word)
    return Group(table, footer) if table.rows else Group()
