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


class League:
    """A league, as its owner uses it."""

    @classmethod
    async def create(cls, owner, name="Friday league"):
        league = cls()
        league.owner = owner
        league.url = (await owner.post("/leagues/", name=name)).headers["Location"]
        page = await league.page()
        league.code = re.search(r'id="league-code">(\d+)<', page)[1]
        league.share_path = re.search(r"/leagues/shared/[\w-]+", page)[0]
        return league

    async def page(self):
        return (await self.owner.get(self.url)).text

    async def start(self):
        return await host_quiz(self.owner, league=self.url.split("/")[2])

    async def play(self, *players, teams=None):
        """A finished night. Each player is a person, a name, points and perhaps a team."""
        quiz, host = await self.start()
        quiz.seats = {}
        if teams:
            await host.do("setTeams", teams=teams)
        for person, name, points, *team in players:
            seat = await (take_seat(person, quiz, name) if person else quiz.player(name))
            quiz.seats[name] = seat.id
            await host.do("addPoints", userId=seat.id, points=points)
            if team:
                await host.do("assignTeam", userId=seat.id, team=team[0])
        await host.do("finish")
        return quiz, host

    async def table(self, which="players"):
        """Each name with its nights and points, in order."""
        rows = table_rows((await self.owner.get(self.share_path)).text, which)
        return [(name, int(nights), int(points)) for _rank, name, nights, _last, points in rows]

    async def entry(self, name):
        """The path of its page, and its id."""
        found = re.search(rf'href="([^"]+/entries/(\d+))"><bdi>{name}<', await self.page())
        return found[1], found[2]

    async def nights(self):
        """The paths of their pages, the first night first."""
        return re.findall(r'href="([^"]+/nights/\d+)"', await self.page())[::-1]

    async def change(self, path, **fields):
        response = await self.owner.post(path, **fields)
        assert response.status_code == 302, response.text
