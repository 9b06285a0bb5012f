from django import template
from django.utils.translation import gettext as _

from rooms.models import Server
from rooms.scores import bests

register = template.Library()


@register.filter
def is_ranked(server: Server) -> bool:
    return bests.is_ranked(server.game.kind, server.visibility, server.options)


@register.simple_tag
def ranking_note(server: Server) -> str:
    """A sentence that says whether this room's scores are ranked, and if not, why."""
    if is_ranked(server):
        return _("Scores here count for the leaderboard.")
    if server.visibility != Server.Visibility.PUBLIC:
        return _("Not for the leaderboard: this room is not public.")
    return _("Not for the leaderboard: this room does not have the standard settings.")
