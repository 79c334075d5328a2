namespace: garden
resources:
  - rbac.yaml
  - deployment.yaml
# The generated name changes with the content, which restarts the weeder: it reads the file only once.
configMapGenerator:
  - name: weeder
    namespace: garden
    files: [config.yaml]
