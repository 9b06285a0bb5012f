"""Numbers as people write them, with either a point or a comma before the decimals."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal

DecimalSign = Literal[".", ","]

MAX_LENGTH = 40
# By decimal mark. The thousands are grouped by the other mark, a space or an apostrophe.
FORMS = {
    mark: re.compile(
        rf"[-+]?(?=.*\d)(?:\d*|[1-9]\d{{0,2}}(?P<group>[{other} '’])\d{{3}}(?:(?P=group)\d{{3}})*)"
        rf"(?:[{mark}]\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def normalize(text: str) -> str:
    """Other scripts' digits and narrow spaces become plain ones. Powers and fractions stay."""
    narrow = (
        unicodedata.normalize("NFKC", each)
        if unicodedata.decomposition(each).startswith(("<wide>", "<noBreak>", "<compat> 0020"))
        else each
        for each in text
    )
    digits = (str(unicodedata.decimal(each, each)) if len(each) == 1 else each for each in narrow)
    return "".join(digits).replace("−", "-").replace("–", "-").strip()


def readings(text: str) -> dict[str, Decimal]:
    """By decimal mark. `1.234` has two different ones, and what is no number has none."""
    if len(text) > MAX_LENGTH:
        return {}
    text = normalize(text)
    return {
        mark: Decimal(re.sub(rf"[^-\d{mark}]", "", text).replace(",", "."))
        for mark, form in FORMS.items()
        if form.fullmatch(text)
    }


def read_number(text: str, decimal_sign: DecimalSign = ".") -> Decimal | None:
    """The writer's decimal sign settles only what is in doubt, such as 1.000."""
    found = readings(text.removesuffix("."))
    return found.get(decimal_sign, next(iter(found.values()), None))


def stored_form(number: Decimal) -> str:
    text = f"{number or abs(number):f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text
