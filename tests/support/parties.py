"""A party and its members, as sockets."""

import re

from tests.support.people import Person, RoomLink


class Guest(Person):
    """Somebody with a page open at a party. `view` is the latest that they have waited for."""

    async def connect(self, party, **profile):
        self.party = party
        reply = await self.ask(f"{party.url}party/seat", **profile)
        assert reply.status_code == 200, reply.text
        self.socket = await self.enter(party, reply.json()["token"])
        self.id = self.socket.member
        await self.sees(lambda view: True)
        return self

    async def sees(self, matches):
        self.view = await self.socket.find(matches, type="party")
        return self.view

    async def do(self, command, **fields):
        await self.socket.send({"type": command, **fields})

    async def refusal(self, command, **fields):
        await self.do(command, **fields)
        return (await self.socket.find(site="refused"))["code"]

    async def play(self, game, **choices):
        await self.do("play", game=game, choices=choices)
        return (await self.sees(lambda view: view["current"]))["current"]

    async def end(self, game):
        await self.do("endgame", game=game["id"])
        return await self.sees(lambda view: not view["current"])

    def room_in(self, game):
        return next(room["id"] for room in game["rooms"] if self.id in room["players"])

    async def follow(self, game):
        """Opens their room's page as a browser would, and returns its socket."""
        room_id = self.room_in(game)
        page = (await self.get(f"/rooms/{room_id}/")).text
        return await self.enter(RoomLink(room_id, "", re.search('data-socket="(.*?)"', page)[1]))


async def join(site, party, name):
    guest = Guest(site)
    assert (await guest.post("/join", code=party.code)).headers["Location"] == party.url
    return await guest.connect(party, name=name)


async def start_party(site, leader, *others):
    """Its members. The first leads."""
    first = Guest(site)
    party = await first.create("party", name=leader)
    return [await first.connect(party), *[await join(site, party, name) for name in others]]


def points(view):
    return {row["id"]: row["points"] for row in view["standings"]}
