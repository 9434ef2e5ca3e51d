#!/usr/bin/env bash
# Runs the real OpenClaw against our extension. Its package is large, so .ci/run leaves this out.
source "$(dirname "$0")/../../../.ci/common.sh"

use_node
export OPENCLAW_BIN="${tools:?}/openclaw/node_modules/.bin/openclaw"
[[ -x "$OPENCLAW_BIN" ]] || npm install --prefix "$tools/openclaw" --ignore-scripts --loglevel error openclaw@2026.9.6
node --test host/integrations/interop/openclaw.test.js
