"""What quality control and the search for relatives did."""

from snplearn.core.facts import Facts


class QcFacts(Facts, frozen=True):
    call_rate: float  # that people and variants needed
    fewest_missed: int  # calls for which a person could be dropped, if that spared anyone
    selective: bool  # a small panel that was typed in part
    heterozygosity_checked: bool
    sex_checked: bool
    x_untested: bool  # for Hardy-Weinberg, since no one is known to be female


class KinshipFacts(Facts, frozen=True):
    threshold: float | None  # above which people count as relatives; None if none were looked for
    note: str  # why it is not the wanted one
