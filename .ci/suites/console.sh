#!/usr/bin/env bash
# The operator's console, in headless Chromium.
source "$(dirname "$0")/../common.sh"
source host/integrations/interop/packages.sh

debian_packages chromium
CHROMIUM_BIN="$(command -v chromium)" node --test host/integrations/interop/console.test.js
