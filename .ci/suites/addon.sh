#!/usr/bin/env bash
# The Unity add-on, under Mono. An argument runs only the tests with that in their name.
source "$(dirname "$0")/../common.sh"

debian_packages jq
use_mono_and_dotnet
"unity-addon/Tests~/run.sh" "$@"
