"""From the tests that pass to loci: one for each signal, or for signals that lie together."""

from dataclasses import dataclass, field

import numpy as np

from snplearn.association.units import Unit
from snplearn.discovery.artefacts import Artefacts
from snplearn.discovery.evidence import Tested
from snplearn.discovery.search import Given, Search

# A finding at the threshold falls under it half the time beside any covariate. That is no
# explanation, unless it also loses this share of its -log10 p.
EXPLAINED_SHARE = 0.3
# A signal with this -log10 p per person explains a twentieth of the trait. What a null model misses of it
# shows on other chromosomes, through families.
MAJOR = 0.01
LINKED_R2 = 0.1
FOLLOWS = "stronger findings explain it"


@dataclass
class Locus:
    """Variants by place. One that is only a pair's member has that member, and no signal."""

    members: list[int]  # the lead, and each finding that the locus explains
    signals: list[Tested] = field(default_factory=list)

    @property
    def lead(self) -> int:
        return self.members[0]

    @property
    def anchors(self) -> list[int]:
        return [signal.place for signal in self.signals] or [self.lead]


class Findings:
    """Takes tests from the strongest down. It gives those that it turns away a `reason`."""

    def __init__(self, search: Search, variants: list[Tested]) -> None:
        self._search, self.artefacts = search, Artefacts(search)
        self.loci: list[Locus] = []
        self.by_locus: dict[Unit, Tested] = {}  # each finding, by the leads of its loci
        self.doubts: dict[int, str] = {}  # on the APOE variants, which are known and so stay
        self.rejected: set[int] = set()
        chromosomes = search.variants["chrom"]
        by_chromosome: dict[str, list[Tested]] = {}
        for each in variants:
            if each.passes:
                by_chromosome.setdefault(chromosomes.iat[each.place], []).append(each)
        for waiting in by_chromosome.values():
            self._separate(waiting)

    def signals_beside(self, place: int, without: Locus | None = None) -> list[int]:
        """Those on its chromosome, and the major ones on any."""
        major, beside = MAJOR * len(self._search.nulls.group), self._search.on_one_chromosome
        signals = [
            signal for locus in self.loci if locus is not without for signal in locus.signals
        ]
        return [
            each.place for each in signals if each.neg_log10_p > major or beside(each.place, place)
        ]

    def home_of(self, place: int) -> Locus | None:
        """An untyped cause leaves some signal in its tags, however far they lie, so LD counts too."""
        loci = [locus for locus in self.loci if self._search.on_one_chromosome(locus.lead, place)]
        near = self._search.near(place)
        for locus in loci:
            if place in locus.members or near[locus.anchors].any():
                return locus
        linked = [self._search.r2(place, np.array(locus.members)).max() for locus in loci]
        return loci[np.argmax(linked)] if max(linked, default=0) > LINKED_R2 else None

    def _separate(self, tests: list[Tested]) -> None:
        """Retest one chromosome's findings given each signal in turn."""
        places, genotypic, alone = (
            np.array([getattr(each, name) for each in tests])
            for name in ("place", "is_genotypic", "neg_log10_p")
        )
        needed = np.minimum(
            self._search.threshold(places, genotypic), (1 - EXPLAINED_SHARE) * alone
        )
        costs = alone - [each.strength for each in tests]
        left, largest_fall, waiting = (
            alone.copy(),
            np.full(len(tests), -np.inf),
            np.ones(len(tests), bool),
        )
        explainer: dict[int, Locus] = {}

        def join(row: int) -> None:
            waiting[row] = False
            if row in explainer:
                explainer[row].members.append(tests[row].place)
            else:
                tests[row].reason = FOLLOWS

        def retest(cause: Locus) -> Given:
            given = self._search.given(places[0], self.signals_beside(places[0]))
            rows = np.flatnonzero(waiting)
            now = given.quick(places[rows], genotypic[rows])
            fall, left[rows] = left[rows] - now, now
            explainer.update(dict.fromkeys(rows[fall > largest_fall[rows]].tolist(), cause))
            largest_fall[rows] = np.maximum(fall, largest_fall[rows])
            for row in rows[now < needed[rows]].tolist():
                join(row)
            return given

        major = self.signals_beside(places[0])
        given = self._search.given(places[0], major) if major else None
        while waiting.any():
            # Until a signal of this chromosome is known, they go in their own order.
            row = int(
                np.argmax(np.where(waiting, (left - costs).round(2) * bool(explainer), -np.inf))
            )
            waiting[row] = False
            if given and given.exact(places[row], genotypic[row]) < needed[row]:
                join(row)
            elif self._is_believed(tests[row]):
                given = retest(self._add_signal(tests[row]))

    def _is_believed(self, test: Tested) -> bool:
        if not (reason := self.artefacts.reason(test)):
            return True
        if self._search.variants["marker"].notna().iat[test.place]:
            self.doubts[test.place] = reason
            return True
        test.reason = reason
        self.rejected.add(test.place)
        return False

    def _add_signal(self, test: Tested) -> Locus:
        if not (locus := self.home_of(test.place)):
            self.loci.append(locus := Locus([]))
            self.by_locus[test.unit] = test
        locus.members.append(test.place)
        locus.signals.append(test)
        return locus
