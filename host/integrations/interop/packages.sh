# shellcheck shell=bash
# Sourced after .ci/common.sh: puts Node and this folder's locked packages in place.
use_node
if ! cmp --silent host/integrations/interop/package-lock.json host/integrations/interop/node_modules/.installed-lock; then
    npm ci --prefix host/integrations/interop --ignore-scripts --loglevel error
    cp host/integrations/interop/package-lock.json host/integrations/interop/node_modules/.installed-lock
fi
export PATH="$PWD/host/integrations/interop/node_modules/.bin:$PATH"
