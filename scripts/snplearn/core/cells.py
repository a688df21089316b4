"""What the text in a user's table means."""

import numpy as np
import pandas as pd

# With the marks of Excel, R, pandas, SAS, Stata and SPSS.
MISSING_WORDS = ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", ".", "._"]
MISSING_WORDS += [f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?"
# As UK Biobank, NACC, ADNI and many forms have them.
_LOW_CODES = [*range(-9, 0), -4.4, -10, -121, -818]
_HIGH_CODES = [digit * ones for digit in (7, 8, 9) for ones in (11, 111, 1111, 11111)] + [
    88.8,
    888.8,
    99.9,
    999.9,
    998,
    9998,
]
_THOUSANDS = r"[-+]?[1-9][0-9]{0,2},[0-9]{3}"


def is_missing(cells: pd.Series[str]) -> pd.Series[bool]:
    return cells.str.lower().isin(MISSING_WORDS)


def as_numbers(cells: pd.Series[str], decimal_commas: bool = False) -> pd.Series[float]:
    """NaN where a cell is no plain number.

    Commas are decimal in a column with no points, unless all of them could mark thousands.
    """
    plain = cells.str.replace("\u2212", "-")
    commas = plain[plain.str.contains(",", regex=False)]
    commas = commas[commas.str.replace(",", ".").str.fullmatch(_NUMBER)]
    is_clear = decimal_commas or not commas.str.fullmatch(_THOUSANDS).all()
    if len(commas) and is_clear and not plain.str.contains(r"\.[0-9]").any():
        plain = plain.str.replace(",", ".")
    plain = plain.where(plain.str.fullmatch(_NUMBER))
    return plain.str.removeprefix("+").astype("float64[pyarrow]").astype(float)


def top_coded_ages(cells: pd.Series[str]) -> pd.Series[float]:
    """The ages that are hidden for privacy as 90+, >=90 or >89, and NaN elsewhere."""
    age = r"(8[5-9]|9[0-9]|100)"
    at_least = cells.str.fullmatch(
        f"(?i){age} ?([+]|(or|and) (older|over|above))|(>=|\u2265) ?{age}"
    )
    over = cells.str.fullmatch("> ?89")
    return as_numbers(cells.where(at_least | over).str.replace(r"\D", "", regex=True)) + over


def is_among(cells: pd.Series[str], words: list[str]) -> pd.Series[bool]:
    """Whether each cell is one of these words, in any letter case, or the same number."""
    if not words:
        return pd.Series(False, cells.index)
    wanted = pd.Series(words, dtype="str").str.strip()
    return _folded(cells).isin(_folded(wanted)) | as_numbers(cells).isin(
        as_numbers(wanted).dropna()
    )


def _folded(words: pd.Series[str]) -> pd.Series[str]:
    return words.str.normalize("NFKC").str.casefold()


def unlisted_codes(values: pd.Series[float]) -> list[float]:
    """The usual codes for unknown among a column's numbers, if they cannot be on its scale."""
    distinct = np.unique(values.dropna())
    is_code = np.isin(np.abs(distinct), _HIGH_CODES) | np.isin(distinct, _LOW_CODES)
    codes, real = distinct[is_code], distinct[~is_code]
    if len(real) < 2:
        return []
    reach = 2 * np.abs(real).max()
    # Changes and the like run through 0 to their negative values.
    negative, gap = codes[codes < 0], real[0] - codes[codes < 0].max(initial=-np.inf)
    is_apart = real[0] >= 0 and (gap >= 3 or (real[0] > 0 and len(real) > 2))
    far = codes[np.isin(np.abs(codes), _HIGH_CODES) & (np.abs(codes) > reach)]
    return sorted({*far.tolist(), *(negative.tolist() if is_apart else [])})
