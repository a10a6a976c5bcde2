#!/bin/sh
# Builds helm and strictdecode from Go modules, once, and prints the directory that holds them.
set -eu
cd "$(dirname "$0")"
export GOWORK=off CGO_ENABLED=0

dir="${XDG_CACHE_HOME:-$HOME/.cache}/jobgate/helm-$(cat go.mod go.sum build.sh strictdecode/*.go | cksum | cut -d' ' -f1)"
if [ ! -d "$dir" ]; then
	echo "building helm (a few minutes, once)" >&2
	version=$(go list -m -f '{{.Version}}' helm.sh/helm/v4)
	go build -ldflags "-s -w -X helm.sh/helm/v4/internal/version.version=$version" -o "$dir.$$/" helm.sh/helm/v4/cmd/helm ./strictdecode
	mv "$dir.$$" "$dir"
fi
echo "$dir"
