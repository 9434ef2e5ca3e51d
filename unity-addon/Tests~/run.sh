#!/usr/bin/env bash
# Compiles the add-on against a double of the Unity API, and tests it under Mono against the real gateway.
#   run.sh [FILTER]   run the tests, or those whose name contains FILTER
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

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
mkdir "$out/bare"

# compile OUTPUT OPTIONS_AND_SOURCES...
compile() {
    "$dotnet" "$sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -nostdlib -langversion:9.0 -warn:4 -warnaserror -debug:portable \
        -lib:"$framework" -r:mscorlib.dll -r:System.dll -r:System.Core.dll -target:library -out:"$1" "${@:2}"
}

editor="UNITY_EDITOR;UNITY_2022_3_OR_NEWER;ENABLE_LEGACY_INPUT_MANAGER"
packages="ENABLE_INPUT_SYSTEM;$(grep -o 'SCENEGATE_[A-Z0-9_]*' "$addon/Editor/Scenegate.Editor.asmdef" | paste -sd ';')"

# compile_addon FOLDER DEFINES DOUBLES...
compile_addon() {
    compile "$1/UnityDouble.dll" -d:"$2" "${@:3}"
    compile "$1/OpenClaw.Unity.dll" -d:"$2" -r:"$1/UnityDouble.dll" "$addon"/Runtime/**/*.cs
    compile "$1/Scenegate.Editor.dll" -d:"$2" -r:"$1/UnityDouble.dll" -r:"$1/OpenClaw.Unity.dll" "$addon"/Editor/**/*.cs
}

compile_addon "$out" "$editor;$packages" "$tests"/Doubles/**/*.cs
compile "$out/Scenegate.Editor.Tests.exe" -target:exe -d:"$editor;$packages" \
    -r:"$out/UnityDouble.dll" -r:"$out/OpenClaw.Unity.dll" -r:"$out/Scenegate.Editor.dll" \
    "$tests"/{Harness,Cases}/**/*.cs "$addon"/Tests/**/*.cs

SCENEGATE_TEST_ADDON=$addon SCENEGATE_TEST_SDK=$sdk mono --debug "$out/Scenegate.Editor.Tests.exe" "$@"
