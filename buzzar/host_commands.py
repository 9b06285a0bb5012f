"""What each of the host's commands does."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from django.utils import timezone

from buzzar import bluff_moderation, protocol, storage, validators
from buzzar.leagues import recording
from buzzar.rules.bluffing import remove_bluff
from buzzar.rules.quiz import Quiz
from buzzar.rules.round import Mark
from buzzar.rules.teams import Team, identify_teams
from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.runtime.members import Member
from rooms.validators import validate_name

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

# An undo is not among them, so that a last mistake can be put right. Few entries can be undone.
ADDS_HISTORY = (
    protocol.NextRound,
    protocol.EnableUserInput,
    protocol.ChangeQuestionType,
    protocol.Mark,
    protocol.AddPoints,
    protocol.IncreaseParticipantPoints,
    protocol.DecreaseParticipantPoints,
    protocol.Rematch,
    protocol.Advance,
    protocol.Skip,
)


def apply_command(room: BuzzarRoom, host: Member, command: protocol.HostCommand) -> None:
    controller, quiz, now = room.controller, room.quiz, room.time()

    def hear(texts: Iterable[str], shown: Collection[str]) -> None:
        """What a host adds to the screens is moderated as chat is."""
        if new := ", ".join(text for text in texts if text and text not in shown):
            room.hear(host, new)

    if room.state.history_is_full and isinstance(command, ADDS_HISTORY):
        raise RefusalError("history_full")
    was_finished, open_before = quiz.finished, quiz.round if quiz.round.is_open else None
    match command:
        case protocol.PackCommand():
            _move_through_pack(room, host, command)
        case protocol.EnableUserInput():
            controller.enable_input(now)
        case protocol.DisableUserInput():
            quiz.round.close(now)
        case protocol.ChangeQuestionType(kind):
            controller.change_type(kind, now)
        case protocol.RevealAnswers():
            controller.reveal(now)
        case protocol.HideAnswers():
            quiz.round.hidden = True
        case protocol.IncreaseParticipantPoints(user_id):
            controller.award(user_id, 1, now)
        case protocol.DecreaseParticipantPoints(user_id):
            controller.award(user_id, -1, now)
        case protocol.ChangeParticipantTags(user_id, tags):
            participant, tags = quiz.participant(user_id), validators.validate_tags(tags)
            hear(tags, participant.tags)
            participant.tags = tags
        case protocol.NextRound(kind, question, seconds, opens):
            hear([question := validators.validate_question(question)], [quiz.round.question])
            controller.next_round(kind, question, seconds, now)
            if opens:
                controller.open(now)
        case protocol.OpenRound():
            controller.open(now)
        case protocol.Mark(user_id, right, points, text):
            # Once a prepared question has its marks, no answer changes.
            if text is not None and not quiz.round.is_marked:
                quiz.round.check_answer_is(user_id, validators.validate_answer(text))
            if points is None:
                controller.mark_at_stake(user_id, right, now)
            else:
                controller.mark(user_id, Mark(right, points), now)
        case protocol.RemoveBluff(text):
            remove_bluff(quiz.round, text)
        case protocol.AddPoints(user_id, points):
            controller.award(user_id, points, now)
        case protocol.Undo(entry):
            controller.undo(entry, now)
        case protocol.Finish():
            controller.finish(now)
        case protocol.Resume():
            controller.resume()
            room.save(partial(storage.erase_scores, room.config.id, room.state.finished_at))
        case protocol.Rematch():
            controller.rematch()
        case protocol.RenameParticipant(user_id, alias):
            member = room.members[quiz.participant(user_id).id]
            room.check_alias_is_free(alias := validate_name(alias, "bad_alias"), member.name)
            hear([alias], [member.name])
            room.seating.rename(member, alias)
        case protocol.RemoveParticipant(user_id):
            room.seating.remove(quiz.participant(user_id).id, {})
        case protocol.SetTeams(teams):
            named = _read_teams(quiz, teams)
            hear((team.name for team in named), quiz.teams.values())
            quiz.set_teams(named)
        case protocol.AssignTeam(user_id, team):
            quiz.assign(user_id, team)
        case protocol.DealTeams():
            quiz.deal_teams(Random())
        case protocol.Configure():
            _configure(room, command)
    if quiz.round.is_open and quiz.round is not open_before:
        room.clock.open_together(now)
    if quiz.finished and not was_finished:
        _save_scores(room)
        room.save_to_league(recording.write_finish, recording.Finish.of(quiz))
    elif was_finished and not quiz.finished:
        room.save_to_league(recording.reopen, quiz.round.match)


def _move_through_pack(room: BuzzarRoom, host: Member, command: protocol.PackCommand) -> None:
    if not (player := room.pack_player):
        raise RefusalError("no_pack")
    if command.step not in (None, player.step):
        raise RefusalError("step_over")
    policy.check_mute(host.player_id, host.id)
    before, now = room.quiz.round, room.time()
    match command:
        case protocol.Advance():
            player.advance(now, bluff_moderation.withheld_authors(room))
        case protocol.Skip():
            player.skip(now)
        case protocol.Back():
            player.back(now)
        case protocol.GoTo(number):
            player.go_to(number - 1, now)
    asked = room.quiz.round
    if asked is before or not (prepared := asked.prepared):
        return
    if asked.bluffs and not asked.is_writing_bluffs:
        bluff_moderation.hear_shown(room)
    elif host.player_id:  # A starter pack in a hostless room is nobody's.
        # Its words were checked when the room was made.
        options = [*prepared.answers[:1], *prepared.decoys] if asked.bluffs else prepared.options
        shown = [asked.question, *options, prepared.explanation]
        room.hear(host, " / ".join(filter(None, shown)), check_words=False)


def _configure(room: BuzzarRoom, command: protocol.Configure) -> None:
    quiz = room.quiz
    if (command.autopilot, command.paused) != (None, None):
        if not quiz.progress:
            raise RefusalError("no_pack")
        if command.autopilot is not None:
            quiz.progress.autopilot = command.autopilot
        quiz.progress.is_paused = bool(command.paused)
    quiz.slide = command.slide or quiz.slide
    if command.credit_lag is not None:
        quiz.credits_lag = command.credit_lag
    if command.right_points is not None:
        quiz.right_points = command.right_points
    if command.wrong_points is not None:
        quiz.wrong_points = command.wrong_points
    if command.locked is not None:
        room.save_lock(command.locked)


def _save_scores(room: BuzzarRoom) -> None:
    room.state.finished_at = timezone.now()
    # A player who has come by two seats gets one score, the better.
    ordered = sorted(room.quiz.participants.values(), key=lambda each: each.points)
    for best in {room.members[each.id].player_id: each for each in ordered}.values():
        room.save_score(room.members[best.id], best.points)


def _read_teams(quiz: Quiz, items: list[str | Team]) -> list[Team]:
    teams = validators.validate_teams(
        [Team(each) if isinstance(each, str) else each for each in items]
    )
    if any(isinstance(each, Team) for each in items):
        return teams
    in_use = {participant.team for participant in quiz.everybody.values()}
    return identify_teams([team.name for team in teams], quiz.teams, in_use)
