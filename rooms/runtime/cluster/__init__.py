"""Any worker accepts any socket, and forwards to the room's owner. Game code cannot tell.

The socket's worker opens a `Line` to the owner: an `Uplink` at its end, a `Downlink` at the
owner's. Both directions are numbered. On a gap or on silence the line breaks, its sockets are
told to come back, and that is the whole hand-over.
"""
