"""Users' labels in scripts that the figures' own font lacks."""

from functools import cache

from anyascii import anyascii
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

USUAL = "DejaVu Sans"  # comes with matplotlib, and has Latin, Greek and Cyrillic


def make_readable(figure: Figure) -> None:
    """Such a label takes an installed font that has its letters, or else is spelt in Latin ones."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        places = axis.get_majorticklocs()
        labels = axis.get_major_formatter().format_ticks(list(places))
        if not _covers(USUAL, "".join(labels)):
            texts, families = zip(*map(_lettered, labels), strict=True)
            axis.set_ticks(places, texts)
            axis.set_tick_params(labelfontfamily=list(dict.fromkeys([USUAL, *families])))
    for text in figure.findobj(Text):
        words, family = _lettered(text.get_text())
        if (words, family) != (text.get_text(), USUAL):
            text.set(text=words, fontfamily=[USUAL, family])


def _lettered(label: str) -> tuple[str, str]:
    if _covers(USUAL, label):
        return label, USUAL
    # matplotlib's Last Resort font has a box for every letter.
    installed = sorted(
        {
            font.name
            for font in fontManager.ttflist
            if font.style == "normal" and "Last" not in font.name
        }
    )
    family = next((name for name in installed if _covers(name, label)), None)
    return (label, family) if family else (anyascii(label), USUAL)


def _covers(family: str, label: str) -> bool:
    return label.isascii() or all(
        ord(each) in _letters(USUAL) or ord(each) in _letters(family)
        for each in label
        if each != "\n"
    )


@cache
def _letters(family: str) -> frozenset[int]:
    return frozenset(get_font(findfont(FontProperties(family=[family]))).get_charmap())
