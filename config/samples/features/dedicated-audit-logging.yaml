# In KCP: a tenant as the audit log manager provides it. It is free once its status.state is
# RegistrationReady or SiemApproved. A Runtime asks for one with spec.auditLogAccessEnabled: true.
apiVersion: auditlogmanager.kyma-project.io/v1beta1
kind: AuditLog
metadata:
  name: tenant
  namespace: kcp-system
spec:
  platformRegion: cf-eu10
  regions: [eu-central-1]
  subaccountID: tenant-subaccount
  retentionDays: 90
  config:
    serviceURL: https://dedicated.audit.example.org
    gardenerSecretName: dedicated-auditlog-secret
    readCredsSecretName: tenant-reader
---
apiVersion: v1
kind: Secret
metadata:
  name: tenant-reader
  namespace: kcp-system
stringData:
  token: replace-me
