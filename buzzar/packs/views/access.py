from uuid import UUID

from django.http import HttpRequest

from buzzar.packs.catalogue import find_own_pack
from buzzar.packs.models import Pack
from buzzar.packs.store import no_such_pack
from rooms.players import current_player


def own_pack(request: HttpRequest, uid: UUID | str) -> Pack:
    """Another player's pack gets the same refusal as one that does not exist."""
    pack = find_own_pack(current_player(request), uid)
    if pack is None:
        raise no_such_pack()
    return pack
