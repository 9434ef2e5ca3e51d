#!/usr/bin/env bash
# Compiles the add-on against a double of the Unity API, and tests it under Mono against the real gateway.
#   run.sh [FILTER]   run the tests, or those whose name contains FILTER
#   run.sh --latency  time calls through the gateway and the add-on's transport; give it a release build
#   run.sh --metas    write missing .meta files and delete orphaned ones
# Needs mono, a .NET SDK (dotnet on PATH or in $DOTNET_ROOT), and the gateway's binary in $SCENEGATE_BIN.
set -euo pipefail
shopt -s globstar nullglob

fail() {
    echo "run.sh: $*" >&2
    exit 2
}

tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
addon=$(dirname "$tests")

if [[ ${1:-} == --metas ]]; then
    exec bash "$tests/write-metas.sh"
fi

command -v mono >/dev/null || fail "mono is missing. Install mono-devel."
dotnet=$(PATH="${DOTNET_ROOT:+$DOTNET_ROOT:}$PATH" command -v dotnet) || fail "dotnet is missing. Install a .NET SDK, or set DOTNET_ROOT."
sdk=$("$dotnet" --list-sdks | tail -n 1 | sed -E 's/^([^ ]+) \[(.*)\]$/\2\/\1/')
[[ -f $sdk/Roslyn/bincore/csc.dll ]] || fail "$dotnet has no SDK with a C# compiler."
framework=$(dirname "$(command -v mono)")/../lib/mono/4.8-api
[[ -d $framework ]] || fail "$framework is missing. Install mono-devel."
[[ -x ${SCENEGATE_BIN:-} ]] || fail "SCENEGATE_BIN must name the gateway's binary. Build it with: cargo build -p scenegate"
SCENEGATE_BIN=$(realpath "$SCENEGATE_BIN")
export SCENEGATE_BIN SCENEGATE_TEST_ADDON=$addon

filter=${1:-}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# compile OUTPUT OPTIONS_AND_SOURCES...
compile() {
    "$dotnet" "$sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -nostdlib -langversion:9.0 -warn:4 -warnaserror -debug:portable \
        -lib:"$framework" -r:mscorlib.dll -r:System.dll -r:System.Core.dll -target:library -out:"$1" "${@:2}"
}

# build_and_test FOLDER CULTURE DEFINES, with the arrays doubles and cases as the sources beside the add-on's
build_and_test() {
    local options=(-d:"UNITY_EDITOR;UNITY_2022_3_OR_NEWER;ENABLE_LEGACY_INPUT_MANAGER;$3")
    compile "$1/UnityDouble.dll" "${options[@]}" "${doubles[@]}"
    options+=(-r:"$1/UnityDouble.dll")
    compile "$1/OpenClaw.Unity.dll" "${options[@]}" "$addon"/Runtime/**/*.cs
    options+=(-r:"$1/OpenClaw.Unity.dll")
    compile "$1/Scenegate.Editor.dll" "${options[@]}" "$addon"/Editor/**/*.cs
    compile "$1/Scenegate.Editor.Tests.exe" -target:exe "${options[@]}" -r:"$1/Scenegate.Editor.dll" "${cases[@]}"
    mono --debug "$1/Scenegate.Editor.Tests.exe" "$2" "$filter"
}

doubles=("$tests"/Doubles/{Lifecycle,Objects}/*.cs)
cases=("$tests"/{Harness,Cases}/**/*.cs)

if [[ $filter == --latency ]]; then
    build_and_test "$out" de-DE UNITY_2022_3
    exit
fi

# Editor/Core must build without Unity.
compile "$out/Core.dll" "$addon"/Editor/Core/**/*.cs

report() {
    tee "$out/$1.log" | sed -u "s/^/$1: /"
}

# Unity 2022.3 with no optional package, in Turkish. The links lay the compiler out as that version does.
mkdir -p "$out/bare/Editor Data"
ln -s "$sdk/../.." "$out/bare/Editor Data/NetCoreRuntime"
ln -s "$sdk/Roslyn/bincore" "$out/bare/Editor Data/DotNetSdkRoslyn"
build_and_test "$out/bare" tr-TR UNITY_2022_3 2>&1 | report bare &
bare=$!

# Unity 6 with every optional package, in German, and the scenarios with reloads. The compiler lies as it does in 6000.5.
doubles+=("$tests"/Doubles/Packages/*.cs)
cases+=("$tests"/Scenarios/*.cs "$addon"/Tests/**/*.cs)
packages=$(grep -o 'SCENEGATE_[A-Z0-9_]*' "$addon/Editor/Scenegate.Editor.asmdef" | paste -sd ';' -)
mkdir -p "$out/full/Editor Data"
ln -s "$sdk/../.." "$out/full/Editor Data/DotNetSdk"
build_and_test "$out/full" de-DE "UNITY_6000_0_OR_NEWER;UNITY_6000_4_OR_NEWER;ENABLE_INPUT_SYSTEM;$packages" 2>&1 | report full &
full=$!

status=0
wait "$bare" || status=1
wait "$full" || status=1

# A build that ended without its count has failed to compile or crashed, which counts as a failure.
awk '/^[0-9]+ passed, [0-9]+ failed$/ { passed += $1; failed += $3; counts++ }
     END { failed += 2 - counts; print passed + 0 " passed, " failed " failed"; exit failed > 0 || passed == 0 }' "$out"/*.log
exit "$status"
