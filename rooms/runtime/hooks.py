"""What the runtime calls on a game's room. `room.Room` adds what the game can call."""

from typing import ClassVar, Generic, NamedTuple, TypeVar

from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.runtime.members import Client, Connection, Member
from rooms.transport.close_codes import CloseCode
from rooms.transport.framing import Frames

Message = TypeVar("Message")


class ChatLimit(NamedTuple):
    """A member may write `burst` lines at once, and then one every `seconds`."""

    burst: int = 20
    seconds: float = 0.5


class Hooks(Generic[Message]):
    """They run one at a time on the event loop, and must not block.

    A RefusalError from `decode`, `on_message` or `on_chat` goes to the sender. After any other
    exception, the members are told to reconnect and the room reloads from the database.
    """

    # Stored beside the state. A new format takes a new number and a data migration.
    state_version: ClassVar[int] = 1
    # How long a seat outlives its socket: None for the site's setting, or up to `math.inf`.
    seat_seconds: ClassVar[float | None] = None
    # A player who asks for one more takes over one of their own.
    seats_per_player: ClassVar[int] = 100
    # Setting it switches chat on. The page then includes "rooms/chat.html".
    chat_limit: ClassVar[ChatLimit | None] = None

    def load(self, state: str) -> None:
        """Builds the room from its saved state. Runs first, in a thread, so it may take time."""

    def dump(self) -> str:
        """The state to save. It refers to members by id, and holds no name and no player id."""
        return ""

    def on_start(self) -> None:
        """The room may set timers. If it has saved state, its seated members are back, dropped."""

    def on_join(self, member: Member) -> None:
        """Somebody took a seat."""

    def on_group_ready(self) -> None:
        """The group of `config.group_size` is here, or the wait for it is over. Start the match.

        It is called once in the room's life, and the state is saved after it.
        """

    def on_drop(self, member: Member) -> None:
        """A member lost their socket. The seat waits for them."""

    def on_resume(self, member: Member) -> None:
        """A member is back on a new socket, and needs the whole state again."""

    def on_remove(self, member: Member) -> None:
        """The creator removes a seated member, who can still be sent to. `on_leave` follows."""

    def on_leave(self, member: Member) -> None:
        """A seat was given up, timed out or taken away: see `member.disconnect_reason`."""

    def on_rename(self, member: Member) -> None:
        """A seated member has a new name."""

    def on_ban(self, member: Member) -> None:
        """`member.banned` has changed. Only for seats that never time out: a ban ends others."""

    def on_reconfigure(self) -> None:
        """The room's `config` has changed."""

    def on_stall(self) -> None:
        """The server was frozen, and the room's clock with it. Send running countdowns again."""

    def on_watch(self, connection: Connection) -> None:
        """A socket came without taking a seat."""

    def on_disconnect(self, connection: Connection) -> None:
        """Any socket has gone, seated or not."""

    def on_refuse(self, connection: Connection, code: CloseCode) -> None:
        """A socket is about to be closed instead of let in."""

    def decode(self, connection: Connection, data: bytes) -> Message | None:
        """A text frame, for `on_message`. None ignores it."""
        raise NotImplementedError

    def on_message(self, connection: Connection, message: Message) -> None:
        """What `decode` returned."""

    def intercept_chat(self, member: Member, text: str) -> bool:
        """True keeps a line out of the chat, as for a right guess. Mutes are not yet applied."""
        return False

    def on_chat(self, member: Member, text: str) -> None:
        """A chat line has gone to the pages. Pass it on to plain clients here."""

    def on_end(self) -> None:
        """The room has been closed for good. `on_dispose` follows."""

    def on_dispose(self) -> None:
        """The room sleeps or ends, or the server stops. Members do not leave first."""

    def format_notice(self, connection: Connection, notice: Notice) -> Frames | None:
        """A moderator's notice to a plain client, in the protocol's own form."""
        return None

    def format_error(self, connection: Connection, error: RefusalError) -> Frames | None:
        """A refusal in the protocol's own form. None sends it as `envelope.Refused`."""
        return None

    def connections_of(self, member: Member) -> list[Connection]:
        """For protocols in which other sockets can speak for a member too."""
        return [member.connection] if member.connection else []

    def passes_lock(self, client: Client) -> bool:
        return client.is_returning

    def wants_roster(self, page: Connection) -> bool:
        """Whether this page is told who is in the room."""
        return True
