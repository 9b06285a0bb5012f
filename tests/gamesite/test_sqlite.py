from contextlib import suppress
from threading import Lock

import pytest
from django.db import IntegrityError, connection

from gamesite.sqlite import base


@pytest.fixture
def database(tmp_path, django_db_blocker, monkeypatch):
    """A connection, and a queue, that the other tests do not share."""
    monkeypatch.setattr(base, "writing", Lock())
    with django_db_blocker.unblock():
        own = base.DatabaseWrapper(connection.settings_dict | {"NAME": tmp_path / "db"})
        own.cursor().execute("create table numbers (n integer unique)")
        yield own
        own.close()


@pytest.mark.parametrize("ending", ["commit", "rollback", "close"])
def test_a_transaction_keeps_its_turn_until_it_ends(database, ending):
    database.cursor().execute("BEGIN IMMEDIATE")
    for _ in range(2):
        with suppress(IntegrityError):
            database.cursor().execute("INSERT INTO numbers VALUES (1)")
        assert base.writing.locked()
    getattr(database, ending)()
    assert not base.writing.locked()


def test_a_single_write_has_the_turn_only_while_it_runs_and_a_read_needs_none(database):
    seen = []
    database.connection.create_function("note", 0, lambda: seen.append(base.writing.locked()) or 1)
    for sql in ("SELECT note()", *["INSERT INTO numbers VALUES (note())"] * 2):
        with suppress(IntegrityError):
            database.cursor().execute(sql)
        assert not base.writing.locked()
    assert seen == [False, True, True]


def test_a_write_that_gets_no_turn_goes_on_to_sqlite(database, monkeypatch):
    monkeypatch.setattr(base, "QUEUE_SECONDS", 0)
    with base.writing:
        assert database.cursor().execute("INSERT INTO numbers VALUES (1)").rowcount == 1
        assert base.writing.locked()
