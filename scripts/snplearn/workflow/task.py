"""What one method's job is told. Snakemake tracks a tuple by its text, so any change reruns the job."""

from typing import NamedTuple

from snplearn.core.settings import Section
from snplearn.methods.settings import Selection
from snplearn.methods.spec import Instance


class Task(NamedTuple):
    method: Instance
    seed: int
    splits: int  # it works on the first so many
    final: bool  # and then on everyone
    selection: Selection | None  # of its variants; None is the whole SNP set
    members: list[str]  # the models that it builds on
    depth: int  # how many ranks a ranker keeps
    device: str
    code: str  # a hash


class SideTask(NamedTuple):
    settings: Section
    methods: dict[str, Instance]
    selection: Selection | None
    seed: int
    build: str
    device: str
    code: str
