# A change of the plan touches only labels.
metadata:
  labels: {kyma-project.io/broker-plan-id: plan-free, kyma-project.io/broker-plan-name: free}
