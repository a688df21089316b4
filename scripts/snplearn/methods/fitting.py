"""Fit a model in each split and then on everyone, and save each fit."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices
from snplearn.core.errors import InputError
from snplearn.core.tables import stacked
from snplearn.genotypes.linear_scores import linear_scores
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.settings import ImportSettings
from snplearn.methods.calibration import OUTSIDE_WEIGHT, SLOPE
from snplearn.methods.percentiles import control_quantiles
from snplearn.methods.results import Fitted
from snplearn.methods.running import Rankings, each_split
from snplearn.methods.saved import Added, SavedModel
from snplearn.methods.spec import Instance
from snplearn.methods.view import Lessons, View
from snplearn.outside.score import OutsideScore
from snplearn.traits.roles import FIT, TEST, VALIDATION
from snplearn.traits.trait import Group

MOST_IMPORTANT = 5000  # variants, and pairs, whose importance is kept
MOST_POOLED = 8  # splits; by then nearly everyone has been held out

Tables = dict[str, pd.DataFrame]


def pooled(scores: pd.DataFrame) -> pd.DataFrame:
    """The rows of a model's scores that its final fit learns from."""
    return scores[(scores["split"] <= MOST_POOLED) & (scores["role"] == TEST)]


@dataclass(frozen=True)
class Fitting:
    model: Instance
    snp_set: str
    build: str
    folder: Path
    outside: OutsideScore | None
    masks: ImportSettings = field(default_factory=ImportSettings)

    def in_splits(self, views: list[View], threads: int) -> tuple[Tables, Rankings]:
        """The `scores` of validation and test people and the `choices` made, and the importance."""
        results = each_split(self._in_split, views, threads)
        tables = {
            name: stacked(
                {split: own[name] for split, (own, _) in results.items()}, "split"
            ).assign(model=self.model.name, snp_set=self.snp_set)
            for name in results[views[0].split][0]
        }
        return tables, {split: ranking for split, (_, ranking) in results.items()}

    def final(self, view: View, everyone: Group, splits: Tables) -> Tables:
        """`controls`: the quantiles that new people are ranked by. `sampled`: some people's scores."""
        rows = pooled(splits["scores"])
        held_out = everyone.for_training(view.fit.people).take(rows["person"].to_numpy())
        lessons = Lessons(
            {
                str(name): np.stack(list(each))
                for name, each in splits["choices"].groupby("name")["values"]
            },
            held_out.beside(view.outside.of_people) if view.outside else held_out,
            (rows["raw"] - rows.groupby("split")["raw"].transform("mean")).to_numpy(),
        )
        fitted, saved = self._fit(replace(view, lessons=lessons))

        def score(genotypes: Genotypes) -> Floats:
            own = saved.score(genotypes.take(fitted.places))
            if not (self.outside and saved.outside):
                return own
            effects, mean = saved.outside.weighted, saved.outside.mean
            added = linear_scores(
                genotypes.take(self.outside.places), effects[None], mean[None], view.threads
            )
            total: Floats = own + added[0]
            return total

        table = pd.DataFrame({"score": self._finite(control_quantiles(view, score))})
        people = view.validation
        sampled = {
            "person": people.people,
            "trait": people.trait.values,
            "score": score(view.genotypes.for_people(people.people)),
        }
        tables = {
            "controls": table.assign(case_share=view.fit.trait.values.mean()),
            "sampled": pd.DataFrame(sampled),
        }
        return {
            name: each.assign(model=self.model.name, snp_set=self.snp_set)
            for name, each in tables.items()
        }

    def _in_split(self, view: View) -> tuple[Tables, Ranking]:
        fitted, saved = self._fit(view)
        genotypes = view.genotypes.take(fitted.places)

        def scored(role: int, people: Indices, known: Floats | None = None) -> pd.DataFrame:
            table = pd.DataFrame({"person": people, "role": role})
            if known is not None:
                return table.assign(score=self._finite(known), raw=np.nan)
            own = self._finite(saved.score(genotypes.for_people(people)))
            added = (
                view.choices[OUTSIDE_WEIGHT] * self.outside.of_people[people] if self.outside else 0
            )
            return table.assign(score=own + added, raw=own / view.choices.get(SLOPE, 1))

        tested = scored(TEST, view.test).join(pd.DataFrame(fitted.parts).add_prefix("part_"))
        tuning = scored(VALIDATION, view.validation.people, fitted.validation_scores)
        values = [np.array(each, float, ndmin=1) for each in view.choices.values()]
        tables = {
            "scores": pd.concat([tuning, tested]),
            "choices": pd.DataFrame({"name": list(view.choices), "values": values}),
        }
        # A published score has not seen the fit people either, so the gain can use them.
        if self.model.spec.fits and self.model.spec.fits.is_published:
            tables["fit_scores"] = scored(FIT, view.fit.people)
        is_variant = np.arange(len(view.genotypes)) < len(view.variants)
        return tables, fitted.importance.among(is_variant).head(MOST_IMPORTANT)

    def _fit(self, view: View) -> tuple[Fitted, SavedModel]:
        """The model comes from its file, so its scores are what a later user of that would get."""
        view.choices[OUTSIDE_WEIGHT] = view.trust * view.fit.trait.unit  # unless it is calibrated
        fitted = self.model.spec.model().fit(view, self.model.settings)
        burdens = fitted.places[fitted.places >= len(view.variants)] - len(view.variants)
        outside = self.outside and Added(
            view.names.iloc[self.outside.places].tolist(),
            self.outside.effects,
            self.outside.mean,
            float(view.choices[OUTSIDE_WEIGHT]),
        )
        model = SavedModel(
            self.model.name,
            self.model.method,
            self.snp_set,
            view.split,
            self.build,
            view.names.iloc[fitted.places].tolist(),
            fitted.weights,
            view.fit.trait.kind.name,
            view.burdens.described(burdens) if view.burdens else {},
            outside,
            self.masks.model_dump(exclude={"bgen_ref"}),
        )
        return fitted, SavedModel.load(model.save(self.folder))

    def _finite(self, scores: Floats) -> Floats:
        if not np.isfinite(scores).all():
            raise InputError(
                f"{self.model.name} gave scores that are not numbers. Check its settings."
            )
        return scores.astype(float)
