"""Reads a page's form as a browser would send it."""

from html.parser import HTMLParser


class FormParser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms = []
        # Before the first form, and in the footer's choice of language.
        self._is_skipped = True
        self._name = self._textarea = None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        if tag == "form":
            self._is_skipped = given.get("class") == "languages"
            self.forms += [] if self._is_skipped else [{}]
        elif self._is_skipped:
            return
        elif tag == "option" and "selected" in given:
            self.forms[-1].setdefault(self._name, []).append(given["value"])
        elif tag == "select":
            self._name = name
        elif tag == "textarea":
            self._textarea = name
        elif tag == "input" and name and kind not in ("submit", "file"):
            is_choice = kind in ("checkbox", "radio")
            if "checked" in given or not is_choice:
                value = given.get("value", "on" if is_choice else "")
                self.forms[-1].setdefault(name, []).append(value)

    def handle_data(self, data):
        if self._textarea:
            text = data.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")
            self.forms[-1][self._textarea] = [text]

    def handle_endtag(self, tag):
        self._textarea = None


def last_form(html):
    """Its fields. On the admin's pages, that is the form for the page's subject."""
    parser = FormParser()
    parser.feed(html)
    return parser.forms[-1]
