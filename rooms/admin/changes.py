"""What a moderator changed on an admin form: only that is written, and the log names it."""

from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Model
from django.utils import formats, timezone
from django.utils.text import Truncator, capfirst

from rooms.languages import in_english

MAX_VALUE_LENGTH = 300


class ChangedFieldsMixin(forms.BaseModelForm[Any]):
    """The page carries the values that it showed. A field that still has its own is left alone."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = column_values(self.instance)
        # A script may post without having loaded the page.
        is_from_page = not self.is_bound or any(key.startswith("initial-") for key in self.data)
        if is_from_page and not self.instance._state.adding:
            for field in self.fields.values():
                field.show_hidden_initial = not (field.disabled or is_never_shown(field))

    def full_clean(self) -> None:
        if not self.is_bound or self.instance._state.adding:
            super().full_clean()
            return
        untouched = [
            field
            for name, field in self.fields.items()
            if name not in self.changed_data and field.show_hidden_initial
        ]
        # A disabled field takes its value from the row, as that is now.
        for field in untouched:
            field.disabled = True
        super().full_clean()
        for field in untouched:
            field.disabled = False

    def changed_columns(self) -> list[str]:
        """Also those that `clean` has set."""
        values = column_values(self.instance)
        changed = [name for name, value in values.items() if value != self._stored.get(name)]
        columns = self.instance._meta.concrete_fields
        return changed and changed + [each.attname for each in columns if is_auto_now(each)]


def column_values(row: Model) -> dict[str, Any]:
    loaded = (each.attname for each in row._meta.concrete_fields if each.attname in vars(row))
    return {name: as_shown(getattr(row, name)) for name in loaded}


def as_shown(value: Any) -> Any:
    return value.replace(microsecond=0) if isinstance(value, datetime) else value


def is_auto_now(column: object) -> bool:
    return getattr(column, "auto_now", False)


def is_never_shown(field: forms.Field) -> bool:
    return isinstance(field.widget, forms.PasswordInput | forms.FileInput)


@in_english
def describe_changes(form: forms.BaseForm, *, is_new: bool) -> str:
    """For the log, such as "Locked: off → on."."""
    lines = []
    for name in form.fields if is_new else form.changed_data:
        field = form.fields.get(name)
        if not field or isinstance(field.widget, forms.PasswordInput):
            lines.append("Password set.")
            continue
        label, new = capfirst(form[name].label), describe(field, form.cleaned_data.get(name))
        if is_new or is_never_shown(field):
            lines.append(f"{label}: {new}.")
        elif isinstance(field.widget, forms.Textarea):
            lines.append(f"{label}: edited.")
        else:
            lines.append(f"{label}: {describe(field, form[name].initial)} → {new}.")
    return " ".join(dict.fromkeys(lines))


def describe(field: forms.Field, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, datetime):
        return format_time(value)
    if isinstance(field, forms.ModelMultipleChoiceField) or isinstance(value, list):
        return ", ".join(map(str, value or ())) or "none"
    if value in (None, ""):
        return "none"
    if isinstance(field, forms.ModelChoiceField):
        value = value if isinstance(value, Model) else field.to_python(value)
    elif isinstance(field, forms.ChoiceField):
        return str(dict(field.choices).get(value, value))  # type: ignore[arg-type]
    return str(value) if isinstance(value, int) else quoted(value)


def quoted(value: object) -> str:
    return f"“{Truncator(str(value)).chars(MAX_VALUE_LENGTH)}”"


def format_time(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), "j M Y, H:i e")
