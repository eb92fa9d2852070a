apiVersion: 1

providers:
  - name: tacit
    type: file
    options:
      path: /etc/grafana/dashboards
