"""Quizzes that are made by the site's form and played through its pages' routes."""

import re

from tests.support.buzzar import Quiz


async def host_quiz(person, **fields):
    """The quiz, with its `url`, and a socket of its host's."""
    room = await person.create("buzzar", **{"visibility": "unlisted"} | fields)
    key = (await person.ask(f"{room.url}quiz/host-key")).json()["adminKey"]
    quiz = Quiz(person.site, room.code, key)
    quiz.url = room.url
    return quiz, await quiz.host()


async def take_seat(person, quiz, alias):
    assert (await person.post("/join", code=quiz.code)).headers["Location"] == quiz.url
    return await quiz.caller((await person.ask(f"{quiz.url}quiz/seat", alias=alias)).json())


def text_of(html):
    """A page's main part, as one line without tags."""
    return " ".join(
        re.sub(r"<[^>]*>", " ", re.sub("</?bdi.*?>", "", html).split("<main")[-1]).split()
    )


def table_rows(html, heading_id):
    """The cells' texts, of the table under that heading."""
    found = re.search(rf'<h2 id="{heading_id}".*?<tbody>(.*?)</tbody>', html, re.S)
    rows = re.findall("<tr.*?</tr>", found[1], re.S) if found else []
    return [[text_of(cell) for cell in re.findall("<t[dh].*?</t[dh]>", row, re.S)] for row in rows]
