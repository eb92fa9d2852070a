version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - gocognit
    - gocritic
    - godot
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        domain-is-pure:
          files: ["**/domain/*.go", "!$test"]
          allow: [$gostd, gonum.org/v1/gonum]
          deny:
            - { pkg: os, desc: rules take values }
            - { pkg: net/http, desc: rules take values }
            - { pkg: database/sql, desc: rules take values }
        tasks-stay-light:
          files: ["**/tasks/*.go", "!$test"]
          allow: [$gostd, github.com/hibiken/asynq, github.com/tacit-memory/tacit/domain]
        imports-point-down:
          files: ["**/repo/*.go", "**/metrics/*.go", "!$test"]
          deny:
            - { pkg: github.com/tacit-memory/tacit/internal, desc: internal builds on this package }
        only-repo-knows-sql:
          files: ["!**/repo/**", "!**/test/**", "!$test"]
          deny:
            - { pkg: github.com/uptrace/bun, desc: add a method to repo }
            - { pkg: database/sql, desc: add a method to repo }
        only-llm-knows-providers:
          files: ["!**/internal/llm/**"]
          deny:
            - { pkg: github.com/openai/openai-go, desc: go through internal/llm }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tacit-memory/tacit]
