# A team's whole stack. Copy .env.example to .env, fill it in, and run `docker compose up -d --build`.
# Only the API is published beyond this machine.
x-tacit: &tacit
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-settings: &settings
  TACIT_DATABASE_URL: postgres://tacit:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/tacit?sslmode=disable
  TACIT_REDIS_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0
  TACIT_METRICS_ADDR: ":9731"
  TACIT_WORKER_CONCURRENCY: ${TACIT_WORKER_CONCURRENCY:-}
  TACIT_BUDGET_DAILY_TOKENS: ${TACIT_BUDGET_DAILY_TOKENS:-}
  TACIT_POOL_DAILY_TOKENS: ${TACIT_POOL_DAILY_TOKENS:-}
  TACIT_POOL_MODEL_CALLS: ${TACIT_POOL_MODEL_CALLS:-}
  TACIT_STEERING_DAILY_ANALYSES: ${TACIT_STEERING_DAILY_ANALYSES:-}
  TACIT_POOL_REQUESTS_PER_SECOND: ${TACIT_POOL_REQUESTS_PER_SECOND:-}

services:
  server:
    <<: *tacit
    command: [tacit, team, serve, --listen, ":8443", --tls-cert, /tls/cert.pem, --tls-key, /tls/key.pem]
    environment: *settings
    ports: ["8443:8443"]
    volumes: ["${TACIT_TLS_DIR:?set TACIT_TLS_DIR in .env}:/tls:ro"]

  worker:
    <<: *tacit
    command: [tacit-worker]
    scale: 2
    stop_grace_period: 1m
    environment:
      <<: *settings
      TACIT_LLM_BASE_URL: ${TACIT_LLM_BASE_URL:-}
      TACIT_LLM_MODEL: ${TACIT_LLM_MODEL:-}
      TACIT_LLM_API_KEY: ${TACIT_LLM_API_KEY:-}

  scheduler:
    <<: *tacit
    command: [tacit-scheduler]
    environment: *settings

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: tacit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["ledger:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, tacit], interval: 2s, retries: 60 }

  # It holds nothing that the ledger cannot give again, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s, retries: 60 }

  prometheus:
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus/compose.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/rules.yml:/etc/prometheus/rules.yml:ro
      - metrics:/prometheus

  grafana:
    image: grafana/grafana:11.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set GRAFANA_PASSWORD in .env}
      PROMETHEUS_URL: http://prometheus:9090
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro

  # It has no login, so it is read-only and on loopback. Tasks carry ids, never text.
  asynqmon:
    image: hibiken/asynqmon:0.7.2
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    environment:
      REDIS_ADDR: redis:6379
      REDIS_PASSWORD: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
      READ_ONLY: "true"
    depends_on: [redis]

volumes:
  ledger:
  metrics:
