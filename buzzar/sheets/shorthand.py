"""Cells that were written for a person to read out: with options or further answers in them."""

import re
from string import ascii_lowercase

from buzzar.sheets.layouts import OPTIONS, WRONG_OPTIONS
from buzzar.sheets.options import Options, possible_places
from buzzar.sheets.words import ACCEPT, OR, TRUTH_WORDS, fold

# A point after a letter may be an initial, as in "A. Lincoln", unless it starts a line.
LABEL = re.compile(r"(?:^|(?<=\s))\(?([a-i])\)\s*|(?<=\n)([a-i])[.:] +", re.IGNORECASE)
ACCEPTED = re.compile(rf"(.+?) ?[(\[](?:{ACCEPT}):? ([^()\[\]]+)[)\]]", re.IGNORECASE)
ALTERNATIVE = re.compile(rf" (?:/|{OR}) ")

STARRED = re.compile(r"\* ?([^*]+)|([^*]+?) ?\*")
NUMBERED = re.compile(r"(\d+[.)]) +(.+)", re.DOTALL)
# Not a hyphen or a colon, as in "False-positive" and "True: The Album".
WITH_REASON = re.compile(r"(\w+)(?:[,.] | [-–—] )(.+)|(\w+) \((.+)\)", re.DOTALL)


def expanded(fields: dict[str, str]) -> dict[str, str]:
    """Takes out of an answer the number that it shares with its question, and a reason."""
    question, answer = (NUMBERED.fullmatch(fields.get(name, "")) for name in ("question", "answer"))
    if question and answer and question[1] == answer[1]:
        fields = fields | {"question": question[2], "answer": answer[2]}
    found = WITH_REASON.fullmatch(fields.get("answer", ""))
    has_options = any(fields.get(name) for name in (*OPTIONS, *WRONG_OPTIONS))
    if found and not has_options and not fields.get("explanation"):
        word, reason = filter(None, found.groups())
        if fold(word) in TRUTH_WORDS:
            return fields | {"answer": word, "explanation": reason}
    return fields


def starred_options(options: Options) -> tuple[str, Options]:
    """The answer that stars mark, and the options without the stars, which would give it away."""
    found = {place: STARRED.fullmatch(option) for place, option in options.items()}
    right = {place: each[1] or each[2] for place, each in found.items() if each}
    if len(right) == len(options):
        return "", options
    return ", ".join(f"Option {place + 1}" for place in right), options | right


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
