"""Web games that staff add. They run in a sandboxed frame, on the client library."""
