"""Takes a frame to its room's hooks, and a refusal back to the sender."""

from rooms import envelope, jsontext
from rooms.exceptions import RefusalError
from rooms.runtime.chat import Chat
from rooms.runtime.context import RoomContext
from rooms.runtime.members import Connection
from rooms.transport.framing import json_frame

# Stands for a binary frame, followed by its bytes if the protocol reads them. No text frame can
# start with it, since it is not UTF-8.
BINARY = b"\xff"


class Dispatcher:
    def __init__(self, context: RoomContext, chat: Chat) -> None:
        self._context = context
        self._chat = chat

    def dispatch(self, connection: Connection, data: bytes) -> None:
        hooks = self._context.hooks
        try:
            if data == BINARY:
                raise RefusalError("not_text")
            if connection.client.is_page and data.startswith(envelope.REQUEST_PREFIX):
                self._answer(connection, jsontext.decode(data[1:], envelope.Request, "bad_message"))
            elif (message := hooks.decode(connection, data)) is not None:
                hooks.on_message(connection, message)
        except RefusalError as error:
            frames = hooks.format_error(connection, error)
            if frames is None:
                frames = json_frame(envelope.Refused(error.code, error.params))
            self._context.output.send((connection,), frames, at_once=False)

    def _answer(self, page: Connection, request: envelope.Request) -> None:
        answer: envelope.PageMessage = envelope.Ack(request.n)
        applied = self._context.store.applied_requests
        try:
            if request.id not in applied:
                self._apply(page, request)
        except RefusalError as error:
            applied.refuse(request.id)
            answer = envelope.Refused(error.code, error.params, request.n)
        finally:
            page.message_id = None
        self._context.output.send((page,), json_frame(answer), at_once=False)

    def _apply(self, page: Connection, request: envelope.Request) -> None:
        hooks, page.message_id = self._context.hooks, request.id
        if request.chat and (member := page.member or page.watcher):
            self._chat.say(member, request.text)
        elif (message := hooks.decode(page, request.text.encode())) is not None:
            hooks.on_message(page, message)
        self._context.store.add_request_id(request.id)
