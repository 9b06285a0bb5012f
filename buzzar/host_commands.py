"""What each of the host's commands does."""

from __future__ import annotations

from functools import partial
from random import Random
from typing import TYPE_CHECKING

from django.utils import timezone

from buzzar import protocol, storage, validators
from buzzar.rules.round import Mark
from rooms.validators import validate_line, validate_name

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

QUESTION_LENGTH = 500


def apply_command(room: BuzzarRoom, command: protocol.HostCommand) -> None:
    controller, quiz, now = room.controller, room.quiz, room.time()
    match command:
        case protocol.EnableUserInput():
            controller.enable_input(now)
        case protocol.DisableUserInput():
            quiz.round.close(now)
        case protocol.ChangeQuestionType(kind):
            controller.change_type(kind, now)
        case protocol.RevealAnswers():
            quiz.round.hidden, quiz.slide = False, "round"
        case protocol.HideAnswers():
            quiz.round.hidden = True
        case protocol.IncreaseParticipantPoints(user_id):
            controller.award(user_id, 1, now)
        case protocol.DecreaseParticipantPoints(user_id):
            controller.award(user_id, -1, now)
        case protocol.ChangeParticipantTags(user_id, tags):
            quiz.participant(user_id).tags = validators.validate_tags(tags)
        case protocol.NextRound(kind, question, seconds, opens):
            controller.next_round(
                kind, validate_line(question, "bad_question", QUESTION_LENGTH), seconds
            )
            if opens:
                controller.open(now)
        case protocol.OpenRound():
            controller.open(now)
        case protocol.Mark(user_id, right, points):
            controller.mark(user_id, Mark(right, int(right) if points is None else points), now)
        case protocol.AddPoints(user_id, points):
            controller.award(user_id, points, now)
        case protocol.Undo(entry):
            controller.undo(entry, now)
        case protocol.Finish():
            controller.finish(now)
            room.state.finished_at = timezone.now()
            # A player who has come by two seats gets one score, the better.
            ordered = sorted(quiz.participants.values(), key=lambda each: each.points)
            for best in {room.members[each.id].player_id: each for each in ordered}.values():
                room.save_score(room.members[best.id], best.points)
        case protocol.Resume():
            controller.resume()
            finish = (quiz.round.match, room.state.finished_at)
            room.save(partial(storage.erase_finish, room.config.id, *finish))
        case protocol.Rematch():
            controller.rematch()
        case protocol.RenameParticipant(user_id, alias):
            member = room.members[quiz.participant(user_id).id]
            room.check_alias_is_free(alias := validate_name(alias, "bad_alias"), member.name)
            room.seating.rename(member, alias)
        case protocol.RemoveParticipant(user_id):
            room.seating.remove(quiz.participant(user_id).id, {})
        case protocol.SetTeams(teams):
            quiz.set_teams(validators.validate_teams(teams))
        case protocol.AssignTeam(user_id, team):
            quiz.assign(user_id, team)
        case protocol.DealTeams():
            quiz.deal_teams(Random())
        case protocol.Configure(locked, credit_lag, slide):
            quiz.slide = slide or quiz.slide
            if credit_lag is not None:
                quiz.credits_lag = credit_lag
            if locked is not None:
                room.save_lock(locked)
