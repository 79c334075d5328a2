# This entry is added to the list of the sandbox's own CloudProfile.
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: aws}
spec:
  regions:
    - {name: eu-north-1, zones: [{name: eu-north-1a}]}
---
apiVersion: core.gardener.cloud/v1beta1
kind: Seed
metadata: {name: aws-stockholm}
spec:
  provider: {type: aws, region: eu-north-1, zones: [eu-north-1a]}
  networks: {nodes: 172.16.0.0/16, pods: 172.17.0.0/16, services: 172.18.0.0/16}
  ingress: {domain: stockholm.seeds.example.org, controller: {kind: nginx}}
  dns:
    provider:
      type: aws-route53
      credentialsRef: &dns {apiVersion: v1, kind: Secret, namespace: garden, name: seed-dns}
    internal: {type: aws-route53, domain: internal.example.org, credentialsRef: *dns}
