"""Operations on a pack's content that need no database."""

import secrets

from msgspec.structs import replace

from buzzar.rules.pack import PackContent, PackRound, Question


def new_id() -> str:
    return secrets.token_hex(6)


def assign_ids(content: PackContent) -> None:
    """Gives an id to each round and question that has none, or another's."""
    taken = {""}
    parts: list[PackRound | Question] = [*content.rounds, *content.questions()]
    for part in parts:
        if part.id in taken:
            part.id = new_id()
        taken.add(part.id)


def media_ids(content: PackContent) -> set[str]:
    return {each for q in content.questions() for each in (q.picture, q.audio) if each}


def without_unfinished(content: PackContent) -> PackContent:
    """What a room plays: only the questions that can be asked, and the rounds that have any."""
    rounds = [
        replace(each, questions=[question for question in each.questions if not question.problem])
        for each in content.rounds
    ]
    return replace(content, rounds=[each for each in rounds if each.questions])


def append_rounds(content: PackContent, rounds: list[PackRound]) -> None:
    """A round joins the last one of its name. One without a name joins only the very last."""
    if not any(each.name or each.questions for each in content.rounds):
        content.rounds = []
    named = {each.name: each for each in content.rounds if each.name}
    for index, new in enumerate(rounds):
        target = named.get(new.name)
        if index == 0 and content.rounds and not new.name and not content.rounds[-1].name:
            target = content.rounds[-1]
        if target:
            target.questions.extend(new.questions)
        else:
            content.rounds.append(replace(new, questions=list(new.questions)))


def first_content() -> PackContent:
    """A new pack has a question to fill in."""
    return PackContent(rounds=[PackRound(questions=[Question(options=[""] * 4, seconds=20)])])
