#!/usr/bin/env bash
# Prints the path of the newest Python that is on the PATH or managed by pyenv.
for python in $(compgen -c python3 | grep -E '^python3(\.[0-9]+)?$') "${PYENV_ROOT:-$HOME/.pyenv}"/versions/*/bin/python3; do
    "$python" -c 'import ensurepip, sys; print("%d.%d" % sys.version_info[:2], sys.executable)' 2>/dev/null
done | sort -V | tail -n 1 | cut -d ' ' -f 2-
