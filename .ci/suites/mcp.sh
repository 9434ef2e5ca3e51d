#!/usr/bin/env bash
# MCP against the official clients and checkers, and the linters for all JavaScript.
source "$(dirname "$0")/../common.sh"
source interop/packages.sh

eslint --config interop/eslint.config.js --max-warnings 0 .
tsc --project interop/tsconfig.json
tsc --project interop/tsconfig.tests.json
node --test --test-concurrency 2 interop/sdk.test.js interop/checkers.test.js
