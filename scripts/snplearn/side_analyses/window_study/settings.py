"""The config's `window_study`."""

from snplearn.core.settings import Count, Name, OneOrMore, Section, setting


class WindowStudySettings(Section):
    select: Name = setting(
        "swat", "The ranker whose best variant is the centre, unless `region` is set."
    )
    region: str | None = setting(
        None,
        "`chrom:start-end`. Its middle variant is the centre.",
        pattern="^[^:]+:[0-9][0-9,]*-[0-9][0-9,]*$",
    )
    widths: OneOrMore[Count] = setting(
        [10, 20, 40, 60, 100, 200], "Variants per window.", min_length=1
    )
