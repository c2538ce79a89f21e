import logging
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")

# A job in the background ignores Ctrl-C, and so would each process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def no_finder_crashes(caplog):
    """A student would only miss an explanation, so `check` logs such a crash and goes on."""
    caplog.set_level(logging.INFO, "twentyone_widget")
    yield
    records = [each for each in caplog.get_records("call") if each.name.startswith("twentyone_")]
    assert [logging.Formatter().format(each) for each in records] == []
