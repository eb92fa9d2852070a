# The configuration for ../compose.yaml, whose DNS gives an address for each replica of a service.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: tacit
    dns_sd_configs:
      - { names: [server, worker, scheduler], type: A, port: 9731 }
