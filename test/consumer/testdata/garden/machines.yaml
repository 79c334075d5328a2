# Several files may each hold a part of one object.
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: aws}
spec:
  machineTypes:
    - {name: m8i.large, cpu: "2", gpu: "0", memory: 8Gi}
