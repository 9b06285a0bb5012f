"""The texts of a quiz's refusals, by their codes."""

from django.utils.translation import gettext_lazy as _

MESSAGES = {
    "unknown_game": (404, _("No quiz has that code. Check it and try again.")),
    "unknown_destination": (400, _("There is no such destination.")),
    "wrong_key": (403, _("That key is not valid for this command in this quiz.")),
    "wrong_move_code": (403, _("That code is wrong, used or too old. Ask the host for another.")),
    "alias_taken": (409, _("Somebody here has that name already. Choose another.")),
    "host_link_ended": (403, _("This host link has been replaced.")),
    "empty_answer": (400, _("The answer is empty.")),
    "same_team_name": (400, _("Two teams have the same name.")),
    "too_many_items": (400, _("Give at most %(max)s.")),
    "too_many_games": (400, _("This socket follows too many quizzes. Open another.")),
    "too_many_commands": (429, _("A quiz takes %(max)s commands with an id in an hour.")),
    "history_full": (
        409,
        _(
            "This quiz has used all its storage, so it takes no more questions or points. Nothing "
            "is lost: finish it, download the results, and go on in a new room."
        ),
    ),
    "unknown_user": (404, _("That player is not in this quiz.")),
    "unclear_teams": (400, _("It is not clear which team each name is for. Give the teams’ ids.")),
    "unknown_team": (404, _("There is no such team.")),
    "has_team": (409, _("You are in a team already. Only the host can move you.")),
    "round_over": (409, _("That was too late: the question had changed.")),
    "input_disabled": (409, _("This question is closed.")),
    "input_enabled": (409, _("Close the question before you mark its answers.")),
    "wrong_question_type": (409, _("This is the other type of question.")),
    "already_marked": (409, _("Your answer has been marked, so it cannot change.")),
    "answer_changed": (409, _("That answer has just changed. Look again before you mark it.")),
    "nothing_to_mark": (409, _("That player has no buzz or answer in this round.")),
    "no_pack": (409, _("This quiz has no prepared questions.")),
    "blocked_question": (400, _("Question %(number)s has a word that this site does not allow.")),
    "step_over": (409, _("The quiz had already moved on.")),
    "unknown_question": (404, _("There is no question with that number.")),
    "marked_question": (409, _("This question has been marked, so it cannot open again.")),
    "not_a_number": (400, _("That is not a number. Use digits only.")),
    "unknown_option": (400, _("Answer with the letter, number or text of an option.")),
    "incomplete_order": (400, _("Put every item in your order, each once.")),
    "true_answer": (409, _("That is the true answer, or very close to it. Write a false one.")),
    "own_bluff": (409, _("That is your own bluff. Pick another answer.")),
    "bluff_removed": (409, _("The host has removed your bluff for this question.")),
    "too_many_bluffs": (429, _("You have changed your bluff too often. The last one counts.")),
    "unknown_bluff": (404, _("No player has that bluff, so it cannot be removed.")),
    "options_not_shown": (409, _("Show the options before you reveal the true answer.")),
    "nothing_to_undo": (409, _("There is nothing to undo.")),
    "marked_again": (409, _("That was marked again later. Undo the later mark first.")),
    "finished": (409, _("The quiz has finished. The host can go back to it or start a rematch.")),
    "not_finished": (409, _("The quiz has not finished.")),
}
