"""How library clients reach their rooms: the HTTP routes, the socket, and the served files."""
