import gettext
from io import StringIO

import pytest
from babel.messages.catalog import Message
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from gamesite.translations import catalogues
from gamesite.translations.extraction import DOMAINS, extract_texts
from gamesite.translations.languages import installed_languages


@pytest.mark.parametrize(
    ("text", "translation", "is_right"),
    [
        ("Hello, %(name)s", "%(name)s, hallo", True),
        ("Hello, %(name)s", "Hallo", False),
        ("Hello, %(name)s", "Hallo, %(nome)s", False),
        ("Hello, %(name)s", "Hallo, %(name)", False),
        ("Hello", "Hallo, %(name)s", False),
        ("%(share)s of all", "%(share)s %", False),
        ("%(share)s%% right", "%(share)s %% richtig", True),
        ('<a href="%(url)s">Rules</a>', '<a href="%(url)s">Regeln</a>', True),
        ('<a href="%(url)s">Rules</a>', '<a href="%(url)s">Regeln', False),
        ("Rules", "<script>Regeln", False),
        (("%(count)s day", "%(count)s days"), ("Ein Tag", "%(count)s Tage"), True),
        (("%(count)s day", "%(count)s days"), ("Ein Tag", "Tage"), False),
        (("One day", "%(count)s days"), ("日",), False),
    ],
)
def test_a_translation_keeps_its_placeholders_and_tags(text, translation, is_right):
    assert catalogues.has_right_placeholders(Message(text, translation)) is is_right


def test_texts_are_found_in_python_templates_and_scripts():
    assert "This room is full." in extract_texts("django")
    assert "Skip to content" in extract_texts("django")
    assert "%(count)s point" in extract_texts("djangojs")


@pytest.fixture
def translate(settings, tmp_path):
    settings.OWN_LOCALE_DIR = str(tmp_path)
    return lambda language: call_command("translate", language, stdout=StringIO())


def fill_in(path, text, translation):
    """As a Windows editor saves it."""
    empty, filled = (f'msgid "{text}"\nmsgstr "{each}"' for each in ("", translation))
    content = path.read_text(encoding="utf-8").replace(empty, filled)
    path.write_text(content, encoding="utf-8-sig", newline="\r\n")


def test_an_operator_adds_a_language(translate, tmp_path):
    translate(" pt-br")
    fill_in(tmp_path / "pt_BR/LC_MESSAGES/django.po", "This room is full.", "A sala está cheia.")
    translate("pt_BR")

    compiled = gettext.translation("django", tmp_path, ["pt_BR"])
    assert compiled.gettext("This room is full.") == "A sala está cheia."
    # What is still empty is left out, so that a built-in translation shows.
    assert len(gettext.translation("djangojs", tmp_path, ["pt_BR"])._catalog) == 1
    assert installed_languages([tmp_path]) == [("en", "English"), ("pt-br", "Português Brasileiro")]


def test_a_wrong_placeholder_is_named_and_not_compiled(translate, tmp_path):
    translate("it")
    before = (compiled := tmp_path / "it/LC_MESSAGES/django.mo").read_bytes()
    fill_in(compiled.with_suffix(".po"), "Reason: %(reason)s", "Motivo: %(motivo)s")
    with pytest.raises(CommandError, match=r"Reason: %\(reason\)s"):
        translate("it")
    assert compiled.read_bytes() == before


@pytest.mark.parametrize("folder", ["pt-br", "pt_br", "zh_Hant_TW", "xx", "de.x", "mi", "zh_TW"])
def test_a_folder_that_gettext_would_not_find_is_refused(tmp_path, folder):
    (messages := tmp_path / folder / "LC_MESSAGES").mkdir(parents=True)
    (messages / "django.mo").touch()
    if folder in ("mi", "zh_TW"):
        assert len(installed_languages([tmp_path])) == 2
    else:
        with pytest.raises(ImproperlyConfigured, match="Name it as in"):
            installed_languages([tmp_path])


def test_an_unknown_language_is_refused(translate, tmp_path):
    with pytest.raises(CommandError, match="not a language code"):
        translate("../italian")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("locale", ["de", "es", "fr", "ja"])
def test_a_built_in_catalogue_is_complete_current_and_compiled(settings, locale, domain):
    """After a change of texts, run `make translations`, fill in the gaps, and run it again."""
    path = catalogues.catalogue_path(settings.PACKAGE_DIR / "locale", locale, domain)
    catalogue = catalogues.read_catalogue(path)

    def keys(messages):
        return {(each.context, *catalogues.forms(each.id)) for each in messages if each.id}

    assert keys(extract_texts(domain)) - keys(catalogue) == set(), "missing"
    assert keys(catalogue) - keys(extract_texts(domain)) == set(), "stale"
    assert list(catalogue.obsolete) == [], "stale"
    assert catalogues.untranslated(catalogue) == []
    assert list(catalogues.mismatches(catalogue)) == []
    assert path.with_suffix(".mo").read_bytes() == catalogues.compile_catalogue(catalogue)
    assert "Model-translated" in catalogue.header_comment
