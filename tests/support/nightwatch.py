"""Nightwatch's clients, on real sockets or on a stage, and small levels drawn as text."""

import json
from uuid import uuid4

from bench.harness.stage import FakeSocket, Stage, client
from nightwatch import assets
from nightwatch.files.levels import read_level
from nightwatch.options import Booking, Options
from rooms.transport.close_codes import DisconnectReason

STATIC = {
    "#": {"Id": 19, "Solid": True},
    "+": {"Id": 23, "Solid": True, "Opaque": False},
    ",": {"Id": 26, "Cover": True},
    ":": {"Id": 18, "Loud": True},
    "=": {"Id": 87, "Narrow": True},
}
DYNAMIC = {"T": {"Id": 12}, "X": {"Id": 14}, "$": {"Id": 201}, "C": {"Id": 15, "Direction": "W"}}
DYNAMIC |= {sign: {"Id": 13, "Direction": way} for sign, way in zip("^>v<", "NESW", strict=True)}

# East wins for the thief; south and then east walks into the guard's beam.
CELLAR = """
    ############
    #T.$.X######
    #.##########
    #........<.#
    ############
"""


def level_document(plan=CELLAR, **settings):
    signs = [(x, y, s) for y, row in enumerate(plan.split()) for x, s in enumerate(row)]
    floor = {"Id": 16, "X": 0, "Y": 0, "Columns": signs[-1][0] + 1, "Rows": signs[-1][1] + 1}
    data = {
        "Static": [floor] + [STATIC[s] | {"X": x, "Y": y} for x, y, s in signs if s in STATIC],
        "Dynamic": [DYNAMIC[s] | {"X": x, "Y": y} for x, y, s in signs if s in DYNAMIC],
    }
    return {"N_Level": {"Version": 1.0, "Name": "Cellar", "Clearance": 3, "Data": data} | settings}


def read(document):
    return read_level(json.dumps(document).encode(), assets.resources())


def level_of(plan=CELLAR, **settings):
    return read(level_document(plan, **settings))


async def upload(boss, text):
    await boss.get("/join")
    headers = {"X-CSRFToken": boss.http.cookies["csrftoken"]}
    files, data = {"file": ("level.lif", text)}, {"offered": "on"}
    path = "/admin/nightwatch/uploadedlevel/add/"
    return await boss.http.post(path, data=data, files=files, headers=headers)


async def upload_cellar(boss, plan=CELLAR):
    """Returns its key, which no other test has."""
    name = f"Cellar{uuid4().hex[:6]}"
    assert (await upload(boss, json.dumps(level_document(plan, Name=name)))).status_code == 302
    return f"N_{name}"


# Real sockets


async def get(socket, name):
    """Reads on to a message, as a client does that ignores what it does not know."""
    return (await socket.find(lambda message: name in message))[name]


async def seek(site, levels, roles=("Thief", "Guard"), path="/ws/nightwatch", **extras):
    socket = await site.socket(path, subprotocols=["NTP"])
    request = {"Codename": "Test", "Password": "", "Levels": levels, "Roles": roles} | extras
    await socket.send({"N_Request": request})
    assert await socket.next() == {"N_Response": {}}
    await socket.send({"N_Acknowledgement": {"Connection": "Success"}})
    return socket


async def meet(site, level="N_Elsewhere", **extras):
    """A thief and a guard who have both been set up."""
    extras = {"Codename": uuid4().hex, "Private": True} | extras
    pair = [await seek(site, [level], [role], **extras) for role in ("Thief", "Guard")]
    for socket, role in zip(pair, ("Thief", "Guard"), strict=True):
        assert await socket.next() == {"N_Setup": {"Level": level, "Role": role}}
    return pair


async def load(*sockets):
    for socket in sockets:
        await socket.send({"N_LevelLoad": "Success"})
        # The answer shows that the room has had the message before it.
        await socket.send({"N_Ping": 1})
        await get(socket, "N_Pong")


# A stage


class Player:
    def __init__(self, stage, address="127.0.0.1", **fields):
        self.stage, self.client = stage, FakeSocket(client(**fields))
        self.client.connection.client.address = address
        stage.runner.attach(self.client.connection)

    def say(self, **message):
        self.stage.deliver(self.client, json.dumps(message).encode())

    def heard(self, name):
        return [message[name] for message in self.client.heard if name in message]

    def last(self, name):
        return self.heard(name)[-1]

    @property
    def errors(self):
        return [error["Code"] for error in self.heard("N_Error")]

    def leave(self, reason=DisconnectReason.LEFT):
        self.stage.runner.detach(self.client.connection, reason)


def table(**options):
    return Stage("nightwatch", limit=2, options=Options(**options).stored())


def page(stage, seat, player_id, **fields):
    return Player(stage, is_page=True, seat=seat, player_id=player_id, **fields)


def start_playing(stage, thief, guard):
    for message in ({"N_Table": {"Ready": True}}, {"N_LevelLoad": "Success"}):
        thief.say(**message), guard.say(**message)
    guard.say(N_Init={"Positions": [[20, 1]]})
    stage.clock.advance(6.5)


class Duel:
    """Two plain clients whom the queue has sent to a room."""

    def __init__(self, *, relayed=False, level="N_Park"):
        bookings = [Booking("Thief", "t"), Booking("Guard", "g")]
        self.stage = table(level=level, relayed=relayed, bookings=bookings)
        self.wait = self.stage.clock.advance
        self.thief = Player(self.stage, seat_id="t", player_id=1)
        self.guard = Player(self.stage, seat_id="g", player_id=2)

    def reach(self, phase, positions=((6, 3), (25, 3), (18, 14))):
        steps = {
            "Prepare": lambda: [p.say(N_LevelLoad="Success") for p in (self.thief, self.guard)],
            "Verify": lambda: self.guard.say(N_Init={"Positions": positions}),
            "Countdown": lambda: self.thief.say(N_Verify="Accepted"),
            "Play": lambda: self.wait(3),
        }
        for step in list(steps.values())[: ["Load", *steps].index(phase)]:
            step()
        return self


def scores(stage, *, only_ranked=False):
    """Points by player, as they would be written."""
    jobs = [job for job in stage.writer.behind if job.func.__name__ == "write_score"]
    return dict(job.args[1:3] for job in jobs if job.args[4] or not only_ranked)
