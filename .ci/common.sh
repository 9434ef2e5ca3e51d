# shellcheck shell=bash
# What every suite shares. Sourcing it moves to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Outside the checkout, so that a later run finds them.
tools="${XDG_CACHE_HOME:-$HOME/.cache}/scenegate"
export SCENEGATE_BIN="${SCENEGATE_BIN:-$PWD/target/debug/scenegate}"

# Installs the Debian packages that are missing.
debian_packages() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# Installs a conda-forge package in a folder of its own, unless its program is already there.
conda_package() {
    local folder="$tools/$1" package="$2" program="$3"
    [[ -x "$folder/$program" ]] || micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$package"
}

use_node() {
    conda_package node nodejs=24 bin/node
    export PATH="$tools/node/bin:$PATH"
}

use_mono_and_dotnet() {
    debian_packages mono-devel
    conda_package dotnet dotnet-sdk lib/dotnet/dotnet
    export DOTNET_ROOT="$tools/dotnet/lib/dotnet" DOTNET_CLI_TELEMETRY_OPTOUT=1
}
