#!/bin/sh
# Builds the test control plane from Go modules, once, and prints the directory that holds it.
# Binaries that $KUBEBUILDER_ASSETS already has are not built.
set -eu
cd "$(dirname "$0")"
export GOWORK=off CGO_ENABLED=0

dir="${XDG_CACHE_HOME:-$HOME/.cache}/jobgate/controlplane-$(cat go.mod go.sum build.sh | cksum | cut -d' ' -f1)"
mkdir -p "$dir"

build() {
	if [ -x "$dir/$1" ] || { [ -n "${KUBEBUILDER_ASSETS:-}" ] && [ -x "$KUBEBUILDER_ASSETS/$1" ]; }; then
		return
	fi
	echo "building $1 (all five take about 10 minutes, once)" >&2
	version=$(go list -m -f '{{.Version}}' k8s.io/kubernetes)
	go build -ldflags "-s -w -X k8s.io/component-base/version.gitVersion=$version" -o "$dir/$1.$$" "$2"
	mv "$dir/$1.$$" "$dir/$1"
}

build etcd go.etcd.io/etcd/server/v3
build kube-apiserver k8s.io/kubernetes/cmd/kube-apiserver
build kube-controller-manager k8s.io/kubernetes/cmd/kube-controller-manager
build kubectl k8s.io/kubernetes/cmd/kubectl
build jobset sigs.k8s.io/jobset
echo "$dir"
