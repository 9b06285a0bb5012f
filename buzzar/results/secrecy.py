"""What the results hold back from a host who plays too."""

from msgspec.structs import replace

from buzzar.rules.quiz import Quiz
from buzzar.rules.round import Round


def is_withheld(quiz: Quiz, serial: int, hidden: bool) -> bool:
    """An earlier question that was never revealed can be asked again, until the finish."""
    if not (hidden and quiz.progress and quiz.progress.autopilot):
        return False
    return serial == quiz.round.serial or not quiz.finished


def for_host(quiz: Quiz, played: Round) -> Round:
    """If it is withheld, all that is left is the question and who took part."""
    if not is_withheld(quiz, played.serial, played.hidden):
        return played
    prepared = played.prepared and replace(
        played.prepared, right=[], answers=[], tolerance="", explanation=""
    )
    answers = dict.fromkeys(played.answers, "")
    return replace(played, prepared=prepared, answers=answers, answer_times={}, marks={})
