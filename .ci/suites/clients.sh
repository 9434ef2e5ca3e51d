#!/usr/bin/env bash
# The real Claude Code, Codex and DeepSeek Harness, with no model or key.
source "$(dirname "$0")/../common.sh"

use_node
debian_packages iproute2 util-linux
# npm takes many minutes to resolve the harness.
pnpm="${tools:?}/pnpm/node_modules/.bin/pnpm"
[[ -x "$pnpm" ]] || npm install --prefix "$tools/pnpm" --ignore-scripts --loglevel error pnpm@10.34.10
clients=host/integrations/interop/clients
"$pnpm" --dir "$clients" install --frozen-lockfile --ignore-scripts --loglevel error

# In a network of their own that has only loopback, so that none of them can reach its maker.
unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
    node --test --test-concurrency 2 "$clients"/*.test.js
