"""Checks and applies what a quiz's sockets send. `host_commands` has the host's part."""

from __future__ import annotations

from typing import TYPE_CHECKING

from buzzar import bluff_moderation, host_commands, moderation, protocol, validators
from buzzar.protocol import Request
from buzzar.rules.errors import RuleError
from buzzar.subscribers import Subscriber
from rooms.exceptions import RefusalError
from rooms.runtime.members import Connection

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom


def receive(room: BuzzarRoom, connection: Connection, request: Request) -> None:
    if isinstance(request.command, protocol.Time):
        times = {"sentAt": request.command.sent_at, "now": round(room.time() * 1000, 1)}
        room.send(connection, protocol.message("buzzar.time", times), at_once=True)
        return
    try:
        _handle(room, connection, request)
    except (RuleError, RefusalError) as error:
        refusal = error if isinstance(error, RefusalError) else RefusalError(error.code)
        if connection.message_id:
            raise refusal from None
        room.send(connection, protocol.error(refusal, request.id))


def _handle(room: BuzzarRoom, connection: Connection, request: Request) -> None:
    user_id = request.credentials.user_id
    if not room.accepts(request.credentials):
        raise RefusalError("wrong_key")
    if user_id and room.members[user_id].banned:
        raise RefusalError("banned")
    subscriber = room.subscribers.update(connection, request)
    is_back = user_id is not None and room.mark_seen(user_id)
    try:
        has_changed = _apply(room, subscriber, request)
    except (RuleError, RefusalError):
        if is_back:
            room.subscribers.publish()
        raise
    if has_changed:
        # While answers are hidden, one shows on no other phone.
        is_private = isinstance(request.command, protocol.Answer) and room.quiz.round.hidden
        room.changed(user_id if is_private and room.quiz.round.is_open else None)
    elif is_back:
        room.subscribers.publish()
    elif connection in room.connections and not _is_held(room, request):
        room.subscribers.answer(subscriber)
    if not connection.message_id and (request.id is not None or _is_held(room, request)):
        room.send(connection, protocol.ack(request.id))


def _apply(room: BuzzarRoom, subscriber: Subscriber, request: Request) -> bool:
    """Whether there is something new to show to all."""
    command, user_id = request.command, request.credentials.user_id or ""
    if isinstance(command, protocol.Heartbeat):
        subscriber.awake = command.awake
    if isinstance(command, protocol.Heartbeat | protocol.Subscribe):
        return False
    connection, applied = subscriber.connection, room.state.applied
    if request.id is not None:
        if applied.has(user_id, request.id):
            return False
        applied.make_room(user_id, room.time())
    if request.is_too_late_for(room.quiz.round):
        raise RefusalError("round_over")
    match command:
        case protocol.HostCommand():
            host = moderation.host_behind(connection, request.credentials, room.config.owner_id)
            host_commands.apply_command(room, host, command)
        case protocol.Answer():
            _answer(room, user_id, subscriber, command)
        case protocol.ChooseTeam(team):
            if room.quiz.participant(user_id).team:
                raise RefusalError("has_team")
            room.quiz.assign(user_id, team)
        case protocol.Buzz():
            if not _buzz(room, user_id, subscriber, command):
                return False
    if request.id is not None:
        applied.add(user_id, request.id)
    return room.clock.advance() or not isinstance(command, protocol.Buzz)


# Answers and buzzes


def _arrival_and_credit(
    room: BuzzarRoom, subscriber: Subscriber, press: protocol.Press
) -> tuple[float, float]:
    arrival = room.time() - subscriber.connection.message_age
    claimed = None if press.pressed_at is None else arrival - press.pressed_at / 1000
    return arrival, subscriber.credit(claimed) if room.quiz.credits_lag else 0.0


def _answer(
    room: BuzzarRoom, user_id: str, subscriber: Subscriber, command: protocol.Answer
) -> None:
    current, prepared, answer = room.quiz.round, room.quiz.round.prepared, ""
    arrival, credit = _arrival_and_credit(room, subscriber, command)
    if not (prepared and prepared.options and command.choices is not None):
        limit = validators.answer_length(current)
        answer = validators.validate_answer(command.text, limit, shortens=command.last_call)
    if prepared:
        answer = prepared.read_answer(answer, command.choices, command.decimal_sign)
        arrival -= credit
    if current.is_writing_bluffs:
        bluff_moderation.hear_written(room, room.members[user_id], answer)
    elif not prepared or prepared.kind == "text":
        # The right answer to a question can be any word.
        room.hear(room.members[user_id], answer, check_words=False)
    current.answer(user_id, answer, arrival, last_call=command.last_call)


def _buzz(room: BuzzarRoom, user_id: str, subscriber: Subscriber, command: protocol.Buzz) -> bool:
    is_new = room.quiz.round.buzz(user_id, *_arrival_and_credit(room, subscriber, command))
    if is_new:
        room.save()
        room.subscribers.invalidate()
    return is_new


def _is_held(room: BuzzarRoom, request: Request) -> bool:
    current = room.quiz.round
    waiting = [buzz.user_id for buzz in current.buzzes[current.placed :]]
    return isinstance(request.command, protocol.Buzz) and request.credentials.user_id in waiting
