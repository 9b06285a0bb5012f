from typing import Any

from django import template
from django.forms import Form

from rooms.games import GameKind
from rooms.parties.forms import MemberForm, choices_form
from rooms.parties.game_rooms import party_games
from rooms.players import current_player

register = template.Library()


@register.simple_tag
def game_summaries() -> dict[str, dict[str, Any]]:
    """What a party's scripts know of each game, by slug."""
    return {
        slug: {
            "title": str(game.title),
            "picture": game.picture_url,
            "min": game.players.min,
            "max": game.players.max,
        }
        for slug, game in party_games().items()
        if game.players
    }


@register.simple_tag(takes_context=True)
def games_with_forms(context: template.RequestContext) -> list[tuple[GameKind, Form]]:
    player = current_player(context.request)
    return [(game, choices_form(game, player)) for game in party_games().values()]


@register.simple_tag(takes_context=True)
def member_form(context: template.RequestContext) -> MemberForm:
    form = MemberForm()
    form.prepare(context.request, current_player(context.request))
    return form
