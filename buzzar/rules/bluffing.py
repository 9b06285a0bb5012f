"""Makes a Bluff question's options from what was written, and counts who fooled whom."""

from collections import Counter
from collections.abc import Collection
from random import Random

from msgspec.structs import replace

from buzzar.rules.bluff_text import bluff_key, shown_form
from buzzar.rules.bluffs import Bluffs
from buzzar.rules.errors import RuleError
from buzzar.rules.quiz import Quiz
from buzzar.rules.round import Round

MAX_SHOWN_BLUFFS = 8
# The pack's decoys fill the options up to this many.
MIN_OPTIONS = 5
MAX_PICKING_SECONDS = 30
# In a larger room a bluff earns by its share of the picks, as if this many had picked.
FULL_ROOM = 10
# The reveal takes this long for each false option that was picked.
REVEAL_STEP_SECONDS = 2.5


def picking_round(quiz: Quiz, withheld: Collection[str], rng: Random) -> Round:
    """The round that follows the writing. Nobody's bluff in `withheld` is shown."""
    written = quiz.round
    assert written.prepared
    assert written.bluffs
    texts = {each: text for each, text in written.answers.items() if each not in withheld}
    truth = written.prepared.answers[0]
    # By key: the text and its authors.
    options = _select(quiz, texts, rng)
    options[bluff_key(truth)] = truth, []
    accepted = set(map(bluff_key, written.prepared.answers))
    for decoy in rng.sample(written.prepared.decoys, len(written.prepared.decoys)):
        if len(options) < MIN_OPTIONS and bluff_key(decoy) not in accepted:
            options.setdefault(bluff_key(decoy), (decoy, []))
    keys = rng.sample(list(options), len(options))
    prepared = replace(
        written.prepared,
        options=[shown_form(options[key][0]) or options[key][0] for key in keys],
        right=[keys.index(bluff_key(truth))],
        decoys=[],
    )
    authors = [options[key][1] for key in keys]
    return Round(
        written.serial + 1,
        written.match,
        written.number,
        "Question",
        written.question,
        min(written.seconds, MAX_PICKING_SECONDS),
        follows=written.serial,
        prepared=prepared,
        bluffs=Bluffs(removed=written.bluffs.removed, texts=texts, authors=authors),
    )


def _select(quiz: Quiz, texts: dict[str, str], rng: Random) -> dict[str, tuple[str, list[str]]]:
    """Those whose bluffs have been shown least often go first, and the lot decides among them."""
    order = rng.sample(list(texts), len(texts))
    order.sort(key=lambda each: quiz.participants[each].bluffs_shown)
    selected: dict[str, tuple[str, list[str]]] = {}
    for user_id in order:
        key = bluff_key(texts[user_id])
        if key in selected or len(selected) < MAX_SHOWN_BLUFFS:
            selected.setdefault(key, (texts[user_id], []))[1].append(user_id)
            quiz.participants[user_id].bluffs_shown += 1
    return selected


def points_for_fooling(quiz: Quiz) -> dict[str, int]:
    """By author: half the question's points for each player fooled, but for a team-mate none."""
    current, points = quiz.round, {}
    if not (current.prepared and current.bluffs):
        return {}
    each_earns = -(-current.prepared.points // 2)
    room_size = max(FULL_ROOM, len(current.answers))
    for authors, pickers in zip(current.bluffs.authors, current.pickers(), strict=True):
        by_team = Counter(quiz.participants[each].team for each in pickers)
        for author in authors:
            team = quiz.participants[author].team
            if fooled := len(pickers) - (by_team[team] if team else 0):
                points[author] = -(-each_earns * fooled * FULL_ROOM // room_size)
    return points


def remove_bluff(current: Round, text: str) -> None:
    """From everybody who wrote it. Points that it has earned stay."""
    written = current.answers if current.is_writing_bluffs else current.bluff_texts
    authors = [each for each, bluff in written.items() if bluff_key(bluff) == bluff_key(text)]
    if not (current.bluffs and authors):
        raise RuleError("unknown_bluff")
    current.bluffs.removed.extend(authors)
    for user_id in authors:
        current.drop_bluff(user_id)


def reveal_seconds(current: Round) -> float:
    """How long pages take to come to the truth."""
    if not (current.prepared and current.bluffs):
        return 0
    picked = {index for index, pickers in enumerate(current.pickers()) if pickers}
    return REVEAL_STEP_SECONDS * len(picked - set(current.prepared.right))
