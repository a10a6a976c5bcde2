#!/bin/sh
# Builds one image name for all the binaries of `make linux-binaries`: image.sh BUILDER IMAGE ARCH...
set -eu
cd "$(dirname "$0")/.."
builder=$1 image=$2
shift 2

if [ "$builder" = docker ]; then
	platforms=$(printf 'linux/%s,' "$@")
	exec docker build --platform "${platforms%,}" --tag "$image" --file Dockerfile bin/release
fi

# A manifest list left by an earlier build would be added to.
"$builder" manifest rm "$image" >/dev/null 2>&1 || true
for arch; do
	"$builder" build --platform "linux/$arch" --manifest "$image" --file Dockerfile bin/release
done
