"""Makes a pack, and a quiz that plays it, through the site's own routes."""

import httpx
import msgspec

from bench.harness.browser import redirected_room_id, room_code
from buzzar.rules.pack import Question


async def new_pack(http: httpx.AsyncClient) -> str:
    """Returns its uid."""
    return (await http.post("/packs/new")).headers["Location"].split("/")[2]


async def add_questions(http: httpx.AsyncClient, uid: str, questions: list[Question]) -> None:
    changes: list[dict[str, object]] = [{"op": "place_round", "round": "r", "after": ""}]
    for number, question in reversed(list(enumerate(questions))):
        named = msgspec.structs.replace(question, id=f"q{number}")
        changes.append({"op": "place_question", "question": named, "round": "r", "after": ""})
    numbered = [change | {"id": f"a-{number}"} for number, change in enumerate(changes, 1)]
    fields = {"changes": msgspec.json.encode(numbered).decode()}
    (await http.post(f"/packs/{uid}/save", data=fields)).raise_for_status()


async def host_pack(http: httpx.AsyncClient, key: str, **chosen: str) -> tuple[str, dict[str, str]]:
    """Returns the new room's id, and its host's credentials."""
    fields = {"name": "Prepared", "pack": key, "limit": 500, "visibility": "public", **chosen}
    room_id = redirected_room_id(await http.post("/new/buzzar", data=fields))
    code = await room_code(http, f"/rooms/{room_id}/host")
    host_key = (await http.post(f"/rooms/{room_id}/quiz/host-key")).raise_for_status().json()
    return room_id, {"gameCode": code, **host_key}
