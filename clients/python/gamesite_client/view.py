"""A room as its frames describe it."""

from dataclasses import dataclass, field
from typing import Any

from gamesite_client.events import Chat, Event, Finish, Gap, Join, Leave, Message, Notice
from gamesite_client.frames import Frame

State = dict[str, Any]


@dataclass
class Player:
    id: str
    name: str = ""
    colour: int = 0
    connected: bool = False
    owner: bool = False
    plain: bool = False
    state: State = field(default_factory=dict)
    live: Any = None
    dice: dict[str, Any] | None = None


def patched(state: State, patch: State) -> State:
    return {key: value for key, value in (state | patch).items() if value is not None}


class RoomView:
    def __init__(self) -> None:
        self.id = self.code = self.name = ""
        self.limit = self.watchers = 0
        self.locked = False
        self.me = Player("")
        # By id, in the order in which they joined.
        self.players: dict[str, Player] = {}
        self.host_id: str | None = None
        self.state: State = {}
        self.private_state: State = {}
        self.live: Any = None
        self.result: dict[str, int] | None = None
        self._term = ""
        self._decks: dict[str, Frame | None] = {}
        self._hands: dict[str, list[Any]] = {}
        # Waits for its move's `deck` event, so that the hand and the table always agree.
        self._next_hand: list[Any] | None = None

    def _apply(self, frame: Frame) -> list[Event]:
        match frame:
            case {"t": "welcome"}:
                self.me.id = frame["you"] or ""
                events = self._load(frame["snapshot"]) if frame["snapshot"] else []
                self._set_live(frame["live"]["values"])
                return events
            case {"t": "player", "player": player}:
                return self._show_player(player)
            case {"t": "left", "id": player_id, "reason": reason}:
                self.players.pop(player_id).connected = False
                return [Leave(player_id, reason)]
            case {"t": "message", "data": data, "sender": sender, "to": to}:
                return [Message(data, sender, {None: "all", "host": "host"}.get(to, "me"))]
            case {"t": "chat", "text": text, "sender": sender}:
                return [Chat(text, sender)]
            case {"t": "finished", "scores": scores}:
                self.result = scores
                return [Finish(scores)]
            case {"t": "notice", "message": message, "kind": kind}:
                return [Notice(message, kind)]
            case {"t": "gap", "reason": reason}:
                return [Gap(reason)]
            case {"t": "state", "player": None, "patch": patch}:
                self.state = patched(self.state, patch)
            case {"t": "state", "player": player_id, "patch": patch}:
                self.players[player_id].state = patched(self.players[player_id].state, patch)
            case {"t": "private_state", "patch": patch}:
                self.private_state = patched(self.private_state, patch)
            case {"t": "hand", "cards": cards}:
                self._next_hand = cards
            case {"t": "deck", "deck": name, "view": view, "action": action}:
                self._decks[name] = view
                if self._next_hand is not None or action == "create":
                    self._hands[name], self._next_hand = self._next_hand or [], None
            case {"t": "dice", "player": player_id, "dice": dice}:
                self.players[player_id].dice = dice
            case {"t": "live", "values": values}:
                self._set_live(values)
            case {"t": "host", "id": player_id, "term": term}:
                self.host_id, self._term = player_id, term
            case {"t": "yield"}:
                self.host_id = None
            case {"t": "room", "room": details}:
                self._show_details(details)
        return []

    def _load(self, snapshot: Frame) -> list[Event]:
        ids = [player["id"] for player in snapshot["players"]]
        events: list[Event] = [Leave(key, "unknown") for key in self.players if key not in ids]
        for player in snapshot["players"]:
            events += self._show_player(player)
        self.players = {key: self.players[key] for key in ids}
        for key, player in self.players.items():
            player.state = snapshot["player_states"].get(key, {})
            player.dice = snapshot["dice"].get(key)
        self._show_details(snapshot["room"])
        self.host_id, self._term = snapshot["host"], snapshot["term"]
        self.state, self.private_state = snapshot["state"], snapshot["private_state"]
        self._decks, self._hands = snapshot["decks"], snapshot["hands"]
        self.result, self._next_hand = snapshot["result"], None
        return events

    def _show_player(self, shown: Frame) -> list[Event]:
        key = shown["id"]
        is_new = key not in self.players
        player = self.players.setdefault(key, self.me if key == self.me.id else Player(key))
        for name in ("name", "colour", "connected", "owner", "plain"):
            setattr(player, name, shown[name])
        return [Join(key)] if is_new else []

    def _show_details(self, details: Frame) -> None:
        for name in ("id", "code", "name", "limit", "locked", "watchers"):
            setattr(self, name, details[name])

    def _set_live(self, values: list[list[Any]]) -> None:
        for player_id, _at, data in values:
            if player_id is None:
                self.live = data
            elif player_id in self.players:
                self.players[player_id].live = data
