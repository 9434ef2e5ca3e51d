#!/usr/bin/env bash
# A tool author's path through docs/plugins.md, with each language's real toolchain, outside the checkout.
# An argument (rust, js or python) runs only that language.
source "$(dirname "$0")/../common.sh"

use_node
languages=(rust js python)
if ! rustup target add wasm32-wasip2; then
    echo "NOT RUN: the wasm32-wasip2 target cannot be installed here, so no Rust plugin is built." >&2
    languages=(js python)
fi
[[ $# == 0 ]] || languages=("$@")

wasmtime_version=48.0.8
if [[ ! -x "$tools/wasmtime-$wasmtime_version/bin/wasmtime" ]]; then
    # Only what compiles a component is optimised: a release build takes several times as long.
    profile=(debug=false debug-assertions=false overflow-checks=false incremental=false
        package.{cranelift-{bforest,codegen,entity,frontend},regalloc2,wasmparser}.opt-level=1)
    cargo install wasmtime-cli --quiet --version "$wasmtime_version" --locked --root "$tools/wasmtime-$wasmtime_version" \
        --debug "${profile[@]/#/--config=profile.dev.}" \
        --no-default-features --features run,cranelift,component-model,parallel-compilation
fi

linters="$tools/python-linters"
[[ -x "$linters/bin/python" ]] || python3 -m venv "$linters"
"$linters/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0

checkout="$PWD"
scratch="$(mktemp -d -t 'scène gate.XXXXXX')"
trap 'rm -rf "$scratch"' EXIT
releases=host/scenegate/tests/released
git ls-files -z examples "$releases" | xargs -0 cp --parents --target-directory "$scratch"
mkdir "$scratch/bin"
cp "$SCENEGATE_BIN" "$scratch/bin/scenegate"
export PATH="$scratch/bin:$tools/wasmtime-$wasmtime_version/bin:$PATH" SCENEGATE_HOME="$scratch/home"
export CARGO_TARGET_DIR="$tools/plugin-target"
unset "${!OPENCLAW_@}"
# A debug build on a busy machine can need more than the default for a Python component.
mkdir "$SCENEGATE_HOME"
printf '[limits]\ncompile_timeout_ms = 900_000\n' >"$SCENEGATE_HOME/config.toml"
cd "$scratch/examples/demo-project"

# Runs a command, which must succeed and print the given text.
expect() {
    local text="$1" output
    shift
    output="$("$@")" || { echo "$output"; return 1; }
    [[ "$output" == *"$text"* ]] || { printf 'Expected %s from %s, got:\n%s\n' "$text" "$*" "$output" >&2; return 1; }
}

# A case in which the Editor gives the template's tool this reply, and the tool must fail with these words.
failing_case() {
    printf '{"tool": "%s.tagged", "error": "%s", "editorCalls": [
        {"tool": "gameobject.find", "parameters": {"tag": "Player", "depth": 0}, %s}]}' "$1" "$3" "$2"
}

declare -A examples=([rust]=arrange [js]=texture-budget [python]=frame-cost)

for language in "${languages[@]}"; do
    echo "-- $language: from nothing to an allowlisted, running tool (at $SECONDS s)"
    name="census-$language"
    folder=".scenegate/plugins/$name"
    scenegate plugin create "$name" --lang "$language"
    scenegate plugin build "$name" --trust
    scenegate allow add "$name.tagged"
    expect '{"count":2,"names":["Grunt","Boss"]}' \
        scenegate call "$name.tagged" '{"tag": "Enemy"}' --json --record "$folder/tests/enemies.json"
    expect "2 passed" scenegate plugin test "$name"

    echo "-- $language: under wasmtime (at $SECONDS s)"
    line="$(scenegate plugin standalone "$folder.wasm" -o "$scratch/alone.wasm" --recording "$folder/tests/enemies.json")"
    expect '[\"Grunt\",' sh -c "$line"

    echo "-- $language: a crash names its cause and its function (at $SECONDS s)"
    case "$language" in
        rust)
            sed -i 's/^    let names/    assert!(!objects.is_empty(), "nobody is here");\n&/' "$folder/src/lib.rs"
            reply='[]' words=("nobody is here" "src/lib.rs:" "plugin::tagged") ;;
        js) reply='null' words=("TypeError: cannot read property" "at tagged (/plugin.js:") ;;
        python) reply='[{}]' words=("KeyError: 'name'" "at tagged (plugin.py:") ;;
    esac
    for index in "${!words[@]}"; do
        failing_case "$name" "\"result\": $reply" "${words[index]}" >"$folder/tests/crash-$index.json"
    done
    failing_case "$name" '"error": "Unity is closed.", "code": "no-editor"' "Unity is closed." >"$folder/tests/closed.json"
    scenegate plugin test "$name"

    echo "-- $language: the example (at $SECONDS s)"
    scenegate plugin test "../plugins/${examples[$language]}"

    for release in "$scratch/$releases"/*; do
        echo "-- $language: a source that was written for the SDK of ${release##*/} (at $SECONDS s)"
        scenegate plugin test "$release/sdk/$language" "$release/cases" "$release/sdk/$language/tests"
    done
done

echo "-- Under wasmtime, with project files (at $SECONDS s)"
echo '{"tool": "probe.files", "parameters": {"do": "list", "path": "/project/Assets/Scenes"}, "result": null}' >"$scratch/files.json"
line="$(scenegate plugin standalone "$checkout/guest-tools/built/probe.wasm" -o "$scratch/alone.wasm" \
    --recording "$scratch/files.json")"
expect Main.unity sh -c "$line"

echo "-- Linters (at $SECONDS s)"
for language in "${languages[@]}"; do
    for folder in "$PWD/.scenegate/plugins/census-$language" "$scratch/examples/plugins/${examples[$language]}"; do
        (
            cd "$folder"
            case "$language" in
                rust)
                    cargo clippy --quiet --release --target wasm32-wasip2 -- -D warnings
                    ;;
                js)
                    node node_modules/typescript/bin/tsc --noEmit --allowJs --checkJs --strict --target es2024 \
                        --module preserve plugin.js scenegate-sdk/imports.d.ts
                    ;;
                python)
                    .venv/bin/componentize-py --quiet --wit-path scenegate-sdk/wit --world plugin bindings build/bindings
                    MYPYPATH=scenegate-sdk:build/bindings "$linters/bin/mypy" --strict --python-version 3.14 \
                        --follow-imports silent plugin.py scenegate-sdk/*.py
                    ;;
            esac
        )
    done
done
cd "$checkout"
git ls-files -z 'host/plugins/templates/*.rs' 'examples/*.rs' | xargs -0 rustfmt --check --edition 2024
git ls-files -z '*.py' | xargs -0 "$linters/bin/ruff" check --no-cache --line-length 120 --target-version py314 --extend-select E,B
git ls-files -z '*.py' | xargs -0 "$linters/bin/ruff" format --no-cache --line-length 120 --check
