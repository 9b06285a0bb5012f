from rooms.messages import MESSAGES, Params, format_message


class RefusalError(Exception):
    """Something is not allowed, and nothing has changed. Each protocol reports it in its own form.

    Without `text`, the code or the parameter `cause` must be in `rooms.messages`.
    """

    def __init__(
        self,
        code: str,
        text: str = "",
        status: int = 0,
        retry_after: int = 0,
        /,
        **params: str | int,
    ) -> None:
        super().__init__(code)
        self.code = code
        self.params: Params = {"text": text} if text else params
        self.status = status or MESSAGES.get(code, (400,))[0]
        self.retry_after = retry_after or int(code == "unavailable")

    @property
    def message(self) -> str:
        return format_message(self.code, self.params)

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"
