# Every target sets up what it needs first. CONTRIBUTING.md describes the main ones.
.PHONY: run dev build frontend install uninstall package package-macos icons screenshot clean
.PHONY: lint lint-go lint-frontend lint-integrations lint-scripts format generate cross fuzz bench soak
.PHONY: test test-go test-go-race test-go-plain test-frontend test-e2e test-integrations runtimes
.PHONY: test-clients test-restart test-try test-servers test-notifications test-jaeger test-wine test-packages
.DEFAULT_GOAL := build

# So that the targets, the programs that tests build, and all clones share what Go has compiled.
export GOFLAGS := $(shell go env GOFLAGS 2>/dev/null) -trimpath

BIN := build/bin
BIOME := frontend/node_modules/.bin/biome
GOLANGCI_VERSION := v2.15.0
GOLANGCI := build/tools/golangci-lint-$(GOLANGCI_VERSION)
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := build/tools/actionlint-$(ACTIONLINT_VERSION)
JAEGER_VERSION := v1.75.0
JAEGER := build/tools/jaeger-$(JAEGER_VERSION)
NFPM_VERSION := v2.48.0
NFPM := build/tools/nfpm-$(NFPM_VERSION)
WINRES_VERSION := v0.3.3
WINRES := build/tools/go-winres-$(WINRES_VERSION)
# The system's Python is the one that sees the packages of build/setup.sh.
PYTHON := /usr/bin/python3

ifeq ($(shell uname -s),Darwin)
HAS_DISPLAY := yes
# The usual temporary folder is long and behind a symbolic link, so tests would meet their files under two names.
test test-go test-go-race test-go-plain: export TMPDIR := /private/tmp
else
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)
endif

ifneq ($(HAS_DISPLAY),)
run: build
	$(BIN)/sightglass-app
else
run: $(BIN)/sightglass
	$(BIN)/sightglass ui
endif

# Vite serves the page, so this binary need not wait for the front end to be built.
dev: frontend/node_modules/.stamp e2e/node_modules/.stamp
	build/compile.sh sightglass build/tools/dev/sightglass
	@exec node e2e/dev/main.mjs build/tools/dev/sightglass

build: $(BIN)/sightglass $(BIN)/sightglass-app

# Go knows best whether a binary is up to date, so it is always asked.
$(BIN)/sightglass: frontend
	build/compile.sh sightglass $@

$(BIN)/sightglass-app: frontend
	build/setup.sh window
	build/compile.sh sightglass-app $@

# PREFIX, DESTDIR and VERSION reach the scripts in the environment, so a path needs no quoting here.
install: build
	@build/install.sh

uninstall:
	@build/install.sh --remove

ifeq ($(shell uname -s),Linux)
package: build $(NFPM) $(WINRES)
	build/setup.sh package
	build/package.sh $(NFPM) $(WINRES)
else
package:
	@echo 'These packages are built on Linux. On a Mac, run `make package-macos`.' >&2; exit 2
endif

package-macos:
	@build/macos/package.sh

icons:
	build/icon/render.sh

frontend: frontend/dist/index.html

frontend/dist/index.html: frontend/node_modules/.stamp $(shell find frontend/src frontend/public frontend/index.html frontend/vite.config.ts)
	cd frontend && npm run --silent build

%/node_modules/.stamp: %/package-lock.json
	build/setup.sh node
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# Many Go tests mostly wait for a process or a timer, so three jobs fill two cores.
# The tests in e2e/ run two files at once, and on two cores become unsteady if anything else runs beside them.
test: build
	build/setup.sh python shells readers race tests pytest
	$(MAKE) -j3 test-go test-integrations test-frontend
	$(MAKE) test-e2e

# The race detector makes a test several times slower, so it is kept for the packages whose goroutines share state.
RACY := ^sightglass/(app|proxy|internal/(actions|debuglog|mcpserver|playback/(mock|replay)|process|protocol/mcpclient|relay|sessions))(/|$$)
# `make lint` has vetted the code. The slowest packages are named first, so that none is left to run alone at the end.
GO_TEST := go test -vet=off -parallel 4

test-go: test-go-race test-go-plain

test-go-race: runtimes
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 $(GO_TEST) -race ./app ./proxy $$(go list ./... | grep -E '$(RACY)')

test-go-plain: runtimes
	CGO_ENABLED=0 $(GO_TEST) ./internal/doctor ./internal/cli $$(go list ./... | grep -Ev '$(RACY)')

runtimes: e2e/node_modules/.stamp
	build/setup.sh python shells readers race
	build/runtimes.sh

test-frontend: frontend/node_modules/.stamp
	cd frontend && npm test --silent

test-e2e: build runtimes
	build/setup.sh tests
	CGO_ENABLED=0 go build -o build/tools/ ./tools/oauthserver
	cd e2e && npm test --silent

test-integrations: $(BIN)/sightglass
	build/setup.sh pytest
	$(PYTHON) -m pytest -q -p no:cacheprovider integrations/tests

test-clients: $(BIN)/sightglass e2e/node_modules/.stamp build/tools/clients/.stamp
	build/setup.sh tests
	cd e2e && TASK=clients tasks/clients/isolated.sh npx vitest run

SDK_PYTHON ?= $(CURDIR)/build/tools/python-sdk/bin/python

test-restart: $(BIN)/sightglass e2e/node_modules/.stamp $(SDK_PYTHON)
	build/setup.sh tests
	cd e2e && TASK=restart SDK_PYTHON=$(SDK_PYTHON) npx vitest run

$(CURDIR)/build/tools/python-sdk/bin/python:
	micromamba create -y -p $(CURDIR)/build/tools/python-sdk -c conda-forge 'mcp<2'

build/tools/clients/.stamp: e2e/tasks/clients/package.json
	build/setup.sh node
	mkdir -p $(@D) && cp $< $(@D)
	cd $(@D) && npm install --ignore-scripts --no-audit --no-fund --no-package-lock
	touch $@

test-try: $(BIN)/sightglass e2e/node_modules/.stamp build/tools/fastmcp/bin/python
	build/setup.sh tests
	cd e2e && TASK=try tasks/clients/isolated.sh npx vitest run

build/tools/fastmcp/bin/python:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/tools/fastmcp --channel conda-forge fastmcp

test-servers: $(BIN)/sightglass e2e/node_modules/.stamp build/tools/servers/.stamp
	build/setup.sh tests
	cd e2e && TASK=servers tasks/clients/isolated.sh npx vitest run

build/tools/servers/.stamp: e2e/tasks/servers/package.json
	build/setup.sh node
	mkdir -p $(@D) && cp $< $(@D)
	cd $(@D) && npm install --ignore-scripts --omit=optional --no-audit --no-fund --no-package-lock
	touch $@

test-notifications: build e2e/node_modules/.stamp
	build/setup.sh tests notifications
	cd e2e && TASK=notifications npx vitest run

test-jaeger: $(BIN)/sightglass e2e/node_modules/.stamp $(JAEGER)
	cd e2e && TASK=jaeger JAEGER=$(CURDIR)/$(JAEGER) npx vitest run

$(JAEGER):
	mkdir -p $(@D)
	tools/jaeger/build.sh $(JAEGER_VERSION) $(CURDIR)/$@

test-wine:
	tools/wine/run.sh

test-packages: package e2e/node_modules/.stamp
	build/setup.sh tests wine
	cd e2e && TASK=packages npx vitest run

lint: lint-go lint-frontend lint-integrations lint-scripts

lint-go: $(GOLANGCI) frontend
	CGO_ENABLED=0 $(GOLANGCI) run

lint-frontend: frontend/node_modules/.stamp
	$(BIOME) ci --error-on-warnings
	cd frontend && npm run --silent typecheck

lint-integrations: $(ACTIONLINT)
	build/setup.sh linters
	$(PYTHON) -m mypy --strict --cache-dir build/tools/mypy integrations/pytest/src/pytest_sightglass integrations/tests examples/notes
	$(PYTHON) -m flake8 --max-line-length 120 --extend-exclude .venv,build integrations examples
	shellcheck integrations/action/*.sh
	integrations/action/lint.sh "$(CURDIR)/$(ACTIONLINT)"

lint-scripts: $(ACTIONLINT)
	build/setup.sh linters
	shellcheck .ci/run e2e/tasks/*.sh e2e/tasks/clients/*.sh build/*.sh build/icon/*.sh build/linux/*.sh build/macos/*.sh build/windows/*.sh tools/*.sh tools/*/*.sh
	$(ACTIONLINT) .github/workflows/*.yml

format: frontend/node_modules/.stamp
	gofmt -w $$(git ls-files -co --exclude-standard '*.go')
	$(BIOME) check --write

generate:
	UPDATE=1 go test $$(git grep -l --untracked '^func TestGenerated' | xargs dirname | sort -u | sed 's|^|./|') -run '^TestGenerated'

fuzz:
	tools/fuzz.sh

# The results are kept, so that Go links them again only after a change.
cross: frontend
	for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$$os go build -ldflags '-s -w' -o build/tools/cross/$$os/ ./cmd/sightglass || exit 1; done
	for os in darwin windows; do CGO_ENABLED=0 GOOS=$$os go vet ./... || exit 1; done
	GOOS=windows build/compile.sh sightglass-app build/tools/cross/windows/sightglass-app.exe

bench: build e2e/node_modules/.stamp
	build/setup.sh tests
	tools/bench/all.sh $(BIN)/sightglass

soak: $(BIN)/sightglass e2e/node_modules/.stamp
	build/setup.sh tests
	go build -o build/tools/ ./tools/bench/soak
	build/tools/soak -duration $(or $(DURATION),30m) $(BIN)/sightglass

screenshot: $(BIN)/sightglass e2e/node_modules/.stamp
	build/setup.sh tests
	CGO_ENABLED=0 go build -o build/tools/ ./tools/oauthserver
	cd e2e && TASK=screenshot tasks/clients/isolated.sh tasks/screenshot.sh npx vitest run

$(GOLANGCI):
	GOBIN="$(CURDIR)/build/tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv build/tools/golangci-lint $@

$(ACTIONLINT):
	GOBIN="$(CURDIR)/build/tools" go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)
	mv build/tools/actionlint $@

$(NFPM):
	GOBIN="$(CURDIR)/build/tools" CGO_ENABLED=0 go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
	mv build/tools/nfpm $@

$(WINRES):
	GOBIN="$(CURDIR)/build/tools" CGO_ENABLED=0 go install github.com/tc-hib/go-winres@$(WINRES_VERSION)
	mv build/tools/go-winres $@

clean:
	rm -rf $(BIN) build/dist frontend/dist/assets frontend/dist/index.html
