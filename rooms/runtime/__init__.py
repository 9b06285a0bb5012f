"""Runs rooms. It knows no game; docs/architecture.md is the map.

A game subclasses `room.Room` and `room_consumer.RoomConsumer`. Views reach a room through
`calls`, and never hold one.
"""
