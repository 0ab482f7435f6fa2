"""A number as the prose writes it, which is equal to whatever rounds to it."""

import math
import re

import numpy as np
from numpy.typing import ArrayLike

ABOUT = 0.1  # the share by which "about 130", "twice" and "a third" may be out

UP_TO_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
COUNTS = {word: count for count, word in enumerate(UP_TO_TWENTY.split())}
SCALES = {"hundred": 100, "thousand": 1_000, "million": 1_000_000}
RATIOS = {
    "twice": 2,
    "double": 2,
    "half": 1 / 2,
    "a third": 1 / 3,
    "a quarter": 1 / 4,
    "a fifth": 1 / 5,
    "a tenth": 1 / 10,
    "a sixteenth": 1 / 16,
}

DIGITS = r"(?:[−-]|minus )?\d+(?:,\d{3})*(?:\.\d+)?"
SCALED = rf"(?:a|{'|'.join(COUNTS)})(?: (?:{'|'.join(SCALES)}))+"
WORD = "|".join([*COUNTS, *RATIOS])
# The group is atomic, so that a match cannot settle for the 253 of 253.4.
NUMBER = rf"(?<![\w.−-])(?>{DIGITS}%?|(?:{SCALED}|{WORD})\b(?!-))"
HEDGE = re.compile(r"\b(?:about|around|near|nearly|roughly|some)(?: every)? $", re.IGNORECASE)


class Stated(float):
    """Write it on the left of `==`. It equals an array if it equals every entry.

    In arithmetic, and with `<` and `>`, it is a plain number.
    """

    slack: float
    hedged: bool  # whether a word such as "about" stands before it

    def __new__(cls, value: float, slack: float, hedged: bool) -> "Stated":
        self = super().__new__(cls, value)
        self.slack = slack
        self.hedged = hedged
        return self

    def __eq__(self, other: ArrayLike) -> bool:  # type: ignore[override]
        gaps = np.abs(np.asarray(other, dtype=float) - float(self))
        return gaps.size > 0 and bool(np.all(gaps <= self.slack))

    def __ne__(self, other: ArrayLike) -> bool:  # type: ignore[override]
        return not self == other

    def __repr__(self) -> str:
        return f"{float(self):g} ± {self.slack:g}, as written"


def read_number(written: str, before: str = "") -> Stated:
    """Digits are good to half of their last place, and "a thousand" to half a thousand.

    A percentage is read as it stands: 90% is 90. `before` is the text that leads up to it.
    """
    text = written.lower().removesuffix("%")
    hedged = bool(HEDGE.search(before))
    if text in RATIOS:
        return Stated(RATIOS[text], ABOUT * RATIOS[text], hedged)
    if text in COUNTS:
        return Stated(COUNTS[text], 0.5, hedged)
    if re.fullmatch(SCALED, text):
        count, *scales = text.split()
        unit = math.prod(SCALES[scale] for scale in scales)
        return Stated(unit * (1 if count == "a" else COUNTS[count]), unit / 2, hedged)
    digits = re.sub("−|minus ", "-", text).replace(",", "")
    decimals = len(digits.partition(".")[2])
    return Stated(float(digits), 0.5 / 10**decimals, hedged)


def about(number: Stated) -> Stated:
    """The same number, allowed to be out by `ABOUT`. The prose must have hedged it."""
    if not number.hedged:
        raise AssertionError(f"The prose states {float(number):g} with no word such as 'about'.")
    return Stated(number, max(number.slack, ABOUT * abs(number)), hedged=True)
