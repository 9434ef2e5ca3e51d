#!/usr/bin/env bash
# The operator's console, in headless Chromium. Arguments go to `node --test`, as in --test-name-pattern=revert.
source "$(dirname "$0")/../common.sh"
source host/integrations/interop/packages.sh

debian_packages chromium
CHROMIUM_BIN="$(command -v chromium)" node --test --test-concurrency 1 "$@" host/integrations/interop/console/*.test.js
