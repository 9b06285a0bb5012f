"""Cells that were written for a person to read out: with options or further answers in them."""

import re
from string import ascii_lowercase

from buzzar.sheets.options import Options, possible_places
from buzzar.sheets.words import ACCEPT, OR

# A point after a letter may be an initial, as in "A. Lincoln", unless it starts a line.
LABEL = re.compile(r"(?:^|(?<=\s))\(?([a-i])\)\s*|(?<=\n)([a-i])[.:] +", re.IGNORECASE)
ACCEPTED = re.compile(rf"(.+?) ?[(\[](?:{ACCEPT}):? ([^()\[\]]+)[)\]]", re.IGNORECASE)
ALTERNATIVE = re.compile(rf" (?:/|{OR}) ")


def inline_options(text: str, answer: str) -> tuple[str, Options]:
    """Splits "Largest? A) Mars B) Jupiter" if the answer names one of them."""
    labels = list(LABEL.finditer(text))
    letters = "".join(label[1] or label[2] for label in labels).lower()
    if len(letters) < 2 or not ascii_lowercase.startswith(letters):
        return text, {}
    question, *texts = (part.strip() for part in LABEL.split(text)[::3])
    options = {place: each.rstrip(",;") for place, each in enumerate(texts)}
    is_choice = question and all(options.values()) and possible_places(answer, options)
    return (question, options) if is_choice else (text, {})


def without_labels(options: Options) -> Options:
    """The site labels options itself, and may shuffle them."""
    texts = {}
    for place, option in options.items():
        label = LABEL.match(option)
        if not label or ord(label[1].lower()) - ord("a") != place or label[0] == option:
            return options
        texts[place] = option[label.end() :]
    return texts


def with_accepted(answer: str) -> list[str]:
    """As in "Myanmar (accept Burma)"."""
    found = ACCEPTED.fullmatch(answer)
    return [found[1], *ALTERNATIVE.split(found[2])] if found else [answer]


def may_be_several(answers: list[str]) -> bool:
    """Only the host knows whether "Trick or treat" is one answer or two."""
    return len(answers) == 1 and bool(ALTERNATIVE.search(answers[0]) or " (" in answers[0])
