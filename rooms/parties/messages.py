from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

MESSAGES: dict[str, tuple[int, StrOrPromise]] = {
    "not_leader": (403, _("Only the party’s leader can do that.")),
    "removed_by_leader": (403, _("The party’s leader removed you.")),
    "party_is_busy": (409, _("A game or a vote is already under way.")),
    "not_for_parties": (404, _("That game cannot be played in a party now.")),
    "queue_is_full": (409, _("The queue is full.")),
    "vote_is_over": (409, _("That vote is over.")),
    "member_is_away": (409, _("That player is away.")),
    "game_not_opened": (409, _("That game could not be started. Try other settings.")),
    "too_many_party_rooms": (429, _("Your network has started too many games. Wait a minute.")),
    "no_new_games": (503, _("The site starts no new games for now, because of maintenance.")),
}
