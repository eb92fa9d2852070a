PREFIX  ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X github.com/tacit-memory/tacit/internal/build.version=$(VERSION)
export CGO_ENABLED := 0

.PHONY: model build install dist clients test chaos lint lint-page demo team-demo bench eval real-model simulate

build: ## write the programs to bin/
	go build -ldflags '$(LDFLAGS)' -o bin/tacit ./cmd/tacit
	go build -ldflags '$(LDFLAGS)' -o bin/tacit-hook ./cmd/hook
	go build -ldflags '$(LDFLAGS)' -o bin/tacit-worker ./cmd/worker
	go build -ldflags '$(LDFLAGS)' -o bin/tacit-scheduler ./cmd/scheduler

install: build ## put them in PREFIX/bin
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/tacit* '$(DESTDIR)$(PREFIX)/bin'
	@case ":$$PATH:" in *':$(PREFIX)/bin:'*) ;; *) echo 'Add $(PREFIX)/bin to your PATH, so that the shell finds tacit.' ;; esac

PLATFORMS ?= $(foreach system,linux darwin windows,$(system)/amd64 $(system)/arm64)
dist: ## write release archives, Debian packages and checksums to dist/
	go run ./deploy/dist -version '$(VERSION)' -ldflags '$(LDFLAGS)' $(DISTFLAGS) $(PLATFORMS)

clients: ## install the real coding agents that test/clients runs, in .cache/clients
	npm install --prefix .cache/clients --no-audit --no-fund --save-exact $$(cat test/clients/versions.txt)

test: ## run every test, and name those skipped for a missing program
	@mkdir -p .cache
	go run gotest.tools/gotestsum@v1.13.0 --format-hide-empty-pkg --jsonfile .cache/tests.json -- -count=1 -timeout 20m ./...

KILLS ?= 200
chaos: ## the fault tests at length; KILLS= and SEED= vary them
	go test ./test -run '^TestChaos' -count 1 -timeout 1h -v -chaos.kills $(KILLS) -chaos.seed $(or $(SEED),$$(date +%s))

lint:
	go vet ./...
	golangci-lint run

lint-page: ## lint the page's script and style sheet, and check the script's types; needs Node
	npx --yes @biomejs/biome@2.6.12 lint --error-on-warnings internal/web/assets
	npx --yes --package typescript@5.9.3 tsc --project internal/web

demo: ## run the real pipeline on sample transcripts in a scratch home
	@go run ./test/demo

team-demo: ## start a team's stack from local programs, and walk two scratch homes through it
	@go run ./test/teamdemo

bench: ## ONLY=hooks,soak picks sections; DATA=DIR adds real transcripts; MODEL=DIR adds an embedding model
	@go run ./test/bench -only '$(ONLY)' -data '$(DATA)' -model '$(MODEL)'

model: build ## download the embedding model that some tests need
	TACIT_HOME='$(CURDIR)/.cache/embedding' bin/tacit model pull

eval: ## measure judgement on the labelled sets in DATA=DIR; ONLY= picks sections; MODEL=DIR spares a download; SOURCES=a,b scores their corrections apart
	@go run ./test/eval -only '$(ONLY)' -data '$(DATA)' -model '$(MODEL)' -sources '$(SOURCES)'

real-model: ## run the observer on llama.cpp: MODEL=file.gguf [LLAMA_ARGS=...]
	go run ./test/realmodel -model '$(MODEL)' -- $(LLAMA_ARGS)

simulate: ## measure how often a proof's verdict is right, on seeded histories
	@go run ./test/simulate
