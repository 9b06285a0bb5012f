"""What the results hold back: from a host who plays too, and of deleted players."""

from collections.abc import Container
from copy import deepcopy

from msgspec.structs import replace

from buzzar.rules.bluffs import Bluffs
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
        played.prepared, right=[], answers=[], tolerance="", explanation="", decoys=[]
    )
    answers = dict.fromkeys(played.answers, "")
    bluffs = played.bluffs and Bluffs(texts=dict.fromkeys(played.bluffs.texts, ""))
    return replace(
        played, prepared=prepared, answers=answers, answer_times={}, marks={}, bluffs=bluffs
    )


def without_deleted_bluffs(played: Round, known: Container[str]) -> Round:
    """What a deleted player wrote could still tell who they are."""
    if deleted := [each for each in played.bluff_texts if each not in known]:
        played = deepcopy(played)
        for user_id in deleted:
            played.drop_bluff(user_id)
    return played
