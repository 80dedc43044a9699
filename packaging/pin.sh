#!/usr/bin/env bash
# Rewrite constraints.txt for every system and Python version. Needs uv; --upgrade moves to the newest.
set -euo pipefail
cd "$(dirname "$0")/.."
uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
  --no-annotate --custom-compile-command "bash packaging/pin.sh" --quiet -o constraints.txt "$@"
