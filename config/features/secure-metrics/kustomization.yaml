resources:
  - kcp.yaml
