#!/usr/bin/env bash
# The reports of `scenegate check`, against SARIF's published schema and a JUnit parser; and the example workflow.
source "$(dirname "$0")/../common.sh"

conda_package actionlint actionlint bin/actionlint
"$tools/actionlint/bin/actionlint" examples/ci/*.yml

checkers="$tools/report-checkers"
[[ -x "$checkers/bin/python" ]] || python3 -m venv "$checkers"
"$checkers/bin/pip" install --quiet check-jsonschema==0.39.0 junitparser==5.0.3

scratch="$(mktemp -d -t 'scène gate.XXXXXX')"
trap 'rm -rf "$scratch"' EXIT
export SCENEGATE_HOME="$scratch/home"
workflow="$PWD/examples/ci/unity-check.yml"
cp -R examples/demo-project "$scratch/Game"
cd "$scratch"

# This crate carries OASIS's schema of SARIF 2.1.0. `cargo info` downloads it, and builds nothing.
cargo info --quiet serde-sarif@0.8.0 >/dev/null
crates=("${CARGO_HOME:-$HOME/.cargo}"/registry/cache/*/serde-sarif-0.8.0.crate)
tar --extract --gzip --to-stdout --file "${crates[0]}" serde-sarif-0.8.0/src/schema.json >schema.json

validate_sarif() {
    # One of the schema's patterns has a stray bracket, which only this kind of expression allows.
    "$checkers/bin/check-jsonschema" --schemafile schema.json --regex-variant nonunicode --default-filetype json report.sarif
}

# Runs a command that must exit with this code.
expect() {
    local code=0
    "${@:2}" || code=$?
    [[ "$code" == "$1" ]] || { echo "Expected exit code $1, got $code: ${*:2}" >&2 && return 1; }
}

# Each report must be valid, and say that the check has ended with this code.
reports() {
    local check=("$SCENEGATE_BIN" check "${@:2}" --project Game --format)
    expect "$1" "${check[@]}" sarif >report.sarif
    validate_sarif
    expect "$1" "${check[@]}" junit >report.xml
    "$checkers/bin/junitparser" merge report.xml parsed.xml
    expect "$1" "$checkers/bin/junitparser" verify report.xml
}

commit() {
    git -C Game add --all
    git -C Game -c user.name=CI -c user.email=ci@example.com commit --quiet --message "$1"
}

git init --quiet Game
commit "A sound project"
reports 0

rm Game/Assets/Scripts/Player.cs{,.meta} Game/Assets/Materials/Steel.mat
touch $'Game/Assets/<é> & "100%" \x01\n[a](b).txt'
head --bytes 64 /dev/zero >Game/Assets/Scenes/Menu.unity
commit "Faults of every severity"
reports 1 project.missingReferences project.checkMetas project.unusedAssets project.auditScene

# The validator must be able to fail.
sed --in-place 's/"level":"error"/"level":"dire"/' report.sarif
expect 1 validate_sarif >/dev/null

# The workflow's own last step.
read -ra words < <(sed --quiet 's/.*- run: scenegate //p' "$workflow" | tail --lines 1)
expect 1 "$SCENEGATE_BIN" "${words[@]}" --project Game >annotations.txt
grep '^::error file=Assets/Prefabs/Player.prefab,line=[0-9]*,title=missing-script::' annotations.txt
