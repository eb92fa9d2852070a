global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

# List every process. The rules find roles by tacit_role_info, so the jobs may have any names.
# For a daemon, set metrics.addr in its config.toml and list that address alone.
scrape_configs:
  - job_name: tacit-worker
    static_configs:
      - targets: ["127.0.0.1:9731"]
  - job_name: tacit-scheduler
    static_configs:
      - targets: ["127.0.0.1:9732"]
