"""The process that marks one student. `supervisor` starts it, and reads what it writes."""

import json
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path

import twentyone_widget
from twentyone_widget.checks import Verdict
from twentyone_widget.grading.worker.marker import Marker

MAX_MEMORY_BYTES = 2**30
MAX_WRITTEN_BYTES = 10 * 2**20  # to any one file
MAX_PROCESSOR_SECONDS = 120  # ends a worker even if its supervisor was killed


def main(folder: Path) -> None:
    files, lessons, trials, skipped = pickle.loads((folder / "job").read_bytes())
    _set_limits()
    # A notebook's own checks, panels and charts would only take time here.
    for tool in set(twentyone_widget.__all__) - {"answers"}:
        setattr(twentyone_widget, tool, lambda *_, **__: Verdict(True, ""))

    with (folder / "steps").open("w", encoding="utf-8", buffering=1) as steps:

        def begin(step: str) -> bool:
            if step not in skipped:
                print(json.dumps(step), file=steps)
            return step not in skipped

        result = Marker(trials, begin).mark(files, lessons)
    (folder / "result").write_bytes(pickle.dumps(result))
    os._exit(0)  # without waiting for any thread that the student started


def _set_limits() -> None:
    if sys.platform != "win32":
        import resource

        for kind, limit in [
            (resource.RLIMIT_AS, MAX_MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, MAX_WRITTEN_BYTES),
            (resource.RLIMIT_CPU, MAX_PROCESSOR_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError, OSError):  # macOS refuses a limit on memory
                resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
