"""Random valid messages of each protocol. The soak test sends them; the fuzzer mutates them."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from msgspec.json import encode

UUID = "11111111-2222-3333-4444-555555555555"
LEVEL = "N_Park"
DIRECTIONS = ("north", "east", "south", "west")

MessageFactory = Callable[[Random], bytes]


def page_request(number: int, request_id: str, text: bytes, *, chat: bool = False) -> bytes:
    """A game's message or a chat line in the page envelope, as a page's outbox sends it."""
    return b"!" + encode({"n": number, "id": request_id, "text": text.decode(), "chat": chat})


def from_page(make_message: MessageFactory) -> MessageFactory:
    """Mixes a game's plain messages with the same ones in the page envelope, and with chat."""

    def make_page_message(rng: Random) -> bytes:
        # Some ids repeat, as they do when a page resends a request after reconnecting.
        request_id = "repeated" if rng.random() < 0.1 else f"{rng.getrandbits(64):x}"
        number, roll = rng.randrange(1, 1000), rng.random()
        if roll < 0.1:
            return page_request(number, request_id, b"Hello %d" % number, chat=True)
        message = make_message(rng)
        return page_request(number, request_id, message) if roll < 0.5 else message

    return make_page_message


def snake(rng: Random) -> bytes:
    if rng.random() < 0.1:
        return encode({"type": "broadcast", "payload": f"Hello {rng.random()}"})
    direction = rng.choice(DIRECTIONS)
    page_only = [{"type": "turn", "direction": direction, "step": 9}, {"type": "beat", "sent": 1.5}]
    return encode(rng.choice([{"type": "snake", "payload": direction}, *page_only]))


def relay(rng: Random) -> bytes:
    return encode(rng.choice([{"x": rng.random()}, {"id": 1, "msg": {"é": [1, None]}}, [1.5, "a"]]))


def library(rng: Random, sequence: Iterator[int]) -> bytes:
    patch = {f"key {rng.randrange(20)}": rng.choice([None, rng.random(), {"a": [1]}])}
    frames: list[dict[str, object]] = [
        {"t": "send", "data": {"x": rng.random()}, "to": rng.choice([None, "host"])},
        {"t": "set", "patch": patch, "player": None, "term": None},
        {"t": "say", "text": "Hello"},
        {"t": "lock", "locked": rng.random() < 0.2},
        {"t": "ping", "at": 1.5, "seq": 0, "hidden": rng.random() < 0.2},
        {"t": "yielded"},
    ]
    return encode(rng.choice(frames) | {"n": next(sequence)})


def library_game(rng: Random, sequence: Iterator[int]) -> bytes:
    """Cards, dice and the rest of what the server decides, among the seats a, b and c."""
    cards = rng.choices([1, 2, "ace", {"suit": [None]}], k=rng.randrange(4))
    moves = ["create", "deal", "reveal", "clear_table", "shuffle", "draw", "play", "discard"]
    frames: list[dict[str, object]] = [
        *({"t": move, "deck": "d", "cards": cards, "count": rng.randrange(3)} for move in moves),
        {"t": "set", "patch": {"a": cards}, "if": {"a": None}, "private": rng.random() < 0.5},
        {"t": "add", "key": rng.choice("ab"), "amount": 1.5, "player": rng.choice([None, "a"])},
        {"t": "roll", "sides": 6, "count": 2, "secret": rng.random() < 0.5},
        {"t": "reveal_dice"},
        {"t": "finish", "scores": {"a": 1, "b": -2}},
        {"t": "live", "data": cards, "at": 1, "room": rng.random() < 0.5},
        {"t": "ping", "live": rng.randrange(20_000)},
    ]
    return encode(rng.choice(frames) | {"n": next(sequence)})


def sketch(rng: Random) -> bytes:
    x, y = rng.randrange(1200), rng.randrange(900)
    marks = [
        ["pen", 3, 8, x, y],
        ["line", [[x, y], [y, y]]],
        ["fill", 1, x, y],
        ["undo"],
        ["clear"],
    ]
    draw = {"type": "draw", "at": rng.choice([0, 0, 2, 5]), "marks": rng.choices(marks, k=3)}
    commands: list[dict[str, Any]] = [
        *(draw, draw, draw),
        *({"type": name, "index": 0} for name in ("start", "choose", "choose", "giveup")),
    ]
    return encode(rng.choice(commands) | {"turn": rng.choice([0, 1, 1, 1, 2, 3])})


def party(rng: Random, games: Sequence[str]) -> bytes:
    """Votes, picks and games are numbered from 1, so small numbers often name a real one."""
    game, number = rng.choice(games), rng.randrange(1, 8)
    commands: list[dict[str, Any]] = [
        *({"type": name, "game": game} for name in ("play", "play", "enqueue")),
        *({"type": name} for name in ("startqueue", "callvote", "cancel")),
        {"type": "ballot", "vote": number, "game": game},
        {"type": "dequeue", "pick": number},
        {"type": "stepout", "game": number, "out": rng.random() < 0.5},
        {"type": "endgame", "game": number},
        {"type": "podium", "shown": rng.random() < 0.5},
    ]
    return encode(rng.choice(commands))


def city(rng: Random) -> bytes:
    x, y, zone = rng.randrange(14), rng.randrange(14), rng.randrange(5)
    lines = [
        *("startGame", "unpause", "unpause", "pause", "getReport", "getZoneGrid", "getRCINeed"),
        *("getMoney", "getPeopleLocation", f"getTile {x} {y}", f"setTaxRate {x}"),
        f"setSpeed {rng.randrange(50, 300)}",
        f"setZoneGrid {x} {y} {zone}",
        f"setZoneArea {x} {y} {x + 2} {y + 1} {zone}",
    ]
    return f"{UUID} {rng.choice(lines)}".encode()


def quiz_command(name: str, credentials: dict[str, str], **payload: object) -> bytes:
    return encode({"destination": f"buzzar.{name}", "payload": credentials | payload})


def merged_view(view: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A quiz page's view after a `buzzar.game.view` message."""
    view = view | changes
    if more := view.pop("moreBuzzes", None):
        view["buzzes"] = view["buzzes"] + more
    return view


def quiz_player(rng: Random, credentials: dict[str, str]) -> bytes:
    name = rng.choice(["buzz", "answer", "heartbeat", "chooseTeam"])
    text = f"Answer {rng.randrange(1000)}"
    fields = {"text": text, "team": "Owls", "pressedAt": rng.choice([None, 0, 1e15])}
    return quiz_command(f"participant.{name}", credentials, **fields)


def quiz_host(rng: Random, credentials: dict[str, str], user_ids: list[str]) -> bytes:
    player, kind = {"userId": rng.choice(user_ids)}, rng.choice(["Buzz", "Question"])
    commands: dict[str, dict[str, object]] = {
        "nextRound": {"questionType": kind, "question": "Why?", "seconds": rng.randrange(5)},
        "changeQuestionType": {"questionType": kind},
        "mark": {**player, "right": rng.random() < 0.5},
        "addPoints": {**player, "points": 3},
        "changeParticipantTags": {**player, "tags": ["quick"]},
        "renameParticipant": {**player, "alias": f"Otter {rng.randrange(1000)}"},
        "setTeams": {"teams": ["Owls", "Larks"]},
        "assignTeam": {**player, "team": "Larks"},
        "configure": {"creditLag": rng.random() < 0.5},
    }
    without_payload = ["enableUserInput", "revealAnswers", "undo", "dealTeams", "finish", "rematch"]
    name = rng.choice([*commands, *without_payload, "nextRound", "nextRound"])
    return quiz_command(f"game.{name}", credentials, **commands.get(name, {}))


def nightwatch_handshake(codename: str, role: str, *, referee: bool) -> list[bytes]:
    request = {"Levels": [LEVEL], "Roles": [role], "Codename": codename, "Password": "x"}
    return [
        encode({"N_Request": request | {"Private": True, "Referee": referee}}),
        encode({"N_Acknowledgement": {"Connection": "Success"}}),
    ]


def nightwatch(rng: Random) -> bytes:
    order = {"Direction": rng.choice("NESW"), "Speed": rng.choice(["Idle", "Walk", "Run"])}
    messages = [
        {"N_Table": {"Computer": True, "Ready": True}},
        {"N_LevelLoad": "Success"},
        {"N_Init": {"Positions": [[6, 3], [25, 3], [18, 14]]}},
        {"N_Verify": "Accepted"},
        {"N_Ping": rng.random()},
        {"N_Update": order},
        {"N_Update": rng.choice([{"Smoke": True}, {"Pickup": 0}, {"Knockout": 0}, {"Tick": 70}])},
        {"N_Update": {rng.choice(["Escaped", "Caught"]): rng.random() < 0.2}},
        {"N_Update": order | {"Guard": rng.randrange(3)}},
    ]
    return encode(rng.choice(messages))
