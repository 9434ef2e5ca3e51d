#!/usr/bin/env bash
# MCP against the official clients and checkers, and the linters for all JavaScript.
source "$(dirname "$0")/../common.sh"
source host/integrations/interop/packages.sh

eslint --config host/integrations/interop/eslint.config.js --max-warnings 0 .
tsc --project host/integrations/interop/tsconfig.json
tsc --project host/integrations/interop/tsconfig.tests.json
node --test --test-concurrency 2 host/integrations/interop/sdk.test.js host/integrations/interop/checkers.test.js
