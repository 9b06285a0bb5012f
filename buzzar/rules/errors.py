class RuleError(Exception):
    """The rules forbid it, and nothing has changed. `buzzar.messages` words each code."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code
