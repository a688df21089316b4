"""The null model of every test in all people: one for each chromosome that it leaves out."""

import io
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from snplearn.association.facts import ModelKind
from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.traits.study import Study
from snplearn.traits.trait import Group

LEAST_RATIO = 0.2


class Sharpened(NamedTuple):
    """Null models that hold each chromosome's own large effects too, such as APOE's on 19."""

    nulls: NullModels
    clear: Flags  # the variants that lie far enough from those to be tested so


@dataclass(frozen=True)
class NullModels:
    kind: ModelKind
    group: Group
    scores: Floats  # (parts, people). A part is a chromosome, or several small ones.
    part: Indices  # of each variant
    # Of each variant's score, over what it would be in unrelated people.
    variance_ratio: Floats
    sharpened: Sharpened | None = None
    _fitted: dict[int, NullModel] = field(default_factory=dict, init=False)

    @classmethod
    def plain(cls, study: Study) -> NullModels:
        """Covariates alone, in unrelated people."""
        group, count = NullModel.of_unrelated(study.participants).group, len(study.variants)
        return cls("plain", group, np.zeros((1, len(group))), np.zeros(count, int), np.ones(count))

    def of_part(self, part: int, keep: bool = True) -> NullModel:
        if part in self._fitted:
            return self._fitted[part]
        like = self.of_part(0) if part else None
        null = NullModel(self.group, self.scores[part].astype(float), like, self.kind != "plain")
        return self._fitted.setdefault(part, null) if keep or not part else null

    def at(self, place: int) -> NullModel:
        return self.of_part(self.part[place])

    def tests_at(self, place: int, null: NullModel | None = None) -> LikelihoodTests:
        """For any terms. Relatives share less of those than of a dosage, so no ratio under 1 applies."""
        return LikelihoodTests(null or self.at(place), max(self.variance_ratio[place], 1))

    def attenuation(self, places: Indices | int) -> Floats:
        """The share of an effect that is left once relatives have predicted each other."""
        share: Floats = np.minimum(self.variance_ratio[places], 1)
        return share

    def save(self, path: str) -> None:
        arrays = [np.array(self.kind), self.group.people, np.array(self.group.covariates.shape[1])]
        arrays += [self.part, self.scores.astype(np.float32), self.variance_ratio]
        if self.sharpened:
            other, clear = self.sharpened
            arrays += [other.scores.astype(np.float32), other.variance_ratio, clear]
        np.savez(content := io.BytesIO(), *arrays)
        Path(path).write_bytes(content.getbuffer())

    @classmethod
    def load(cls, path: str | None, study: Study) -> NullModels:
        """With no file, as when the mixed model is off, they are the plain ones."""
        if not path:
            return cls.plain(study)
        kind, people, terms, part, scores, ratio, *more = np.load(path).values()
        group = study.participants.group(people)
        group = replace(group, covariates=group.covariates[:, :terms]).for_tests()
        nulls = cls(cast("ModelKind", str(kind)), group, scores, part, ratio)
        if not more:
            return nulls
        scores, ratio, clear = more
        return replace(
            nulls, sharpened=Sharpened(replace(nulls, scores=scores, variance_ratio=ratio), clear)
        )
