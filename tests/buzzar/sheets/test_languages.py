"""What the site writes in a language, its reader understands."""

import pytest
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext

from buzzar.sheets.example import example_workbook
from buzzar.sheets.words import HEADER_WORDS, TRUTH_WORDS, TYPE_WORDS, fold
from tests.support.sheets import questions

# Of the example sheet, the import page's help and the downloaded tables.
WORDS = [
    (HEADER_WORDS, "Round, Type, Question, Answer, Seconds, Points, Explanation, Media"),
    (HEADER_WORDS, "Right answer, Question type, Tolerance"),
    (TYPE_WORDS, "Multiple choice, True or false, Typed answer, Number, Put in order"),
    (TYPE_WORDS, "Buzzer, Poll, Bluff"),
    (TRUTH_WORDS, "True, False"),
]


@pytest.fixture(params=dict(settings.LANGUAGES), autouse=True)
def language(request):
    with translation.override(request.param):
        yield


def test_the_example_has_every_type_and_no_problem():
    assert len({question.type for question in questions(example_workbook())}) == 8


def test_a_translated_header_or_type_keeps_its_meaning():
    unknown = [
        (english, gettext(english))
        for meanings, words in WORDS
        for english in words.split(", ")
        if meanings.get(fold(gettext(english))) != meanings[fold(english)]
    ]
    assert unknown == []
