"""The people of a simulated study: where they come from, their genotypes and their outcomes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from snplearn.core.arrays import MISSING, Calls, Floats, Indices
from snplearn.core.seeds import stream
from snplearn.simulate.design import Design

LINKAGE = 0.85  # the chance that a haplotype keeps its state from one variant to the next


class Families(NamedTuple):
    """Relatives of one kind. Each of their shared haplotypes is one of a few that the family has."""

    members: Indices  # (members, families)
    sides: int  # how many of a person's two haplotypes come from shared ancestors
    haplotypes: int  # that those ancestors have, on each side

    def inherit(self, rng: np.random.Generator) -> tuple[Indices, Indices, Indices]:
        """For one block of LD: each shared haplotype's side, its holder, and whose it copies."""
        size, count = self.members.shape
        picks = np.zeros((self.sides, size, count), int)
        picks[:, 1:] = rng.random((self.sides, size - 1, count)) * self.haplotypes
        source = (picks[:, :, None] == picks[:, None]).argmax(axis=2)
        side, member, family = np.nonzero(source != np.arange(size)[:, None])
        return (
            side,
            self.members[member, family],
            self.members[source[side, member, family], family],
        )


class Population:
    """Draws genotypes for people in cohorts of mixed ancestry, some of them related."""

    def __init__(self, design: Design) -> None:
        self.design = design
        rng = stream(design.seed, "simulate", "people")
        sizes = np.linspace(2, 1, design.cohorts)
        self.cohort = rng.choice(design.cohorts, design.people, p=sizes / sizes.sum())
        minority_share = np.resize([0.1, 0.5, 0.25], design.cohorts)
        self.ancestry = (rng.random(design.people) < minority_share[self.cohort]).astype(int)
        chosen = rng.permutation(design.people)
        counts = [design.sibship_size * design.siblings, 2 * design.duplicates]
        counts += [design.cousin_set_size * design.cousins]
        if sum(counts) > design.people:
            raise ValueError(f"the design has {sum(counts)} relatives among {design.people} people")
        siblings, duplicates, cousins, _ = np.split(chosen, np.cumsum(counts))
        self.duplicates = duplicates.reshape(2, -1)
        self.ancestry[self.duplicates[1]] = self.ancestry[self.duplicates[0]]
        self.families = {
            "sibling": Families(siblings.reshape(design.sibship_size, -1), sides=2, haplotypes=2),
            "cousin": Families(cousins.reshape(design.cousin_set_size, -1), sides=1, haplotypes=4),
        }
        for members, _, _ in self.families.values():
            self.ancestry[members], self.cohort[members] = (
                self.ancestry[members[0]],
                self.cohort[members[0]],
            )
        self.samples = [f"sim{person + 1:06d}" for person in range(design.people)]

    def true_calls(self, variants: pd.DataFrame, rng: np.random.Generator) -> Calls:
        """(variants, people), for a run of variants that holds whole blocks."""
        people = self.design.people
        calls = np.zeros((len(variants), people), np.int8)
        frequency = self._frequency_by_ancestry(variants, rng)
        state, block = np.empty((2, people), np.float32), -1
        for row, variant in enumerate(variants[["block", "rare", "role", "id"]].to_numpy()):
            if variant[1]:
                carriers = rng.integers(people, size=rng.poisson(2 * people * frequency[row, 0]))
                calls[row, carriers] = 1
                continue
            if variant[0] != block:
                state, block = rng.random((2, people), np.float32), variant[0]
                shared = [each.inherit(rng) for each in self.families.values()]
            elif variant[2] != "apoe":
                # A uniform draw above LINKAGE is itself a fresh uniform state, once rescaled.
                draw = rng.random((2, people), np.float32)
                state = np.where(draw < LINKAGE, state, (draw - LINKAGE) / (1 - LINKAGE))
            for side, holder, source in shared:
                state[side, holder] = state[side, source]
            # The e2 marker takes the other end of the state, so it never shares e4's haplotype.
            level = 1 - state if variant[3] == "rs7412" else state
            calls[row] = (level < frequency[row, self.ancestry]).sum(axis=0, dtype=np.int8)
        calls[:, self.duplicates[1]] = calls[:, self.duplicates[0]]
        return calls

    def observed_calls(
        self, calls: Calls, variants: pd.DataFrame, rng: np.random.Generator
    ) -> Calls:
        """Add batch errors and missing calls."""
        seen = calls.copy()
        for row in np.flatnonzero(variants["role"] == "batch"):
            in_batch = self.cohort == rng.integers(self.design.cohorts)
            seen[row, in_batch & (calls[row] > 0) & (rng.random(len(in_batch)) < 0.5)] -= 1
        lost = rng.integers(seen.size, size=rng.poisson(seen.size * self.design.missing_rate))
        seen.reshape(-1)[lost] = MISSING
        return seen

    def outcomes(self, risk: Floats, e4: Calls, e2: Calls) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The phenotype table and the truth about people, given genetic log odds outside APOE."""
        design, people = self.design, self.design.people
        rng = stream(design.seed, "simulate", "outcomes")
        genetic = risk + e4 * np.log(design.e4_odds_ratio) + e2 * np.log(design.e2_odds_ratio)
        female = rng.random(people) < 0.55
        cohort_effect = np.resize([-0.6, 0.6, 0.0, -0.3, 0.4], design.cohorts)
        setting = design.confounding * (cohort_effect[self.cohort] + 0.8 * self.ancestry)
        log_odds = genetic + setting + 0.2 * female + self._environment()
        case = rng.random(people) < expit(log_odds - log_odds.mean() + design.log_odds)
        onset = 79 + design.onset_per_e4 * e4 + design.onset_per_e2 * e2
        onset += design.onset_per_log_odds * risk + rng.normal(0, 6, people)
        braak = 1.8 + 2.4 * case + 0.4 * (genetic - genetic.mean()) + rng.normal(0, 1, people)
        traits = pd.DataFrame(
            {
                "diagnosis": np.where(case, "AD", "CN"),
                "sex": np.where(female, "F", "M"),
                "onset": np.where(case, onset.round(1), np.nan),
                "braak": braak.round().clip(0, 6),
                "age": np.where(case, onset, rng.normal(82, 6, people)).round(1),
                "tau": np.exp(
                    5.5
                    + 0.2 * (genetic - genetic.mean())
                    + 0.1 * setting
                    + rng.normal(0, 0.35, people)
                ).round(),
            }
        )
        person = np.arange(people)
        person[self.duplicates[1]] = self.duplicates[0]
        phenotypes = traits.iloc[person].reset_index(drop=True)
        phenotypes.insert(0, "IID", self.samples)
        phenotypes["site"] = [f"simulated_{cohort + 1}" for cohort in self.cohort]
        truth = pd.DataFrame(
            {"sample": self.samples, "ancestry": self.ancestry, "genetic_log_odds": genetic}
        )
        truth["e4"], truth["e2"] = e4, e2
        groups = {name: each.members for name, each in self.families.items()}
        for name, members in (groups | {"duplicate": self.duplicates}).items():
            first = np.take(self.samples, np.tile(members[0], len(members) - 1))
            truth[f"{name}_of"] = pd.Series(first, index=members[1:].ravel(), dtype="str")
        return phenotypes, truth

    def _environment(self) -> Floats:
        rng = stream(self.design.seed, "simulate", "environment")
        environment = rng.normal(0, self.design.shared_environment_sd, self.design.people)
        for members, _, _ in self.families.values():
            environment[members] = environment[members[0]]
        return environment

    def _frequency_by_ancestry(self, variants: pd.DataFrame, rng: np.random.Generator) -> Floats:
        mean = variants["frequency"].to_numpy()
        block = pd.factorize(variants["block"])[0]
        drift = rng.normal(size=(block.max() + 1, 2))[block]
        # Planted variants do not drift: that would give pairs a main effect and hide heterozygotes.
        planted = ~variants["role"].isin(["none", "batch", "polygenic"]).to_numpy()
        drift[np.isin(block, block[planted]) | variants["rare"].to_numpy()] = 0
        spread = np.sqrt(self.design.fst * mean * (1 - mean))
        frequency = mean[:, None] + spread[:, None] * drift
        return frequency.clip(mean[:, None] / 10, 0.95).astype(np.float32)
