image: kim:latest
imagePullSecrets: []
replicas: 2

# The operator's configuration, as a mapping or as the text of a file. It is required.
# In a mapping, put versions in quotes: Helm reads 1.30 as 1.3.
#   config:
# The files audit-tenants.yaml and maintenance-windows.yaml beside it, in the same way.
#   auditTenants:
#   maintenanceWindows:
# These three have no default, since Helm warns of a value whose type is not that of its default.

# The Secret whose key "kubeconfig" gives access to the garden. The chart does not create it.
gardenSecret: kim-garden

# The limit of the deletion brake; 0 turns the brake off.
maxDeletionsPerHour: 20
# Further flags of the manager. Those of an optional feature bring its roles in KCP along.
extraArgs: []

# Go's memory limit, such as 450MiB. By default it is 70% of the container's.
goMemoryLimit: ""
# Enough for 10,000 Runtimes.
resources:
  requests: {cpu: 100m, memory: 640Mi}
  limits: {memory: 768Mi}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
priorityClassName: ""

metrics:
  # TLS, for those whom KCP allows. Bind the ClusterRole kim-metrics-reader to Prometheus's service account.
  secure: true
  # A Secret with tls.crt, tls.key and ca.crt, for the name kim-metrics.kcp-system.svc. Without it, the certificate is self-signed.
  certificateSecret: ""

# 'kimctl console' for a team, as the Service kim-console. Each visitor needs a bearer token that may list Runtimes; see docs/console.md.
console:
  enabled: false
  replicas: 1
  # The landscape's name on each page.
  title: KCP
  # With this, each Runtime's page links to its Shoot in Gardener's dashboard.
  gardenerDashboardURL: ""
  # A Secret with tls.crt and tls.key, for the name kim-console.kcp-system.svc. Without it, the certificate is self-signed.
  certificateSecret: ""
  # Enough for 10,000 Runtimes.
  resources:
    requests: {cpu: 100m, memory: 320Mi}
    limits: {memory: 512Mi}
  podAnnotations: {}
  podLabels: {}

# The ServiceMonitor, the alert rules and the dashboard. They need the CRDs of the Prometheus Operator.
monitoring: false
# Labels for those three objects. kube-prometheus-stack takes only those that have {release: ITS-RELEASE}.
monitoringLabels: {}
alerts:
  # Where docs/runbook.md is published. Each alert links to its entry, in the annotations runbook and runbook_url.
  runbookURL: ""
  # Labels for every alert, such as the team to route it to.
  labels: {}
  # In seconds, unless a comment says otherwise. On the command line, a fraction needs --set-json.
  thresholds:
    KimGardenFailing: 0.5 # The share of requests that fail.
    KimGardenBudgetExhausted: 10
    KimRuntimeFailed: 300
    KimRuntimeStuck: 2700
    KimDeletionStuck: 2700
    KimVersionExpiring: 2592000
    KimRolloutOverdue: 86400
    KimKubeconfigExpiring: 10800
    KimSeedCacheStale: 600
    KimShootsOutOfSync: 0 # The number of Shoots.
  # An outage of a Seed or a region is at least this many sick clusters, and this share of those that are awake.
  outage: {clusters: 3, share: 0.5}
  # How long an alert's condition has to last, such as {KimClusterSick: 30m}.
  for: {}

# The admission policy that guards protected and held Runtimes, their Kymas, the CRDs and the namespace.
deletionPolicy: true
# The CRDs are upgraded with the chart, and stay when it is uninstalled or this is turned off.
crds: true
