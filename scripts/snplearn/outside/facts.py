"""What was made of the outside files, for the report to say."""

from snplearn.core.facts import Facts

USED, AT_ODDS = "used", "at odds with its neighbours in LD"


class OutsideFacts(Facts, frozen=True, ser_json_inf_nan="constants"):
    outcomes: dict[str, int]  # of the study's common variants
    mismatch: float  # the share by which the study's LD was shrunk
    overlap: float
    overlap_error: float
    has_overlap: bool
    is_left_out: bool  # for being little but the study itself

    @property
    def at_odds(self) -> int:
        return self.outcomes.get(AT_ODDS, 0)

    @property
    def could_tell(self) -> bool:
        return self.overlap_error < 0.1

    @property
    def overlap_note(self) -> str:
        found = f"their z-scores' noise correlates at {self.overlap:z.2f} (error {self.overlap_error:.2f})"
        if self.is_left_out:
            return (
                f"The outside GWAS and this study overlap almost wholly: {found}. It would flatter "
                "every model, so none uses it."
            )
        if self.has_overlap:
            return (
                f"The outside GWAS and this study overlap in their people: {found}. That would "
                "flatter every model, so this study's part was taken out of it first."
            )
        if not self.could_tell:
            return (
                "The outside GWAS shares too few variants with this study, or fits its LD too "
                "poorly, to tell if it holds the same people. If it does, every model is flattered."
            )
        return f"The outside GWAS and this study show no sign of sharing people: {found}."


class PublishedFacts(Facts, frozen=True):
    notes: dict[str, str]  # of the file's header
    used: int  # of its rows
    total: int
