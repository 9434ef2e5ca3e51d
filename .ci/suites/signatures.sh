#!/usr/bin/env bash
# Signatures against the real ssh-keygen, in both directions; and what scenegate asks a person at a terminal.
source "$(dirname "$0")/../common.sh"

debian_packages openssh-client jq
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "FAILED at line $LINENO" >&2' ERR
cp guest-tools/built/probe.wasm "$scratch"
cp -R examples/demo-project "$scratch/Game"
cd "$scratch"
export HOME=$scratch SCENEGATE_HOME=$scratch/home
unset SSH_AUTH_SOCK
studio=Game/.scenegate/studio.toml
mkdir Game/.scenegate

# verifies KEY NAMESPACE FILE
verifies() {
    ssh-keygen -q -Y verify -f <(echo "me $(cat "$1.pub")") -I me -n "$2" -s "$3.sig" <"$3"
}

# signs KEY NAMESPACE FILE [OPTIONS...]
signs() {
    rm -f "$3.sig"
    ssh-keygen -q -Y sign -f "$1" -n "$2" "${@:4}" "$3"
}

# types ANSWER ARGUMENTS...: runs scenegate at a terminal, where someone types that line.
types() {
    script --quiet --return --command "$(printf '%q ' "$SCENEGATE_BIN" "${@:2}")" /dev/null <<<"$1" >said
}

serial=0
for key in ed25519-256 ecdsa-256 ecdsa-384 ecdsa-521 rsa-3072; do
    ssh-keygen -q -t "${key%-*}" -b "${key#*-}" -N '' -f "$key"
    fingerprint=$("$SCENEGATE_BIN" publisher add "$key" "$key.pub" --studio --json | jq --raw-output .added.fingerprint)
    [[ $fingerprint == "$(ssh-keygen -l -f "$key.pub" | cut -d ' ' -f 2)" ]]

    "$SCENEGATE_BIN" plugin sign probe.wasm --key "$key" >/dev/null
    verifies "$key" scenegate-plugin probe.wasm
    echo "serial = $((++serial))" >"$studio"
    "$SCENEGATE_BIN" studio sign --key "$key" --project Game >/dev/null
    verifies "$key" scenegate-studio "$studio"

    for hash in sha256 sha512; do
        signs "$key" scenegate-plugin probe.wasm -O "hashalg=$hash"
        [[ $("$SCENEGATE_BIN" plugin inspect probe.wasm --json | jq --raw-output .plugin.publisher) == "$key" ]]
    done
    signs "$key" scenegate-studio "$studio"
    [[ $("$SCENEGATE_BIN" sync --project Game --json | jq --raw-output .publisher) == "$key" ]]

    printf '\0\2\1x' | cat probe.wasm - >changed.wasm
    cp probe.wasm.sig changed.wasm.sig
    "$SCENEGATE_BIN" plugin add changed.wasm >said 2>&1 && false
    grep --quiet 'does not match its signature' said
    echo "ok $key, in both directions"
done

ssh-keygen -q -t ed25519 -a 1 -N sesame -f locked
"$SCENEGATE_BIN" plugin sign probe.wasm --key locked </dev/null >said 2>&1 && false
grep --quiet 'no terminal to ask at' said
types wrong plugin sign probe.wasm --key locked && false
grep --quiet 'not its passphrase' said
types sesame plugin sign probe.wasm --key locked
verifies locked scenegate-plugin probe.wasm
echo "ok a key with a passphrase"

echo "serial = $((++serial))" >"$studio"
rm "$studio.sig"
"$SCENEGATE_BIN" sync --project Game <<<yes >said 2>&1 && false
types no sync --project Game && false
grep --quiet 'You did not accept' said
"$SCENEGATE_BIN" sync --check --project Game >said && false
types yes sync --project Game
"$SCENEGATE_BIN" sync --check --project Game >said
echo "ok only a yes at a terminal accepts an unsigned studio file"
