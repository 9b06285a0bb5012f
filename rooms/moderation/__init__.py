"""Bans, mutes, reports, announcements and the word list, the same for every game.

Moderators only write rows. Each worker keeps a copy of those in force (`policy`), and its
rooms enforce that copy whenever it changes. So an action, an edit and a deletion have the same
effect, and news that was lost is made up for.
"""
