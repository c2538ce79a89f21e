import logging
import signal
import sys
from itertools import count
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from jupyter_client import KernelManager

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")

# A job in the background ignores Ctrl-C, and so would each process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Connect to each kernel through files of its own, and not through network ports.

    Jupyter chooses free ports before it starts a kernel. A test in another process can take one
    of them first, and the kernel then dies. nbval has no setting for this, so we wrap the class.
    """
    if sys.platform == "win32":  # it has no such files
        return
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    numbers = count()
    initialise = KernelManager.__init__

    def initialise_with_files(manager, **options):
        initialise(manager, transport="ipc", ip=f"{folder.name}/{next(numbers)}", **options)

    KernelManager.__init__ = initialise_with_files


@pytest.fixture(autouse=True)
def no_finder_crashes(caplog):
    """A student would only miss an explanation, so `check` logs such a crash and goes on."""
    caplog.set_level(logging.INFO, "twentyone_widget")
    yield
    records = [each for each in caplog.get_records("call") if each.name.startswith("twentyone_")]
    assert [logging.Formatter().format(each) for each in records] == []
