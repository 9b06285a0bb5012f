"""Which questions a group is asked: a few minutes' worth, and new ones while there are any."""

import random
from collections.abc import Sequence

from django.conf import settings
from django.utils.crypto import salted_hmac
from msgspec.structs import replace

from buzzar.packs.catalogue import starters
from buzzar.packs.content import without_unfinished
from buzzar.rules.pack import PackContent, Question
from rooms.models import Server

QUESTION_SECONDS = 20
# A bluff is answered twice, and is no fun unless there are several to choose from.
SECONDS_BY_TYPE = {"bluff": 2 * QUESTION_SECONDS}
MIN_PLAYERS_BY_TYPE = {"bluff": 3}


def key_of(question: Question) -> str:
    """For a room's options, which outlast its copy of the pack. It gives no question away."""
    shown = "/".join([question.text, question.picture, question.audio])
    return salted_hmac("asked", shown).hexdigest()[:8]


def asked_in(server_ids: Sequence[int]) -> set[str]:
    quizzes = Server.objects.filter(pk__in=server_ids, game__kind="buzzar")
    stored = quizzes.values_list("options", flat=True)
    return {key for options in stored for key in options.get("asked", ())}


def freshest_starter(asked: set[str], size: int) -> str:
    """The slug of one that suits so many players."""
    repeats = {
        slug: sum(key_of(question) in asked for question in pack.questions())
        for slug, pack in starters().items()
        if all(size >= MIN_PLAYERS_BY_TYPE.get(each.type, 1) for each in pack.questions())
    }
    return random.choice([slug for slug in repeats if repeats[slug] == min(repeats.values())])


def shortened(pack: PackContent, asked: set[str], *, at_random: bool) -> PackContent:
    """The questions that are kept stay in their order and their rounds."""
    questions = [each for each in pack.questions() if each.type != "buzzer" or each.right_answers]
    if at_random:
        random.shuffle(questions)
    kept, seconds = set(), 0
    for question in [each for each in questions if key_of(each) not in asked] or questions:
        kept.add(id(question))
        seconds += SECONDS_BY_TYPE.get(question.type, QUESTION_SECONDS)
        if seconds >= settings.GROUP_GAME_SECONDS:
            break
    rounds = [
        replace(each, questions=[question for question in each.questions if id(question) in kept])
        for each in pack.rounds
    ]
    return without_unfinished(replace(pack, rounds=rounds))
