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
wasmtime="$tools/wasmtime-$wasmtime_version-wasi"
if [[ ! -x "$wasmtime/bin/wasmtime" ]]; then
    # Only what compiles a component is optimised: a release build takes several times as long.
    profile=(debug=false debug-assertions=false overflow-checks=false incremental=false
        package.{cranelift-{bforest,codegen,entity,frontend},regalloc2,wasmparser}.opt-level=1)
    cargo install wasmtime-cli --quiet --version "$wasmtime_version" --locked --root "$wasmtime" \
        --debug "${profile[@]/#/--config=profile.dev.}" \
        --no-default-features --features run,cranelift,component-model,parallel-compilation,wasi-http,wasi-keyvalue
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
export PATH="$scratch/bin:$wasmtime/bin:$PATH" SCENEGATE_HOME="$scratch/home"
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

declare -A examples=([rust]="arrange naming" [js]=texture-budget [python]="frame-cost translate")
declare -A sources=([rust]=src/lib.rs [js]=plugin.js [python]=plugin.py)

lint() (
    cd "$2"
    case "$1" in
        rust) cargo clippy --quiet --release --target wasm32-wasip2 -- -D warnings ;;
        js)
            node node_modules/typescript/bin/tsc --noEmit --allowJs --checkJs --strict --target es2024 \
                --module preserve plugin.js scenegate-sdk/imports.d.ts
            ;;
        python)
            rm -rf build/bindings
            .venv/bin/componentize-py --quiet --wit-path scenegate-sdk/wit --world plugin bindings build/bindings
            MYPYPATH=scenegate-sdk:build/bindings "$linters/bin/mypy" --strict --python-version 3.14 \
                --follow-imports silent plugin.py scenegate-sdk/*.py
            ;;
    esac
)

# Each example in real use, beyond its cases.
use_rust_example() {
    local line naming="$scratch/examples/plugins/naming"
    scenegate plugin build "$naming" -o "$scratch/naming.wasm"
    line="$(scenegate plugin standalone "$scratch/naming.wasm" -o "$scratch/alone.wasm" --recording "$naming/tests/recorded.json")"
    expect 'should be named M_' sh -c "$line"
}

use_js_example() {
    scenegate plugin build ../plugins/texture-budget
    scenegate allow add project.findReferences
    scenegate allow grant texture-budget --setting maxSize=32
    OPENCLAW_UNITY_ALLOW_DESTRUCTIVE=1 expect '"maxTextureSize":32' \
        scenegate call texture-budget.fix --plan --record "$scratch/fix.json"
    scenegate plugin test ../plugins/texture-budget "$scratch/fix.json"
}

use_python_example() (
    cd ../plugins/translate/tests/project
    export TRANSLATE_KEY=key-for-the-mock
    exec {service}< <(exec python3 ../mock_service.py "$TRANSLATE_KEY" 0)
    # shellcheck disable=SC2064 # The id is that of the process just started.
    trap "kill $!" EXIT
    read -r -u "$service" address
    scenegate plugin build ../..
    scenegate allow add translate.status
    scenegate allow grant translate --host "http://$address" --secret API_KEY --env TRANSLATE_KEY \
        --setting 'locales=["ja"]' --setting "service=http://$address"
    for status in 200 304; do
        expect 'menu.quit has no translation' scenegate call translate.status --record "$scratch/$status.json"
        expect "/translations/ja $status" head -n 1 <&"$service"
    done
    scenegate plugin test ../.. "$scratch"/{200,304}.json
    ! grep -r "$TRANSLATE_KEY" "$scratch"/{200,304}.json "$SCENEGATE_HOME"/{audit*,state}
)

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
    lint "$language" "$folder"

    echo "-- $language: the rest of the SDK (at $SECONDS s)"
    cp "$checkout/.ci/suites/authors/tour.${sources[$language]##*.}" "$folder/${sources[$language]}"
    scenegate plugin test "$name" "$checkout/.ci/suites/authors/cases"
    lint "$language" "$folder"

    echo "-- $language: the examples (at $SECONDS s)"
    for example in ${examples[$language]}; do
        scenegate plugin test "../plugins/$example"
        lint "$language" "../plugins/$example"
    done
    "use_${language}_example"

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
cd "$checkout"
git ls-files -z 'host/plugins/templates/*.rs' 'examples/*.rs' '.ci/*.rs' | xargs -0 rustfmt --check --edition 2024
git ls-files -z '*.py' | xargs -0 "$linters/bin/ruff" check --no-cache --line-length 120 --target-version py314 --extend-select E,B
git ls-files -z '*.py' | xargs -0 "$linters/bin/ruff" format --no-cache --line-length 120 --check
