# The JobSet module needs Go 1.27. Any Go from 1.21 on fetches this toolchain by itself.
export GOTOOLCHAIN := go1.27.3
export CGO_ENABLED := 0

LISTEN ?= 127.0.0.1:9443
METRICS_LISTEN ?= 127.0.0.1:8080
IMAGE ?= jobgate:dev

LINT_VERSION := v2.15.0
LINT_DIR := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/jobgate/golangci-lint-$(LINT_VERSION)

.PHONY: build run test test-unit controlplane lint generate bench image

build:
	go build -ldflags '-s -w' -o bin/jobgate ./cmd/jobgate

run: build
	@go run ./hack/devcert bin/certs
	@printf '\nIn another terminal, from this directory:\n\n  %s\n\n' \
	  "bin/jobgate review examples/denied.yaml | curl -sS --cacert bin/certs/tls.crt -H 'Content-Type: application/json' --data-binary @- https://$(LISTEN)/validate"
	@bin/jobgate serve --listen $(LISTEN) --metrics-listen $(METRICS_LISTEN) --cert-dir bin/certs --drain-delay 0 $(if $(CONFIG),--config $(CONFIG))

# The control plane's tests run binaries and read manifests that Go's test cache cannot see.
test: controlplane
	go test -count=1 -timeout 30m ./...

test-unit:
	go test $$(go list ./... | grep -v '/jobgate/test')

controlplane:
	@hack/controlplane/build.sh >/dev/null

lint: $(LINT_DIR)/golangci-lint
	go vet ./...
	$(LINT_DIR)/golangci-lint run ./...

$(LINT_DIR)/golangci-lint:
	GOBIN=$(LINT_DIR) GOWORK=off go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

generate:
	go generate ./...
	go run ./cmd/jobgate checks --markdown >docs/checks.md.new && mv docs/checks.md.new docs/checks.md

bench: controlplane
	go test -p 1 -run '^$$' -bench . -benchmem -timeout 30m ./...

image:
	GOOS=linux go build -ldflags '-s -w' -o bin/linux/jobgate ./cmd/jobgate
	docker build --tag $(IMAGE) --file Dockerfile bin/linux
