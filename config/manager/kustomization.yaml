resources:
  - manager.yaml
  - service.yaml
  - policies.yaml
