apiVersion: 1

datasources:
  - name: Prometheus
    uid: tacit-prometheus
    type: prometheus
    access: proxy
    # Grafana fills this in from its environment.
    url: $PROMETHEUS_URL
    isDefault: true
