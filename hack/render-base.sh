#!/bin/sh
# Prints the kustomize base: the chart with its defaults, but for the ConfigMap, which kustomize makes.
set -eu
cd "$(dirname "$0")/.."
tools=$(hack/helm/build.sh)

echo '# Rendered from chart/ by `make generate`. Do not edit.'
"$tools/helm" template jobgate manifests/chart --namespace jobgate-system --set existingConfigMap=jobgate
