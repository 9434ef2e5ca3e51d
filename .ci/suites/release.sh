#!/usr/bin/env bash
# The release archive, packed around the binary under test and used outside the checkout; and the workflow file's syntax.
source "$(dirname "$0")/../common.sh"

conda_package actionlint actionlint bin/actionlint
"$tools/actionlint/bin/actionlint" .github/workflows/*.yml

scratch="$(mktemp -d -t 'scène gate.XXXXXX')"
trap 'rm -rf "$scratch"' EXIT
# Stripped, as a release build is.
strip -o "$scratch/packed" "$SCENEGATE_BIN"
archive="$(cargo xtask archive --binary "$scratch/packed")"
tar --extract --file "$archive" --directory "$scratch"
tar --extract --file "$scratch"/scenegate-*/com.scenegate.editor-*.tgz --directory "$scratch"
diff --recursive --exclude 'Tests~' unity-addon "$scratch/package"
cmp wit/plugin.wit "$scratch"/scenegate-*/wit/plugin.wit
cmp LICENSE "$scratch"/scenegate-*/LICENSE

cd "$scratch"/scenegate-*/
export SCENEGATE_HOME="$scratch/home"
bash -c 'source completions/scenegate.bash && complete -p scenegate'
./scenegate call project.findReferences '{"path": "Assets/Prefabs/Player.prefab"}' \
    --project examples/demo-project --config examples/operator.toml | grep Assets/Scenes/Main.unity
