"""Sketch's rules. They use no Django, socket or clock."""
