resources:
  - deletion.yaml
