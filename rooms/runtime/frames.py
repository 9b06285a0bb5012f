"""What a game builds its messages with. A message is encoded once, for any number of sockets."""

from rooms.transport.framing import Frames, frame, joined, json_frame

__all__ = ["Frames", "frame", "joined", "json_frame"]
