"""The rooms that the site opens by itself: the queue, and one for each pair that it finds."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_noop

from nightwatch import assets
from nightwatch.options import Options
from rooms import access, lifecycle
from rooms.exceptions import RefusalError
from rooms.models import Player, Server

SLUG = "nightwatch"
QUEUE = "queue"
KEEP_QUEUE = timedelta(days=30)
KEEP_MATCH = timedelta(minutes=1)
QUICK_MATCH = gettext_noop("Quick match: %(level)s")
RELAYED_MATCH = gettext_noop("Relayed match")
COMPUTER_MATCH = gettext_noop("Against the computer")
FRIENDS_MATCH = gettext_noop("A match between friends")
ROOM_NAMES = (QUICK_MATCH, RELAYED_MATCH, COMPUTER_MATCH, FRIENDS_MATCH)


def get_or_create_queue() -> Server:
    """Made when first needed, and again whenever it has ended."""
    queues = Server.objects.filter(game__kind=SLUG, options__service=QUEUE)
    if queue := queues.live().order_by("pk").first():
        return queue
    lifecycle.end_rooms(queues.filter(lease="", expires_at__lte=timezone.now()))
    queue = Server(
        # If two workers create it at once, the unique name makes one of them fail.
        name="Nightwatch queue",
        name_is_unique=True,
        description="People wait here for a match. If you close it, a new one opens.",
        visibility=Server.Visibility.UNLISTED,
        options={"service": QUEUE},
        keep_empty=KEEP_QUEUE,
    )
    try:
        return save_new(queue)
    except RefusalError:
        if existing := queues.live().first():
            return existing
        raise


def open_match(options: Options, pages: dict[str, int], *, private: bool) -> int:
    """`pages` has the player id for each seat that a page will claim."""
    # A relayed level's name comes from a client, so it is kept out of the room's name.
    level = None if options.relayed else assets.find_level(options.level)
    server = Server(
        name=QUICK_MATCH % {"level": level.name} if level else RELAYED_MATCH,
        limit=2,
        locked=True,
        visibility=Server.Visibility.UNLISTED if private else Server.Visibility.PUBLIC,
        made_by_api=not pages,
        options=options.stored(),
        keep_empty=KEEP_MATCH,
    )
    save_new(server)
    for seat_id, player_id in pages.items():
        if player := Player.objects.filter(pk=player_id).first():
            access.admit(player, server)
            server.seats.create(pk=seat_id, player=player, joined_at=timezone.now())
    return server.pk


def end_match(server_id: int) -> None:
    lifecycle.end_rooms(Server.objects.filter(pk=server_id))


def save_new(server: Server) -> Server:
    """These rooms count toward no address's limit, since searches have their own limit."""
    server.game = lifecycle.built_in_game(SLUG)
    return lifecycle.store_room(server)
