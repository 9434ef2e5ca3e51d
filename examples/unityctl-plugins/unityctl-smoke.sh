#!/usr/bin/env bash
# Plays the game for some seconds (default 10), takes a picture, and fails if anything logged an error. Needs jq.
#   scenegate --confirm smoke 30
set -euo pipefail

unityctl logs clear >/dev/null
unityctl play enter >/dev/null
trap 'unityctl play exit >/dev/null' EXIT
sleep "${1:-10}"

picture=$(unityctl screenshot capture --json | jq --raw-output .path)
errors=$(unityctl logs -n 1000 --json | jq '[.entries[] | select(.level != "Log" and .level != "Warning") | .message]')

echo "Picture: $picture"
if [[ $errors != '[]' ]]; then
    echo "FAIL: $errors"
    exit 1
fi
echo "PASS"
