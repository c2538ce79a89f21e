#!/usr/bin/env bash
# Installs the last commit as Binder would, then from a git URL, in a fresh environment.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$repository" "$scratch/clone"
"${PYTHON:-python3}" -m venv "$scratch/venv"
export PATH="$scratch/venv/bin:$PATH"

cd "$scratch/clone"
pip install --quiet -r binder/requirements.txt
binder/postBuild
jupyter execute lessons/00_play.ipynb

# The package must be installed after the repository is copied in, on the Python asked for.
pip install --quiet jupyter-repo2docker
repo2docker --no-build --user-id 1000 --user-name jovyan . > "$scratch/Dockerfile" 2> "$scratch/log"
sed -n '\|^COPY .* src/\.* \${REPO_DIR}|,$p' "$scratch/Dockerfile" | grep 'binder/requirements.txt'
grep -F "environment for $(tr - = < binder/runtime.txt)" "$scratch/log"

cd "$scratch"
pip install --quiet --force-reinstall --no-deps "git+file://$scratch/clone"
twentyone lessons elsewhere
test -s elsewhere/00_play.ipynb
echo "Binder's set-up and an install from git both work."
