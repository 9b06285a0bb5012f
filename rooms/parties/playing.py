"""Takes a party through one game: opens its rooms, collects their results, and ends them."""

from collections.abc import Callable, Collection
from functools import partial
from random import Random
from typing import Any

from django.conf import settings

from rooms.exceptions import RefusalError
from rooms.games import GameKind
from rooms.parties import game_rooms, rules
from rooms.parties.protocol import GameView, RoomView
from rooms.parties.state import CurrentGame, GameRoom, LastGame, PartyState, Pick
from rooms.runtime.room import Room

# Results are rows, so polling finds them after a restart and on any worker.
POLL_SECONDS = 1
DUEL_SEATS = 2


class Playing:
    def __init__(
        self,
        party: Room[Any],
        state: PartyState,
        on_change: Callable[[], None],
        on_finish: Callable[[RefusalError | None], None],
    ) -> None:
        """`on_finish` gets the refusal if the game could not be opened."""
        self._party = party
        self._state = state
        self._on_change = on_change
        self._on_finish = on_finish
        self._is_opening = False
        # By room id: when those that show their result will close.
        self._closing_at: dict[int, float] = {}

    @property
    def is_under_way(self) -> bool:
        return self._is_opening or self._state.current is not None

    def resume(self) -> None:
        if game := self._state.current:
            self._follow(game)

    # Opening

    def open(self, kind: GameKind, pick: Pick, people: Collection[str], address: str) -> None:
        assert kind.players
        low, high = kind.players.min, kind.players.max
        split = rules.split(people, low, high, self._state.times_out, Random())
        job = partial(game_rooms.open_rooms, self._party.config, kind, pick, split.groups, address)
        self._is_opening = True
        self._party.run_in_background(job, partial(self._opened, pick, split))

    def _opened(self, pick: Pick, split: rules.Split, ids: list[int] | RefusalError) -> None:
        state, self._is_opening = self._state, False
        if isinstance(ids, RefusalError):
            self._on_finish(ids)
            return
        rooms = [GameRoom(*each) for each in zip(ids, split.groups, strict=True)]
        state.current = CurrentGame(pick.id, pick.game, rooms, split.left_out)
        state.queue = [each for each in state.queue if each.id != pick.id]
        state.is_counting_down = state.shows_podium = False
        for member_id in split.odd_ones_out:
            state.times_out[member_id] = state.times_out.get(member_id, 0) + 1
        for member in self._party.members.values():
            if member.connection:
                self.seat_latecomer(member.id)
        self._on_change()
        self._follow(state.current)

    def _follow(self, game: CurrentGame) -> None:
        self._poll(game)
        # Twice a room's own wait, after which it starts with those who have come, if it can.
        self._party.after(2 * settings.GROUP_WAIT_SECONDS, self._give_up_waiting, game)

    def _give_up_waiting(self, game: CurrentGame) -> None:
        """Or one sleeping phone would keep its opponent, and so the whole party, waiting."""
        kind = game_rooms.party_games().get(game.game)
        if game is self._state.current and kind and kind.players:
            ids = [room.id for room in game.open_rooms]
            self._party.save(partial(game_rooms.end_short_rooms, ids, kind.players.min))

    # Coming and going

    def seat_latecomer(self, member_id: str) -> bool:
        """In the smallest room that is still playing, if it has a free seat and is no duel."""
        game = self._state.current
        if not game or game.has_place_for(member_id) or member_id in game.stepped_out:
            return False
        kind = game_rooms.party_games().get(game.game)
        rooms = [room for room in game.open_rooms if room.places is None]
        room = min(rooms, key=lambda each: len(each.players), default=None)
        seats = kind.players.max if kind and kind.players else 0
        if not room or seats <= max(DUEL_SEATS, len(room.players)):
            return False
        room.players.append(member_id)
        self._party.save(partial(game_rooms.add_players, room.id, [member_id]))
        return True

    def step_out(self, game_id: int, member_id: str, is_out: bool) -> None:
        if (game := self._state.current) and game.id == game_id:
            game.stepped_out = [each for each in game.stepped_out if each != member_id]
            if is_out:
                game.stepped_out.append(member_id)
            else:
                self.seat_latecomer(member_id)

    def forget(self, member_id: str) -> None:
        """They have left the party."""
        if game := self._state.current:
            for people in (game.left_out, game.stepped_out, *(r.players for r in game.rooms)):
                if member_id in people:
                    people.remove(member_id)
            self._party.save(partial(game_rooms.remove_outsiders, self._party.config.id))

    # Results

    def end(self, game_id: int) -> None:
        """Results that are already stored still count."""
        if (game := self._state.current) and game.id == game_id:
            self._poll(game, ends=True)

    def _poll(self, game: CurrentGame, *, ends: bool = False) -> None:
        ids = [room.id for room in game.open_rooms]
        job = partial(game_rooms.read_progress, self._party.config.id, ids)
        self._party.run_in_background(job, partial(self._apply_progress, game, ends))

    def _apply_progress(self, game: CurrentGame, ends: bool, progress: game_rooms.Progress) -> None:
        if game is not self._state.current:
            return
        results, live, arrived = progress
        ends = ends or game.game not in game_rooms.party_games()
        for room in game.open_rooms:
            room.places = results.get(room.id)
            # An ended room has no seats left to tell by.
            room.arrived = [each for each in room.players if each in {*room.arrived, *arrived}]
            is_deserted = set(room.players) <= set(game.stepped_out)
            if ends or is_deserted or room.id not in live:
                self._close(game, room)
            elif room.places is not None and room.id not in self._closing_at:
                self._closing_at[room.id] = self._party.now() + settings.PARTY_RESULT_SECONDS
                self._party.after(settings.PARTY_RESULT_SECONDS, self._close, game, room)
                self._on_change()
        if game is self._state.current:
            self._party.after(POLL_SECONDS, self._poll, game)

    def _close(self, game: CurrentGame, room: GameRoom) -> None:
        if room.is_closed:
            return
        room.is_closed = True
        self._closing_at.pop(room.id, None)
        self._party.save(partial(game_rooms.end_game_rooms, self._party.config.id, [room.id]))
        if game.open_rooms:
            self._on_change()
        else:
            self._count(game)
            self._on_finish(None)

    def _count(self, game: CurrentGame) -> None:
        """The game leaves the state in the same write that adds its points, so it counts once."""
        state, members = self._state, self._party.members
        results = [room.places for room in game.rooms if room.places]
        unfinished = [each for room in game.rooms if not room.places for each in room.arrived]
        excused = {*game.left_out, *unfinished}.difference(game.stepped_out)
        points = {k: v for k, v in rules.game_points(results, excused).items() if k in members}
        for member_id, gained in points.items():
            state.points[member_id] = state.points.get(member_id, 0) + gained
        winners = [each for each in points if points[each] == max(points.values())]
        state.current, state.last = None, LastGame(game.game, points, winners)
        state.games_played += bool(results)

    def view(self) -> GameView | None:
        if not (game := self._state.current):
            return None
        kind = game_rooms.party_games().get(game.game)
        left = {key: max(0, at - self._party.now()) for key, at in self._closing_at.items()}
        return GameView(
            game.id,
            game.game,
            [RoomView(r.id, r.players, r.is_closed, left.get(r.id)) for r in game.rooms],
            game.stepped_out,
            can_watch=bool(kind and kind.open_to_watchers),
            has_screen=bool(kind and kind.screen_page),
        )
