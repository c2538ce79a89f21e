#!/usr/bin/env bash
# Gradescope runs this once, to build the image that marks each submission.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

# Print the name of a Python that is 3.11 or later and has ensurepip. Debian and Ubuntu put
# ensurepip in a separate package, and a venv has no pip without it.
usable_python() {
    for python in python3 python3.11 python3.12 python3.13; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

if ! python="$(usable_python)"; then
    # Ubuntu 22.04 has 3.10, and its own python3.11 is a release candidate.
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install --yes software-properties-common gnupg
    add-apt-repository --yes ppa:deadsnakes/ppa
    apt-get install --yes python3.12 python3.12-venv
    python=python3.12
fi

"$python" -m venv "$root/venv"
# The package runs from this folder, and marking needs only a few of its libraries.
# NumPy and matplotlib are for students: a program that imports one must work here, as in `grade`.
"$root/venv/bin/python" -m pip install --quiet \
    'charset-normalizer>=3.0.1' 'ipython>=7.34.0' 'jinja2>=3.1.2' 'nono-py>=0.16,<0.17' \
    'psutil>=5.9.4' 'pydantic>=2.0' \
    'matplotlib>=3.6.0' 'numpy>=1.24.2' \
    --requirement "$root/source/requirements.txt"
"$root/venv/bin/python" -m compileall -q "$root/source/twentyone_widget"
