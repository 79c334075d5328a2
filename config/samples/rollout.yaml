# Upgrades the plan aws in three stages. docs/rollouts.md explains each field.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: RuntimeRollout
metadata:
  name: kubernetes-1-35
  namespace: kcp-system
spec:
  selector:
    matchLabels: {kyma-project.io/broker-plan-name: aws}
  change:
    kubernetesVersion: "1.35.2"
  maintenanceWindows: Respect
  stages:
    - name: canary
      selector:
        matchLabels: {ring: canary}
      soak: 1h
    - name: early
      limit: 5%
      maxConcurrent: 20
      soak: 24h
    - name: rest
      maxConcurrent: 100
      approval: true
