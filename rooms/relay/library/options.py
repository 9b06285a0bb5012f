"""The keys of a relay room's options."""

# Made by the library. Whoever may join it may also inspect it.
LIBRARY = "library"
# Made by quick-join, which uses it again once it is empty.
QUICK = "quick"
# Only the host may change the room's state.
HOST_ONLY = "host_only"
