# The audit log tenant of each provider and region.
aws:
  eu-central-1: {tenantID: aws-eu-central-1, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
  eu-west-2: {tenantID: aws-eu-west-2, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
  us-east-1: {tenantID: aws-us-east-1, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
  ap-south-1: {tenantID: aws-ap-south-1, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
azure:
  westeurope: {tenantID: azure-westeurope, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
  switzerlandnorth: {tenantID: azure-switzerlandnorth, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
gcp:
  europe-west3: {tenantID: gcp-europe-west3, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
  us-central1: {tenantID: gcp-us-central1, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
openstack:
  eu-de-1: {tenantID: openstack-eu-de-1, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
alicloud:
  cn-shanghai: {tenantID: alicloud-cn-shanghai, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
gdch:
  gdc-west1: {tenantID: gdch-gdc-west1, serviceURL: "https://audit.example.org", secretName: auditlog-secret}
