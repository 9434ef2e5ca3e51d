#!/usr/bin/env bash
# The files that start the gateway at login, and a caller in a container. It fails where namespaces are refused.
source "$(dirname "$0")/../common.sh"

debian_packages iproute2 mount python3 systemd util-linux

# Its own network gives it the default port, its own mounts a /mnt/c, and its own process ids end whatever it starts.
namespaces=(unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc)
if ! "${namespaces[@]}" true; then
    echo "This suite needs user, network, mount and process namespaces, which this machine refuses." >&2
    exit 1
fi
"${namespaces[@]}" python3 -B -m unittest discover --verbose --start-directory .ci/suites/running
