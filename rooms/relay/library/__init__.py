"""A relay room's side of the client library. docs/library-protocol.md describes the wire."""
