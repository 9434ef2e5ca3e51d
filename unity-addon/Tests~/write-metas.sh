#!/usr/bin/env bash
# Gives each file and folder of the package a .meta with a new GUID if it has none, and deletes orphaned ones.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

importer() {
    case $1 in
        *.cs) echo MonoImporter ;;
        *.asmdef) echo AssemblyDefinitionImporter ;;
        ./package.json) echo PackageManifestImporter ;;
        *.md) echo TextScriptImporter ;;
        *) echo DefaultImporter ;;
    esac
}

find . -mindepth 1 \( -name '*~' -o -name '.*' \) -prune -o -print | while IFS= read -r path; do
    if [[ $path == *.meta ]]; then
        [[ -e ${path%.meta} ]] || rm -v "$path"
    elif [[ ! -e $path.meta ]]; then
        {
            echo "fileFormatVersion: 2"
            echo "guid: $(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
            [[ ! -d $path ]] || echo "folderAsset: yes"
            echo "$(importer "$path"):"
            echo "  externalObjects: {}"
        } >"$path.meta"
        echo "wrote $path.meta"
    fi
done
