"""What earlier runs made, and from what. It is kept with the results, so it goes wherever they do.

That lets a run refuse to overwrite what it did not make, remove what it has outdated, and go on
where .snakemake is lost.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Protocol

from snplearn.core.checksums import READ_WHOLE, checksum
from snplearn.core.destinations import is_written_by_a_command
from snplearn.core.errors import InputError
from snplearn.core.paths import WORK
from snplearn.workflow.stand_ins import files_of

KEPT, LOCAL = Path(WORK, "history.json"), Path(".snakemake/snplearn/history.json")
METADATA = Path(".snakemake/metadata")
_SIGNS_OF_FIRST_VERSION = ["results/work/matched.parquet", "results/genotypes/*.skipped.tsv"]


class Job(Protocol):
    input: Iterable[str]
    output: Iterable[str]


@dataclass
class Output:
    """A file or a folder. One whose job has begun but never ended has no `checksums`."""

    inputs: list[str] = field(default_factory=list)
    checksums: dict[str, str] | None = None  # of each of its files
    made: int = 0  # the number of the run
    changed: int = 0  # the last run that gave it another content


@dataclass
class History:
    outputs: dict[str, Output] = field(default_factory=dict)
    metadata: dict[str, str] = field(default_factory=dict)  # Snakemake's files, by name
    runs: int = 0
    running: bool = False
    adopted: bool = False  # results from before there was a history, which are all taken as ours

    @classmethod
    def load(cls) -> History:
        for path in (KEPT, LOCAL):
            with suppress(FileNotFoundError, ValueError):
                saved = json.loads(path.read_bytes())
                outputs = {name: Output(**each) for name, each in saved["outputs"].items()}
                return cls(**saved | {"outputs": outputs})
        return cls(adopted=any(any(Path().glob(sign)) for sign in _SIGNS_OF_FIRST_VERSION))

    def save(self) -> None:
        for path in (KEPT, LOCAL):
            path.parent.mkdir(parents=True, exist_ok=True)
            (aside := path.with_suffix(".partial")).write_text(json.dumps(asdict(self)))
            aside.replace(path)


def restore() -> None:
    """Give Snakemake back the records that it needs to see a changed setting.

    It forgets the outputs of a failed job, and a study may have been moved without .snakemake.
    """
    history, in_step = History.load(), _in_step()
    if history.running and not in_step:
        return  # the records are older than the results, and with none everything is redone
    for name, text in history.metadata.items():
        if not (in_step and (METADATA / name).exists()):
            (METADATA / name).parent.mkdir(parents=True, exist_ok=True)
            (METADATA / name).write_text(text)


def _in_step() -> bool:
    return LOCAL.exists() and (not KEPT.exists() or KEPT.read_bytes() == LOCAL.read_bytes())


def begin(jobs: Iterable[Job], brought: list[Path]) -> None:
    """Claim the jobs' outputs, unless a file of the user's lies there. `brought` are those in the config."""
    history, named = History.load(), _resolved(brought)
    if history.running and not _in_step():
        history.metadata = {}
    for name in (str(name) for job in jobs for name in job.output):
        for file in _files(Path(name)):
            if file.resolve() in named or not _is_ours(file, name, history):
                raise InputError(
                    f"{file} would be overwritten by this run, but it is "
                    f"{'an input' if file.resolve() in named else 'not a result of snplearn'}. "
                    "Move it, or run the study in another folder. Nothing was changed."
                )
        history.outputs.setdefault(name, Output())
    history.running, history.runs = True, history.runs + 1
    history.save()


def _is_ours(file: Path, output: str, history: History) -> bool:
    if file.is_relative_to(WORK) or file.name.startswith(".") or is_written_by_a_command(file):
        return True
    if output not in history.outputs:
        return history.adopted
    known = history.outputs[output].checksums
    return known is None or history.running or str(file) in known


def end(finished: Iterable[Job]) -> History:
    """Record the jobs that finished, whether or not the run did."""
    history = History.load()
    for job in finished:
        for name in map(str, job.output):
            sums = {str(file): checksum(file, quick=True) for file in _files(Path(name))}
            before = history.outputs.get(name, Output())
            same = (
                sums
                and sums == before.checksums
                and all(os.path.getsize(file) <= READ_WHOLE for file in sums)
            )
            changed = before.changed if same else history.runs
            history.outputs[name] = Output(list(map(str, job.input)), sums, history.runs, changed)
    history.metadata |= {
        str(file.relative_to(METADATA)): file.read_text() for file in _files(METADATA)
    }
    history.running = False
    history.save()
    return history


def tidy(history: History, is_unwanted: Callable[[str], bool], brought: list[Path]) -> list[str]:
    """Remove results that the config no longer gives, or whose inputs have changed since.

    A file that was edited by hand, or that the config names, stays. Returns what was removed.
    """

    @cache
    def is_outdated(name: str) -> bool:
        own = history.outputs[name]
        sources = (each for each in own.inputs if each in history.outputs)
        return any(
            history.outputs[each].changed > own.made or is_outdated(each) for each in sources
        )

    named, removed = _resolved(brought), []
    for name, output in history.outputs.items():
        if output.made == history.runs or not (is_unwanted(name) or is_outdated(name)):
            continue
        files = [
            file
            for file in _files(Path(name))
            if checksum(file, quick=True) == (output.checksums or {}).get(str(file))
        ]
        if files and named.isdisjoint(map(Path.resolve, files)):
            _remove(files, Path(name))
            removed.append(name)
    return [name for name in removed if not Path(name).is_relative_to(WORK) and "/." not in name]


def _remove(files: list[Path], output: Path) -> None:
    """Delete the files, and the folders that this leaves empty."""
    for file in files:
        file.unlink()
    for folder in {file.parent for file in files} | {output}:
        with suppress(OSError):
            os.removedirs(folder)


def _resolved(brought: list[Path]) -> set[Path]:
    return {file.resolve() for path in brought for file in files_of(path)}


def _files(path: Path) -> Iterator[Path]:
    return filter(Path.is_file, [path, *sorted(path.rglob("*"))])
