"""Sketch's pages, as sockets."""

import json
from dataclasses import replace
from itertools import count

from tests.support.people import Person

_requests = count(1)


async def create_sketch(owner, reveal_seconds=0.05, **fields):
    """With short pauses, which the form does not offer."""
    room = await owner.create("sketch", **fields)
    [(options,)] = owner.site.query("select options from rooms_server where id = ?", room.id)
    options = json.loads(options) if isinstance(options, str) else options
    options = json.dumps(options | {"reveal_seconds": reveal_seconds})
    owner.site.query("update rooms_server set options = ? where id = ?", options, room.id)
    return room


async def enter(person, room, language="en", token=None):
    link = replace(room, socket_path=f"{room.socket_path}?language={language}")
    page = await person.enter(link, token)
    page.person = person
    page.picture = await page.find(type="picture")
    page.view = await page.find(type="view")
    return page


async def watch(site, room):
    person = Person(site)
    token = (await person.ask(f"{room.url}seat", watch="true")).json()["token"]
    return await enter(person, room, token=token)


async def say(page, text):
    number = next(_requests)
    request = {"n": number, "id": f"test-{number}", "text": text, "chat": True}
    await page.send_raw(f"!{json.dumps(request)}")
    return request["id"]


async def choose(drawer, turn):
    """Waits for that turn's choices, takes the first, and returns them."""
    choices = (await drawer.find(phase="choosing", turn=turn))["choices"]
    await drawer.send({"type": "choose", "turn": turn, "index": 0})
    await drawer.find(phase="drawing", word=choices[0])
    return choices
