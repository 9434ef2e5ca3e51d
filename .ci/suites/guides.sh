#!/usr/bin/env bash
# The commands of docs/guides, against the output that they show. Arguments name the guides to run.
source "$(dirname "$0")/../common.sh"

debian_packages docker-registry openssh-client
use_node
# A guide has a scratch HOME. Its npm still needs this user's registry, and the downloads that authors.sh has made.
npm_config_userconfig="$(npm config get userconfig)"
npm_config_cache="$(npm config get cache)"
export npm_config_userconfig npm_config_cache npm_config_prefer_offline=true

# authors.sh runs ruff on every Python file, and shares this folder.
linters="$tools/python-linters"
[[ -x "$linters/bin/python" ]] || python3 -m venv "$linters"
"$linters/bin/pip" install --quiet mypy==2.5.0
"$linters/bin/mypy" --strict --cache-dir /dev/null .ci/guides.py

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

# The runner must fail on a guide of these lines, and say why in the given words.
must_fail() {
    local words="$1" output
    shift
    printf '%s\n' "$@" >"$scratch/guide.md"
    if output="$(python3 .ci/guides.py "$SCENEGATE_BIN" "$scratch/guide.md" 2>&1)" || [[ "$output" != *"$words"* ]]; then
        printf 'Expected the runner to fail with "%s", got:\n%s\n' "$words" "$output" >&2
        return 1
    fi
}

must_fail "has no commands" "Only prose."
must_fail "It printed" '```console' '$ echo one' 'two' '```'
must_fail "It printed" '```console' '$ echo one; echo two' 'o…' '```'
must_fail "exited with 1" '```console' '$ false' '```'
must_fail "A block is" '```sh' 'true' '```'
must_fail "would not be run" '  ```console' '  $ true' '  ```'

[[ $# != 0 ]] || set -- docs/guides/*.md
python3 .ci/guides.py "$SCENEGATE_BIN" "$@"
