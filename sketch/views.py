from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rooms.exceptions import RefusalError
from rooms.players import current_player
from rooms.views.room import visible_room
from sketch import queries


@never_cache
@require_safe
def picture(request: HttpRequest, server_id: int, turn: int) -> HttpResponse:
    """For the gallery. Only for those who play or watch in the room."""
    player = current_player(request)
    server = visible_room(server_id, player, "sketch")
    if not server.seats.filter(player=player.pk or 0, removed=False).exists():
        raise RefusalError("unknown_seat")
    return HttpResponse(queries.read_picture(server.pk, turn), content_type="application/json")
