"""The formatting of legal pages: Markdown, without HTML or pictures."""

from django.utils.safestring import SafeString

RULES = ["autolink", "emphasis", "escape", "heading", "hr", "link", "list", "newline"]


def render_markup(text: str) -> SafeString:
    """The parser escapes all text, and refuses links that run a script."""
    from markdown_it import MarkdownIt  # Only a worker that needs it spends the memory.

    parser = MarkdownIt("zero", {"breaks": True}).enable(RULES)
    tokens = parser.parse(text)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    top = min((token.tag for token in headings), default="")
    for token in headings:  # The page's title is its <h1>.
        token.tag = "h2" if token.tag == top else "h3"
    return SafeString(parser.renderer.render(tokens, parser.options, {}))
