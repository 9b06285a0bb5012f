"""Numbers as players type them."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal

DecimalSign = Literal[".", ","]

MAX_DIGITS = 24
IGNORED = re.compile(r"[\s'’٬]")
SIGNS = str.maketrans({"−": "-", "–": "-", "－": "-", "．": ".", "，": ",", "٫": "."})
NUMBER = re.compile(r"([-+]?)([0-9.,]*[0-9])\.?")
# In threes, or as in India.
GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,][0-9]{2,3})*[.,][0-9]{3}")


def read_number(text: str, decimal_sign: DecimalSign = ".") -> Decimal | None:
    """The writer's decimal sign settles only what is in doubt, such as 1.000."""
    plain = IGNORED.sub("", text).translate(SIGNS)
    match = NUMBER.fullmatch("".join(str(unicodedata.decimal(each, each)) for each in plain))
    if not match or len(match[2]) > MAX_DIGITS:
        return None
    whole, fraction = match[2], ""
    if separators := re.findall("[.,]", whole):
        last = separators[-1]
        may_group = separators == [last] and last != decimal_sign and GROUPED.fullmatch(whole)
        if separators.count(last) == 1 and not may_group:
            whole, _, fraction = whole.rpartition(last)
    if {".", ","} & set(whole) and not (GROUPED.fullmatch(whole) and len(set(whole) & {*".,"}) < 2):
        return None
    return Decimal(f"{match[1]}{re.sub('[.,]', '', whole) or 0}.{fraction}")


def format_number(number: Decimal) -> str:
    """The one form in which equal numbers are stored."""
    return f"{number.normalize() + 0:f}"
