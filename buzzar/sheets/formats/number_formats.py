"""Applies Excel's number formats, which openpyxl and xlrd only report."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from locale import windows_locale

# Quoted text, an escaped or padding character, a [modifier], or one character.
TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)|[eE][+-]|.', re.DOTALL)
DATE_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+|\.0+|.', re.DOTALL | re.IGNORECASE
)
PLACEHOLDERS = ("0", "#", "?")
MAX_CODE_LENGTH = 255
# These stand for the viewer's own date format, so the file does not say whether the day is first.
SYSTEM_FORMATS = {
    "mm-dd-yy": "yyyy-mm-dd",
    "m/d/yy": "yyyy-mm-dd",
    "m/d/yy h:mm": "yyyy-mm-dd h:mm",
    "General": "yyyy-mm-dd",
}
DAY_ZERO = datetime(1899, 12, 31)
ROUNDING = Context(prec=800, rounding=ROUND_HALF_UP)


def literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in '"\\':
        return token[1:].removesuffix('"') if token[0] == '"' else token[1:]
    return "" if token[0] in "[_*@" else token


def format_number(value: float, code: str) -> str:
    # Excel keeps 15 digits, which hides the errors of binary fractions.
    number = Decimal(f"{value:.15g}")
    if code in ("General", "@") or len(code) > MAX_CODE_LENGTH:
        return f"{number:f}" if abs(number.adjusted()) < 16 else f"{number:E}"
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if number < 0 and len(sections) > 1:
        return apply_section(-number, sections[1])
    if number == 0 and len(sections) > 2:
        return apply_section(number, sections[2])
    shown = apply_section(abs(number), sections[0])
    return f"-{shown}" if number < 0 and re.search("[1-9]", shown) else shown


def apply_section(number: Decimal, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in PLACEHOLDERS]
    if not places:
        return "".join(
            f"{number:f}" if token.lower() == "general" else literal(token) for token in tokens
        )
    start, end = places[0] - (tokens[places[0] - 1] == "." and places[0] > 0), places[-1] + 1
    number *= 100 ** tokens.count("%")
    while tokens[end : end + 1] == [","]:
        number, end = number / 1000, end + 1
    pattern = "".join(tokens[start:end])
    if "/" in tokens[start : end + 1]:
        while end < len(tokens) and (tokens[end] == "/" or tokens[end].isdigit()):
            end += 1
        digits = as_fraction(number, "".join(map(literal, tokens[start:end])))
    elif scientific := re.fullmatch(r"[0#]*\.?([0#]*)[eE][+-](0*)#*", pattern):
        mantissa, exponent = f"{number:.{len(scientific[1])}E}".split("E")
        digits = f"{mantissa}E{int(exponent):+0{len(scientific[2]) + 1}}"
    else:
        digits = as_decimal(number, tokens[start:end])
    return "".join([*map(literal, tokens[:start]), digits, *map(literal, tokens[end:])])


def as_decimal(number: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], tokens[point + 1 :]
    decimals = sum(token in PLACEHOLDERS for token in after)
    rounded = ROUNDING.quantize(number, Decimal(1).scaleb(-decimals))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count("0"))
    fraction = fraction.rstrip("0").ljust(after.count("0"), "0")
    if "," in before:
        whole = whole and f"{int(whole):,}"
    else:
        # Text between the digits, as in 000-0000. The first place takes all that are left.
        digits, parts = list(whole), []
        for token in reversed(before):
            parts.append(
                (digits.pop() if digits else "") if token in PLACEHOLDERS else literal(token)
            )
        whole = "".join(digits + parts[::-1])
    return f"{whole}.{fraction}" if fraction else whole


def as_fraction(number: Decimal, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    whole = int(number) if " " in above else 0
    if below.isdigit() and int(below):
        numerator, denominator = round((number - whole) * int(below)), int(below)
    else:
        fraction = Fraction(number - whole).limit_denominator(10 ** len(below) - 1)
        numerator, denominator = fraction.as_integer_ratio()
    if numerator % denominator == 0:
        return str(whole + numerator // denominator)
    return f"{whole or ''} {numerator}/{denominator}".strip()


def format_moment(value: date | time | timedelta, code: str) -> str:
    if isinstance(value, timedelta):
        moment = DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    tokens = DATE_TOKEN.findall(SYSTEM_FORMATS.get(code, code)[:MAX_CODE_LENGTH])
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    lowered = [token.lower() for token in tokens]
    units = {at: token.lstrip("[")[0] for at, token in enumerate(lowered) if is_unit(token)}
    # An m means minutes after hours or before seconds.
    found = re.finditer("(?<=h)m|m(?=s)", "".join(units.values()))
    minutes = {list(units)[each.start()] for each in found}
    numbers = {
        "m": moment.month,
        "d": moment.day,
        "h": (moment.hour - 1) % 12 + 1 if "am/pm" in lowered else moment.hour,
        "s": moment.second,
    }

    def part(at: int, token: str) -> str:
        if token == "am/pm":
            return "AM" if moment.hour < 12 else "PM"
        if token.startswith(".0"):
            return f".{moment.microsecond:06}"[: len(token)]
        if not is_unit(token):
            return literal(tokens[at])
        if token[0] == "[":
            elapsed = (moment - DAY_ZERO).total_seconds() // {"h": 3600, "m": 60, "s": 1}[token[1]]
            return f"{int(elapsed):0{len(token) - 2}}"
        if token[0] == "y":
            return str(moment.year)[-4 if len(token) > 2 else -2 :]
        if token[0] in "md" and len(token) > 2:
            return month_or_weekday(moment, token, code)
        return f"{moment.minute if at in minutes else numbers[token[0]]:0{len(token)}}"

    return "".join(part(at, token) for at, token in enumerate(lowered))


def is_unit(token: str) -> bool:
    return bool(re.fullmatch(r"[ymdhs]+|\[[hms]+\]", token))


def month_or_weekday(moment: datetime, token: str, code: str) -> str:
    """In the language that the format names, as in [$-407], or else in English."""
    from babel.dates import format_date

    named = re.search(r"\[\$-([0-9A-Fa-f]+)\]", code)
    language = windows_locale.get(int(named[1], 16) & 0xFFFF if named else 0, "en")
    pattern = token.replace("m", "M").replace("d", "E")[:5]
    return format_date(moment, pattern, language.partition("_")[0])
