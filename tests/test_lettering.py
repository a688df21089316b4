"""Users' labels in any script are drawn with letters, and not with boxes."""

import warnings

import pytest
from matplotlib.font_manager import fontManager

from snplearn.pages.style import saved_figure


@pytest.mark.parametrize("only_own_fonts", [False, True])
def test_no_letter_is_missing(tmp_path, monkeypatch, only_own_fonts):
    if only_own_fonts:
        monkeypatch.setattr(
            fontManager,
            "ttflist",
            [font for font in fontManager.ttflist if "mpl-data" in font.fname],
        )
    with warnings.catch_warnings(action="error"), saved_figure(tmp_path / "figure") as (axis,):
        axis.barh(["東京", "Москва", "서울"], [1, 2, 3], label="दिल्ली")
        axis.set(title="年齢")
        axis.legend()
    labels = [each.get_text() for each in axis.get_yticklabels()]
    assert labels == ["DongJing", "Москва", "SeoUl"] if only_own_fonts else labels[1] == "Москва"
