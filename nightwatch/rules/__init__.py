"""The game itself: no Django, sockets or clock. Time is counted in ticks."""
