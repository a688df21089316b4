"""Made-up people with the study's allele frequencies, LD and ancestries. Models are tried on them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import logit

from snplearn.core.arrays import MISSING, Array, Calls, Flags, Floats, Indices, evenly
from snplearn.core.parallel import parallel, spans
from snplearn.core.seeds import stream
from snplearn.core.tables import is_in
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import rs_numbers
from snplearn.methods.saved import SavedModel, read_arrays, write_arrays
from snplearn.stats.coarsening import coarse_means, levels_for_effects, levels_for_size
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.linear import orthonormal_basis

FILE_NAME = "variants.safetensors"
PEOPLE = 4096
PEOPLE_FOR_LD = 1000
WINDOW = 256  # variants
LINKED_R2, LINKED_CHI2 = 0.1, 30
R_STEPS, SLOPE_STEPS = 10, 32  # both are rounded, so as to say little of any person
USUAL_MEAN = 0.6  # for a tree of format 1, which saved none
_DRAWS = 1 << 22


@dataclass(frozen=True)
class Population:
    """A variant's LD is with one `lead` variant."""

    variants: pd.Index
    mean: Floats  # dosage
    rs_numbers: Indices  # or 0
    lead: Indices
    r: Array  # in R_STEPS
    slopes: Array  # (variants, PCs) of the dosage, in SLOPE_STEPS

    @classmethod
    def of_models(cls, models: list[SavedModel]) -> Population:
        """All that the models alone tell."""
        variants = pd.Index(
            pd.concat(pd.Series(model.all_variants, dtype="str") for model in models).unique()
        )
        mean = (
            _finest_means(models, PEOPLE)["mean"]
            .reindex(variants, fill_value=USUAL_MEAN)
            .to_numpy(np.float32)
        )
        zeros = np.zeros(len(variants), np.int8)
        return cls(
            variants,
            mean,
            zeros,
            np.arange(len(variants)),
            zeros,
            np.zeros((len(variants), 0), np.int8),
        )

    @classmethod
    def of_study(
        cls,
        models: list[SavedModel],
        markers: list[str],
        variants: pd.DataFrame,
        genotypes: Genotypes,
        pcs: Floats,
        threads: int,
    ) -> Population:
        """`genotypes` has a row for each of `variants`. The `markers` are listed for their rsIDs."""
        finest = _finest_means(models, len(pcs))
        places = np.flatnonzero(
            is_in(variants["variant"], finest.index) | is_in(variants["variant"], markers)
        )
        names = pd.Index(variants["variant"].iloc[places])
        people = evenly(len(pcs), PEOPLE_FOR_LD)
        panel, pcs = (
            genotypes.take(places).for_people(people),
            pcs[people] - pcs[people].mean(axis=0),
        )
        basis, solver = orthonormal_basis(pcs), np.linalg.pinv(pcs).T.astype(np.float32)

        def describe(span: slice) -> tuple[Indices, Array, Array]:
            values = panel.exact(span)
            rows = unit_rows(Genotypes.in_memory(values), slice(None), basis)
            lead, r = _leads(rows @ rows.T, max(LINKED_R2, LINKED_CHI2 / len(people)))
            slopes = centred(values, mean_dosage(values)) @ solver
            return (
                span.start + lead,
                np.rint(R_STEPS * r).astype(np.int8),
                np.rint(SLOPE_STEPS * slopes).clip(-127, 127).astype(np.int8),
            )

        parts = parallel(describe, spans(len(places), WINDOW) or [slice(0, 0)], threads, "LD")
        lead, r, slopes = map(np.concatenate, zip(*parts, strict=True))
        levels = finest["levels"].reindex(names, fill_value=1).to_numpy()
        mean = coarse_means(2 * variants["frequency"].to_numpy()[places], levels)
        return cls(
            names, mean, rs_numbers(variants["id"].iloc[places]), lead.astype(np.int32), r, slopes
        )

    def save(self, folder: Path) -> None:
        arrays = {name: each for name, each in vars(self).items() if name != "variants"}
        write_arrays(folder / FILE_NAME, {}, self.variants.tolist(), arrays)

    @classmethod
    def load(cls, path: Path) -> Population:
        _, variants, arrays = read_arrays(path)
        return cls(pd.Index(variants, dtype="str"), **arrays)

    @property
    def pcs(self) -> Floats:
        """(PCs, people) of the made-up people."""
        signs = np.arange(PEOPLE) >> np.arange(self.slopes.shape[1])[:, None] & 1
        return (2 * signs - 1).astype(np.float32)

    def people(self, variants: pd.Index, present: Flags | bool = True) -> Genotypes:
        """Their calls. What is no variant of the study, as a gene's burden, is 0."""
        rows = self.variants.get_indexer(variants)
        return Genotypes(
            Drawn(self, rows, np.broadcast_to(present, len(rows)), np.arange(PEOPLE)),
            np.arange(len(rows)),
        )


def _finest_means(models: list[SavedModel], people: int) -> pd.DataFrame:
    """By variant: its `mean` in the model that has it most exactly, and about how many `levels` that has."""
    parts = [pd.DataFrame({"mean": [], "levels": []}, pd.Index([], dtype="str"))]
    for names, mean, effects in (part for model in models for part in _parts(model)):
        if effects is None or effects.shape != mean.shape:
            levels: Array | int = levels_for_size(len(names), people)
        else:
            levels = levels_for_effects(
                mean, effects / np.sqrt(effects**2 @ (mean * (1 - mean / 2))).clip(1)
            )
        parts.append(pd.DataFrame({"mean": mean, "levels": levels}, names))
    table = pd.concat(parts).sort_values("levels", ascending=False, kind="stable")
    return table[~table.index.duplicated()]


def _parts(model: SavedModel) -> Iterator[tuple[pd.Index, Floats, Floats | None]]:
    """The variants, means and any effects of a model, of its members, and of its outside score."""
    names, weights = pd.Index(model.variants, dtype="str"), model.weights
    for key in sorted(key for key in weights if key.split("/weights/")[-1] == "mean"):
        own = names if key == "mean" else names[weights[key.replace("/weights/mean", "/variants")]]
        yield own, weights[key], weights.get(key.removesuffix("mean") + "effects")
    if model.outside:
        yield (
            pd.Index(model.outside.variants, dtype="str"),
            model.outside.mean,
            model.outside.weighted,
        )


def _leads(r: Floats, least_r2: float) -> tuple[Indices, Floats]:
    """Those with the most LD lead. Each of the rest follows the lead that it is closest to."""
    linked = r**2 > least_r2
    np.fill_diagonal(linked, False)
    is_lead, strength = np.ones(len(r), bool), (r**2 * linked).sum(axis=1)
    for variant in np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)]:
        if is_lead[variant]:
            is_lead &= ~linked[variant]
    own = np.arange(len(r))
    lead = np.where(is_lead, own, np.abs(r * is_lead).argmax(axis=1) if len(r) else own)
    return lead, r[own, lead] * ~is_lead


@dataclass(frozen=True)
class Drawn:
    """A reader. A variant's calls follow from its row alone, so they are the same at every reading."""

    population: Population
    rows: Indices  # in the population, or -1
    present: Flags
    people: Indices
    has_dosages = False

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.people)

    def for_people(self, people: Indices) -> Drawn:
        return replace(self, people=self.people[people])

    def read_exact(self, rows: Indices) -> Array:
        known, each = (self.rows[rows] >= 0) & self.present[rows], self.population
        own = self.rows[rows][known]
        lead, r, frequency = each.lead[own], each.r[own] / R_STEPS, each.mean[own] / 2
        # Copying the lead's draw gives the most LD that two frequencies allow.
        other = np.where(r < 0, 1 - each.mean[lead] / 2, each.mean[lead] / 2)
        most = np.exp(
            -np.abs(logit(frequency.clip(1e-4, 1 - 1e-4)) - logit(other.clip(1e-4, 1 - 1e-4))) / 2
        )
        slopes = each.slopes[own].astype(np.float32) / (2 * SLOPE_STEPS)
        calls = np.zeros((len(rows), PEOPLE), np.int8)
        calls[known] = _draw(
            _uniform(),
            own.astype(np.int64),
            lead.astype(np.int64),
            (r / most).astype(np.float32),
            frequency,
            slopes,
            each.pcs,
        )
        calls[~self.present[rows]] = MISSING
        return calls if len(self.people) == PEOPLE else calls.take(self.people, axis=1)


@cache
def _uniform() -> Array:
    return stream("made-up people").random(_DRAWS + 4 * PEOPLE, np.float32)


@njit(cache=True, nogil=True)
def _draw(
    uniform: Array,
    rows: Indices,
    leads: Indices,
    links: Floats,
    frequency: Floats,
    slopes: Floats,
    pcs: Floats,
) -> Calls:
    calls, chance = np.zeros((len(rows), PEOPLE), np.int8), np.empty(PEOPLE, np.float32)
    for index in range(len(rows)):
        chance[:] = frequency[index]
        for pc in range(len(pcs)):
            slope, places = slopes[index, pc], pcs[pc]
            for person in range(PEOPLE):
                chance[person] += slope * places[person]
        link, row = abs(links[index]), calls[index]
        base, sign = np.float32(links[index] < 0), np.float32(-1 if links[index] < 0 else 1)
        for haplotype in range(2):
            own, copied = (
                _slice(uniform, rows[index], haplotype),
                _slice(uniform, leads[index], haplotype),
            )
            choice = _slice(uniform, rows[index], 2 + haplotype)
            for person in range(PEOPLE):
                theirs, mine = base + sign * copied[person], own[person]
                row[person] += np.int8((theirs if choice[person] < link else mine) < chance[person])
    return calls


@njit(cache=True, inline="always")
def _slice(uniform: Array, row: int, part: int) -> Array:
    start = row * 2654435761 % _DRAWS + part * PEOPLE
    return uniform[start : start + PEOPLE]
