"""A client for the rooms of Gamesite's library, for bots and tests."""

from gamesite_client.deck import Deck
from gamesite_client.errors import GamesiteError
from gamesite_client.events import Chat, Event, Finish, Gap, Join, Leave, Message, Notice
from gamesite_client.room import Room
from gamesite_client.site import Gamesite
from gamesite_client.view import Player

__all__ = [
    "Chat",
    "Deck",
    "Event",
    "Finish",
    "Gamesite",
    "GamesiteError",
    "Gap",
    "Join",
    "Leave",
    "Message",
    "Notice",
    "Player",
    "Room",
]
