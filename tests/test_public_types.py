import inspect
import re
import subprocess
import sys

import pytest

import twentyone_widget
from tests.support import ROOT


@pytest.mark.slow
def test_mypy_sees_the_real_signature_of_every_public_name(tmp_path):
    names = twentyone_widget.__all__
    code = "".join(f"from twentyone_widget import {x}\nreveal_type({x})\n" for x in names)
    (tmp_path / "user.py").write_text(code)
    mypy = [sys.executable, "-m", "mypy", tmp_path / "user.py"]
    notes = subprocess.run(mypy, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    for name, note in zip(names, notes[:-1], strict=True):
        first, *_ = inspect.signature(getattr(twentyone_widget, name)).parameters
        assert re.search(rf'Revealed type is "(Overload\()?def \(\*?{first}:', note)
