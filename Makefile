PREFIX  ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X github.com/tacit-memory/tacit/internal/app.version=$(VERSION)
export CGO_ENABLED := 0

.PHONY: build install test lint demo bench

build: ## write the programs to bin/
	go build -ldflags '$(LDFLAGS)' -o bin/tacit ./cmd/tacit
	go build -ldflags '$(LDFLAGS)' -o bin/tacit-hook ./cmd/hook
	go build -ldflags '$(LDFLAGS)' -o bin/tacit-worker ./cmd/worker
	go build -ldflags '$(LDFLAGS)' -o bin/tacit-scheduler ./cmd/scheduler

install: build ## put them in PREFIX/bin
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/tacit* '$(DESTDIR)$(PREFIX)/bin'

test: ## run every test, and name those skipped for a missing program
	go test ./...

lint:
	go vet ./...
	golangci-lint run

demo: ## run the real pipeline on sample transcripts in a scratch home
	@go run ./test/demo

bench: ## ONLY=hooks,soak picks sections; DATA=DIR adds real transcripts; MODEL=DIR adds an embedding model
	@go run ./test/bench -only '$(ONLY)' -data '$(DATA)' -model '$(MODEL)'
