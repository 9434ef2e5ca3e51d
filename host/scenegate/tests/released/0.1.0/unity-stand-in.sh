#!/bin/sh
# Stands in for Unity's CLI. Its envelope says how it was started.
printf '{"success": true, "command": "any", "data": {"arguments": "%s", "variables": "%s"}}\n' "$*" \
    "${UNITY_GIVEN-unset} ${UNITY_PASSED_SECRET-unset} ${UNITY_REMOVED-unset} ${UNITY_OTHER_SECRET-unset}"
