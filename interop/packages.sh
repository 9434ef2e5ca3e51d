# shellcheck shell=bash
# Sourced after .ci/common.sh: puts Node and this folder's locked packages in place.
use_node
if ! cmp --silent interop/package-lock.json interop/node_modules/.installed-lock; then
    npm ci --prefix interop --ignore-scripts --loglevel error
    cp interop/package-lock.json interop/node_modules/.installed-lock
fi
export PATH="$PWD/interop/node_modules/.bin:$PATH"
