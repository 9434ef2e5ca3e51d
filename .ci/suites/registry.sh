#!/usr/bin/env bash
# plugin add, plugin push and sync, against Debian's registry and an HTTPS server, both on loopback.
source "$(dirname "$0")/../common.sh"

debian_packages docker-registry apache2-utils curl jq openssh-client openssl
project=$PWD/examples/demo-project
plugin=$PWD/guest-tools/built/probe.wasm
scratch=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"
export HOME=$scratch SCENEGATE_HOME=$scratch/home DOCKER_CONFIG=$scratch/docker
unset {http,https,all,no}_proxy {HTTP,HTTPS,ALL,NO}_PROXY SSL_CERT_DIR
installed=home/plugins/probe.wasm

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

trap 'fail "line $LINENO"' ERR

digest_of() {
    sha256sum "$1" | cut -d ' ' -f 1
}

# installs DESCRIPTION ARGUMENTS...
installs() {
    rm -f "$installed"
    "$SCENEGATE_BIN" plugin add "${@:2}" >/dev/null
    cmp "$installed" "$plugin"
    echo "ok $1"
}

# refuses WORDS ARGUMENTS...: `scenegate plugin ARGUMENTS` fails with those words, and installs nothing.
refuses() {
    rm -f "$installed"
    if "$SCENEGATE_BIN" plugin "${@:2}" >said 2>&1; then fail "${*:2} succeeded"; fi
    grep --quiet --fixed-strings --ignore-case "$1" said || fail "${*:2} did not say '$1': $(cat said)"
    [[ ! -e $installed ]] || fail "${*:2} installed a file"
    echo "ok refused: $1"
}

# Gives the address that a server prints once it listens.
await_address() {
    for _ in {1..300}; do
        grep --max-count 1 --only-matching --perl-regexp "$2\K127\.0\.0\.1:[1-9][0-9]*" "$1" && return
        sleep 0.1
    done
    fail "the server did not start: $(cat "$1")"
}

log_in() {
    mkdir -p docker
    jq --null-input --arg host "$registry" --arg login "ada:$1" '{auths: {($host): {auth: ($login | @base64)}}}' >docker/config.json
}

api() {
    curl --silent --show-error --fail --user ada:sesame "$@"
}

# upload REPOSITORY FILE MEDIA_TYPE: gives the blob's descriptor.
upload() {
    local place
    place=$(api --request POST --write-out '%header{location}' "http://$registry/v2/$1/blobs/uploads/")
    api --upload-file "$2" "$place&digest=sha256:$(digest_of "$2")"
    jq --null-input --arg type "$3" --arg digest "sha256:$(digest_of "$2")" --argjson size "$(stat --format %s "$2")" \
        '{mediaType: $type, digest: $digest, size: $size}'
}

# publish REPOSITORY LAYER_TYPE: as another program would, with no help from ours.
publish() {
    echo '{"architecture": "wasm", "os": "wasip2"}' >config.json
    jq --null-input --argjson config "$(upload "$1" config.json application/vnd.wasm.config.v0+json)" \
        --argjson layer "$(upload "$1" "$plugin" "$2")" --arg type "$manifest_type" \
        '{schemaVersion: 2, mediaType: $type, config: $config, layers: [$layer]}' |
        api --request PUT --header "Content-Type: $manifest_type" --data-binary @- "http://$registry/v2/$1/manifests/1"
}

digest=$(digest_of "$plugin")
wrong_digest=$(printf '0%.0s' {1..64})
manifest_type=application/vnd.oci.image.manifest.v1+json

htpasswd -Bbc passwords ada sesame 2>/dev/null
cat >registry.yml <<END
version: 0.1
storage: {filesystem: {rootdirectory: "$scratch/storage"}}
http: {addr: "127.0.0.1:0"}
auth: {htpasswd: {realm: test, path: "$scratch/passwords"}}
END
docker-registry serve registry.yml >registry.log 2>&1 &
servers+=($!)
registry=$(await_address registry.log 'listening on ')
reference=$registry/team/probe:1.0.0

refuses "docker login" push "$plugin" "$reference"
log_in wrong
refuses "docker login" push "$plugin" "$reference"
log_in sesame
refuses "not a usable plugin" push ./registry.yml "$reference"
pinned=$("$SCENEGATE_BIN" plugin push "$plugin" "$reference" --json | jq --exit-status --raw-output .pinnedReference)

# What wkg and Wassette require of an artifact.
api --header "Accept: $manifest_type" "http://$registry/v2/team/probe/manifests/1.0.0" >manifest.json
jq --exit-status --arg layer "sha256:$digest" --arg type "$manifest_type" '.mediaType == $type
    and .config.mediaType == "application/vnd.wasm.config.v0+json"
    and [.layers[] | .mediaType, .digest] == ["application/wasm", $layer]' manifest.json >/dev/null
api "http://$registry/v2/team/probe/blobs/$(jq --raw-output .config.digest manifest.json)" |
    jq --exit-status --arg layer "sha256:$digest" '.architecture == "wasm" and .os == "wasip2" and .layerDigests == [$layer]
        and (.created | fromdate > 0) and .component.exports == ["scenegate:plugin/tools@1.1.0"]
        and any(.component.imports[]; . == "scenegate:plugin/editor@1.1.0")' >/dev/null
echo "ok the pushed artifact has the CNCF layout"

installs "by the manifest's digest" "oci://$pinned"
# Nothing listens on port 0, so this fails if the proxy is used.
http_proxy=http://127.0.0.1:0 installs "by tag, past a proxy" "$reference" --sha256 "$digest"
"$SCENEGATE_BIN" plugin inspect probe --json | jq --exit-status --arg source "oci://$reference" '.plugin.source == $source' >/dev/null
"$SCENEGATE_BIN" allow add probe.echo >/dev/null
"$SCENEGATE_BIN" probe echo --text hello --json | jq --exit-status .success >/dev/null
echo "ok the pulled plugin names its source, and runs"

publish other/tool application/wasm
installs "another program's artifact" "$registry/other/tool:1"
publish other/image application/vnd.oci.image.layer.v1.tar
refuses "0 layers of type application/wasm" add "$registry/other/image:1"
refuses "It was not used" add "$reference" --sha256 "$wrong_digest"
refuses "manifest unknown" add "$registry/team/probe:9"

head --bytes 1100000 /dev/zero >large.wasm
plugin=$scratch/large.wasm publish other/large application/wasm
printf '[limits]\nmax_component_mib = 1\n' >small.toml
refuses "larger than the limit of 1 MiB" add "$registry/other/large:1" --config small.toml

# on HOME CODE WORDS ARGUMENTS...: scenegate, run in that home's clone of the game, exits so and says those words.
on() {
    local code=0
    (cd "$1/Game" && SCENEGATE_HOME=$scratch/$1/home exec "$SCENEGATE_BIN" "${@:4}") >said 2>&1 || code=$?
    if [[ $code != "$2" ]] || ! grep --quiet --fixed-strings "$3" said; then fail "${*:4} exited with $code: $(cat said)"; fi
}

# rebuild FILE LETTER: gives a component other bytes and the same manifest, by adding a custom section.
rebuild() {
    printf '\0\2\1%s' "$2" >>"$1"
}

# The lead lists what is installed in the studio file, and the developer pulls that commit.
roll_out() {
    on lead 0 "Signed it" studio write --key "$scratch/studio"
    cp -R lead/Game/.scenegate developer/Game
}

for name in studio stranger; do ssh-keygen -q -t ed25519 -N '' -f "$name"; done
for machine in lead developer; do
    mkdir "$machine"
    cp -R "$project" "$machine/Game"
    on "$machine" 0 "Added" publisher add studio "$scratch/studio.pub" --studio
done
build=$scratch/build.wasm
tool=$registry/studio/probe
cp "$plugin" "$build"
rebuild "$build" a

on lead 0 "signed with the key" plugin push "$build" "$tool:1" --sign "$scratch/studio"
api --header "Accept: $manifest_type" "http://$registry/v2/studio/probe/manifests/1" >manifest.json
jq --exit-status '[.layers[].mediaType] == ["application/wasm"]' manifest.json >/dev/null
jq --join-output '.annotations["scenegate.signature"]' manifest.json >pushed.sig
ssh-keygen -q -Y verify -f <(echo "me $(cat studio.pub)") -I me -n scenegate-plugin -s pushed.sig <"$build"
on lead 0 "by studio" plugin add "$tool:1"
on lead 0 "Allowed probe.echo" allow add probe.echo --publisher
roll_out
on developer 1 "not been accepted" sync --check
on developer 0 "Installed probe" sync
on developer 0 "hello" probe echo --text hello
echo "ok an author signs and pushes, and an empty home syncs and runs the tool"

rebuild "$build" b
on lead 0 "Pushed" plugin push "$build" "$tool:2" --sign "$scratch/studio"
on lead 0 "probe.echo stays allowed" plugin add "$tool:2"
roll_out
on developer 0 "Updated probe" sync
on developer 0 "Already up to date" sync
on developer 0 "hello" probe echo --text hello
echo "ok a signed update keeps its entry"

cp "$build" "$scratch/tampered.wasm"
rebuild tampered.wasm c
on lead 0 "Pushed" plugin push "$scratch/tampered.wasm" "$tool:3" --sign "$scratch/stranger"
on lead 3 "by an unknown key" plugin add "$tool:3"
# The stranger's bytes, under the signature that the studio made of its own.
api --header "Accept: $manifest_type" "http://$registry/v2/studio/probe/manifests/3" |
    jq --rawfile signature pushed.sig '.annotations["scenegate.signature"] = $signature' |
    api --request PUT --header "Content-Type: $manifest_type" --data-binary @- "http://$registry/v2/studio/probe/manifests/4"
on lead 3 "does not match its signature" plugin add "$tool:4" --force
on lead 0 "probe.echo is no longer exempt" plugin add "$tool:3" --force
roll_out
on developer 0 "no known publisher named \"studio\" has signed" sync
on developer 3 "was refused" probe echo --text hello
echo "ok a tampered file and a stranger's key get no entry"

perl -pi -e 's/script\.read/package.add/' "$build"
on lead 0 "has moved to other bytes" plugin push "$build" "$tool:3" --sign "$scratch/studio"
# The developer's copy lacks the signature that its entry needs, so sync fetches it again, and meets the other bytes.
on developer 3 "It was not used" sync
on lead 0 "LEAVES THE SANDBOX" plugin add "$tool:3"
roll_out
on developer 0 "asks for more" sync
on developer 3 "asks for more than the one that was allowed" probe echo --text hello
echo "ok an update that asks for more loses its entry"

on lead 0 "was signed, and no longer is" plugin push "$build" "$tool:3"
on lead 0 "Signed probe" plugin sign "$build" --key "$scratch/studio"
on lead 0 "signed with the key" plugin push "$build" "$tool:3"
# One custom section of 5 MiB, which is more than one chunk.
{ printf '\0\x80\x80\xc0\2\1x' && head --bytes $((5 * 1024 * 1024 - 2)) /dev/zero; } >>"$build"
on lead 3 "signature of other bytes" plugin push "$build" "$tool:5"
on lead 0 "Pushed" plugin push "$build" "$tool:5" --sign "$scratch/studio"
grep --quiet '"PUT /v2/studio/probe/blobs/' registry.log
if grep --quiet '"PATCH ' registry.log; then fail "a file was uploaded in chunks"; fi
echo "ok a signature beside a file is pushed with it, and each file goes up in one piece"

printf 'X' | dd of="storage/docker/registry/v2/blobs/sha256/${digest:0:2}/$digest/data" bs=1 seek=5000 conv=notrunc status=none
refuses "invalid digest" add "$reference"

key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1)
for authority in ca stranger; do
    openssl req -x509 "${key[@]}" -subj "/CN=$authority" -keyout "$authority.key" -out "$authority.pem" 2>/dev/null
done
openssl req -x509 "${key[@]}" -subj /CN=server -CA ca.pem -CAkey ca.key -keyout server.key -out server.pem \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE 2>/dev/null
# With -HTTP, each file is a whole response.
openssl s_server -HTTP -accept 127.0.0.1:0 -cert server.pem -key server.key >https.log 2>&1 </dev/null &
servers+=($!)
site=$(await_address https.log 'ACCEPT ')

# respond NAME STATUS HEADER [FILE]
respond() {
    printf 'HTTP/1.1 %s\r\n%s\r\nConnection: close\r\n\r\n' "$2" "$3" | cat - "${4:-/dev/null}" >"$1"
}

respond whole "200 OK" "Content-Length: $(stat --format %s "$plugin")" "$plugin"
cp whole 'whole?token=secret'
respond moved "302 Found" "Location: https://$site/whole"
respond downgraded "302 Found" "Location: http://$registry/v2/"
respond missing "404 Not Found" "Content-Length: 0"
respond cut "200 OK" "Content-Length: 9999999" "$plugin"
respond huge "200 OK" "Content-Length: 99999999999"
respond unsized "200 OK" "Content-Type: application/wasm" large.wasm

export SSL_CERT_FILE=$scratch/stranger.pem
refuses "certificate" add "https://$site/whole" --sha256 "$digest"
export SSL_CERT_FILE=$scratch/ca.pem
installs "from a URL" "https://ada:secret@$site/whole?token=secret" --sha256 "$digest"
"$SCENEGATE_BIN" plugin inspect probe --json | jq --exit-status --arg source "https://$site/whole" '.plugin.source == $source' >/dev/null
installs "after a redirect" "https://$site/moved" --sha256 "sha256:$digest"
refuses "It was not used" add "https://$site/whole" --sha256 "$wrong_digest"
refuses "scheme is not allowed" add "https://$site/downgraded" --sha256 "$digest"
refuses "404 Not Found" add "https://$site/missing" --sha256 "$digest"
refuses "cannot be downloaded" add "https://$site/cut" --sha256 "$digest"
refuses "larger than the limit of 64 MiB" add "https://$site/huge" --sha256 "$digest"
refuses "larger than the limit of 1 MiB" add "https://$site/unsized" --sha256 "$digest" --config small.toml

cp "$plugin" signed.wasm
ssh-keygen -q -Y sign -f studio -n scenegate-plugin signed.wasm
"$SCENEGATE_BIN" publisher add studio studio.pub >/dev/null
respond whole.sig "404 Not Found" "Content-Length: 0"
refuses "add --sha256" add "https://$site/whole"
respond whole.sig "200 OK" "Content-Type: text/plain" signed.wasm.sig
installs "from a URL, by the signature beside it" "https://$site/whole"
cp whole.sig unsized.sig
refuses "does not match its signature" add "https://$site/unsized"
