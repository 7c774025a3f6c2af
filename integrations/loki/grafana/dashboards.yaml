apiVersion: 1
providers:
  - name: vault-graph
    type: file
    options:
      path: /dashboards
