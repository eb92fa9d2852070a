version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - forbidigo
    - gochecknoinits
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
    forbidigo:
      forbid:
        - { pattern: ^time\.(Now|Since|Until)$, msg: rules take the time as a value }
    depguard:
      rules:
        domain-is-pure:
          files: ["${base-path}/domain/**", "!$test"]
          allow: [$gostd, gonum.org/v1/gonum]
          deny:
            - { pkg: os, desc: rules take values }
            - { pkg: net/http, desc: rules take values }
        tasks-stay-light:
          files: ["${base-path}/tasks/**", "!$test"]
          allow: [$gostd, github.com/hibiken/asynq, github.com/tacit-memory/tacit/domain]
        the-hook-stays-light:
          files: ["${base-path}/cmd/hook/**", "${base-path}/internal/{build,home,hook,jsonscan,spool}/**", "!$test"]
          allow:
            - $gostd
            - github.com/hibiken/asynq
            - github.com/redis/go-redis
            - github.com/tidwall/gjson
            - golang.org/x/sys/unix
            - github.com/tacit-memory/tacit/domain
            - github.com/tacit-memory/tacit/internal/build
            - github.com/tacit-memory/tacit/internal/home
            - github.com/tacit-memory/tacit/internal/hook
            - github.com/tacit-memory/tacit/internal/jsonscan
            - github.com/tacit-memory/tacit/internal/spool
            - github.com/tacit-memory/tacit/tasks
        repo-and-metrics-build-on-domain:
          files: ["${base-path}/{repo,metrics}/*.go", "!$test"]
          deny:
            - { pkg: github.com/tacit-memory/tacit/internal, desc: internal builds on this package }
            - { pkg: github.com/tacit-memory/tacit/metrics, desc: internal joins the two }
            - { pkg: github.com/tacit-memory/tacit/repo, desc: internal joins the two }
            - { pkg: github.com/tacit-memory/tacit/tasks, desc: internal joins the two }
        the-product-links-no-test-code:
          files: ["${base-path}/{cmd,internal,repo,metrics}/**", "!$test"]
          deny:
            - { pkg: github.com/tacit-memory/tacit/test, desc: only tests use it }
        only-repo-knows-sql:
          files: ["!${base-path}/{repo,test}/**", "!$test"]
          deny:
            - { pkg: github.com/uptrace/bun, desc: add a method to repo }
            - { pkg: database/sql, desc: add a method to repo }
            - { pkg: modernc.org/sqlite, desc: add a method to repo }
        only-agent-knows-clients:
          files: ["!${base-path}/{internal/agent,test}/**", "!$test"]
          deny:
            - { pkg: github.com/tacit-memory/tacit/internal/agent/claudecode, desc: go through agent.Client }
            - { pkg: github.com/tacit-memory/tacit/internal/agent/codex, desc: go through agent.Client }
            - { pkg: github.com/tacit-memory/tacit/internal/agent/gemini, desc: go through agent.Client }
        services-know-no-front:
          files: ["${base-path}/internal/**", "!${base-path}/internal/{cli,daemon}/**", "!$test"]
          deny:
            - { pkg: github.com/tacit-memory/tacit/internal/cli, desc: move what both need into a service }
            - { pkg: github.com/tacit-memory/tacit/internal/daemon, desc: move what both need into a service }
            - { pkg: github.com/tacit-memory/tacit/internal/mcp, desc: move what both need into a service }
            - { pkg: github.com/tacit-memory/tacit/internal/queueui, desc: only the tacit command links it }
            - { pkg: github.com/tacit-memory/tacit/internal/web, desc: move what both need into a service }
        only-programs-know-the-wiring:
          files: ["${base-path}/internal/**", "!${base-path}/internal/{cli,daemon,doctor,service,web}/**", "!$test"]
          deny:
            - { pkg: github.com/tacit-memory/tacit/internal/app, desc: take the parts that you need }
            - { pkg: github.com/spf13/cobra, desc: parse in internal/cli }
        services-know-no-queue:
          files: ["${base-path}/{internal,repo,metrics}/**", "!${base-path}/internal/{app,hook,queue,queueui,team/pool}/**", "!$test"]
          deny:
            - { pkg: github.com/hibiken/asynq, desc: make a job due in the ledger }
            - { pkg: github.com/redis/go-redis, desc: make a job due in the ledger }
        only-llm-knows-providers:
          files: ["${base-path}/{internal,repo}/**", "!${base-path}/internal/{app,cli,daemon,embed,llm,queueui,team,web}/**", "!$test"]
          deny:
            - { pkg: net/http, desc: go through internal/llm }
        services-run-no-program:
          files: ["${base-path}/{internal,repo,metrics}/**", "!${base-path}/internal/{cli,doctor,home,install,llm,redact/gen}/**", "!$test"]
          deny:
            - { pkg: os/exec, desc: go through internal/llm }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], path-except: ^domain/ }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tacit-memory/tacit]
