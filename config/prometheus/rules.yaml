# Every replica reports the whole fleet, so the rules take the maximum before they count.
# docs/runbook.md has an entry for each alert, and test/monitoring a test.
# The chart replaces the number at the end of an expression, and the "3" and "0.5" of an outage, so no summary repeats them.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kim
  namespace: kcp-system
  labels: {app.kubernetes.io/name: kim}
spec:
  groups:
    - name: kim
      rules:
        - alert: KimDown
          expr: absent(up{job="kim"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "No replica of the manager answers."
            runbook: docs/runbook.md#kimdown
        - alert: KimNoLeader
          expr: max(leader_election_master_status{job="kim"}) == 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "No replica holds the lease, so nothing is reconciled."
            runbook: docs/runbook.md#kimnoleader
        - alert: KimGardenFailing
          expr: |
            sum(rate(infrastructure_manager_im_garden_requests_total{code=~"0|401|429|5.."}[10m]))
              / sum(rate(infrastructure_manager_im_garden_requests_total[10m])) > 0.5
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: "Most requests to the garden fail."
            runbook: docs/runbook.md#kimgardenfailing
        - alert: KimGardenBudgetExhausted
          expr: histogram_quantile(0.9, sum by (le) (rate(infrastructure_manager_im_garden_limiter_wait_seconds_bucket{priority="customer"}[10m]))) > 10
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Requests that a customer waits for queue for too long."
            runbook: docs/runbook.md#kimgardenbudgetexhausted
        - alert: KimRuntimeFailed
          expr: max by (runtimeName, reason) (infrastructure_manager_im_runtime_state_duration_seconds{state="Failed"}) > 300
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.runtimeName }} is Failed with {{ $labels.reason }}."
            runbook: docs/runbook.md#kimruntimefailed
        - alert: KimRuntimeStuck
          expr: max by (runtimeName, reason) (infrastructure_manager_im_runtime_state_duration_seconds{state=~"Pending|", reason!~"Suspended|MayBeOutdated"}) > 2700
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.runtimeName }} has been Pending for {{ $value | humanizeDuration }}."
            runbook: docs/runbook.md#kimruntimestuck
        - alert: KimDeletionStuck
          expr: max by (runtimeName, reason) (infrastructure_manager_im_runtime_state_duration_seconds{state="Terminating", reason!~"DeletionHeld|DeletionProtected|DeletionUnconfirmed"}) > 2700
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.runtimeName }} has been Terminating for {{ $value | humanizeDuration }}."
            runbook: docs/runbook.md#kimdeletionstuck
        - alert: KimRuntimeMayBeOutdated
          expr: count(max by (runtimeName) (infrastructure_manager_im_runtime_state_duration_seconds{reason="MayBeOutdated"})) > 0
          labels: {severity: critical}
          annotations:
            summary: "{{ $value }} Runtimes may be older than their clusters, and take no update until they are recovered."
            runbook: docs/runbook.md#kimruntimemaybeoutdated
        - alert: KimDeletionHeld
          expr: max by (reason) (infrastructure_manager_im_deletions_held) > 0
          labels: {severity: critical}
          annotations:
            summary: "{{ $value }} deleted Runtimes keep their clusters with {{ $labels.reason }}. KEB gives up after 60 minutes."
            runbook: docs/runbook.md#kimdeletionheld
        - alert: KimDeletionBrakeTripped
          expr: max(infrastructure_manager_im_deletion_brake_tripped) == 1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "The deletion brake holds the deletion of every cluster until it is released."
            runbook: docs/runbook.md#kimdeletionbraketripped
        # An outage is at least 3 sick clusters, and half of those that are awake. It is the Seed's if
        # one Seed explains it, and otherwise the region's. Each sick cluster is in one of the next three alerts.
        - record: kim:runtimes_sick
          expr: sum without (health) (max by (provider, region, seed, health) (infrastructure_manager_im_runtimes_by_health{health=~"Unhealthy|Unknown"}))
        - record: kim:runtimes_awake
          expr: sum without (health) (max by (provider, region, seed, health) (infrastructure_manager_im_runtimes_by_health{health!~"Hibernated|Migrating|Deleting"}))
        - record: kim:seed_outage
          expr: sum by (seed) (kim:runtimes_sick) >= 3 >= sum by (seed) (kim:runtimes_awake) * 0.5
        - record: kim:region_outage
          expr: |
            (sum by (provider, region) (kim:runtimes_sick) >= 3 >= sum by (provider, region) (kim:runtimes_awake) * 0.5)
              and (count by (provider, region) (kim:runtimes_sick and on (seed) kim:seed_outage) >= 2
                or sum by (provider, region) (kim:runtimes_sick unless on (seed) kim:seed_outage) >= 3)
        - alert: KimRegionOutage
          expr: kim:region_outage
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $value }} clusters are sick in {{ $labels.provider }} {{ $labels.region }}."
            runbook: docs/runbook.md#kimregionoutage
        - alert: KimSeedOutage
          expr: kim:seed_outage unless on (seed) (kim:runtimes_sick and on (provider, region) kim:region_outage)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $value }} clusters are sick on the Seed {{ $labels.seed }}."
            runbook: docs/runbook.md#kimseedoutage
        - alert: KimClusterSick
          expr: |
            max by (runtimeName, provider, region, seed, customerError) (infrastructure_manager_im_runtime_sick)
              unless on (seed) kim:seed_outage unless on (provider, region) kim:region_outage
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "The cluster of {{ $labels.runtimeName }} is sick."
            runbook: docs/runbook.md#kimclustersick
        - alert: KimVersionExpiring
          expr: max by (cloudProfile, component, version) (infrastructure_manager_im_version_expiry_timestamp_seconds) - time() < 2592000
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "Gardener will upgrade {{ $labels.component }} {{ $labels.version }} in {{ $labels.cloudProfile }} by force soon."
            runbook: docs/runbook.md#kimversionexpiring
        - alert: KimRolloutHalted
          expr: max by (rollout, reason) (infrastructure_manager_im_rollout_idle_seconds{phase="Halted"})
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "The rollout {{ $labels.rollout }} is halted with {{ $labels.reason }}."
            runbook: docs/runbook.md#kimrollouthalted
        - alert: KimRolloutOverdue
          expr: max by (rollout, reason) (infrastructure_manager_im_rollout_idle_seconds{phase=~"Progressing|Waiting|"}) > 86400
          labels: {severity: warning}
          annotations:
            summary: "The rollout {{ $labels.rollout }} has made no progress for {{ $value | humanizeDuration }}."
            runbook: docs/runbook.md#kimrolloutoverdue
        - alert: KimKubeconfigExpiring
          expr: max by (runtimeId) (infrastructure_manager_im_kubeconfig_expiration) - time() < 10800
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "The kubeconfig of {{ $labels.runtimeId }} has {{ $value | humanizeDuration }} left."
            runbook: docs/runbook.md#kimkubeconfigexpiring
        - alert: KimRegionWithoutSeed
          expr: |
            max by (provider, region) (infrastructure_manager_im_usable_seeds) == 0
              and max by (provider, region) (max_over_time(infrastructure_manager_im_usable_seeds[1d])) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.provider }} {{ $labels.region }} has lost its last usable Seed."
            runbook: docs/runbook.md#kimregionwithoutseed
        - alert: KimSeedCacheStale
          expr: max(infrastructure_manager_im_seed_cache_stale_seconds) > 600
          labels: {severity: warning}
          annotations:
            summary: "KEB has been reading outdated seed regions for {{ $value | humanizeDuration }}."
            runbook: docs/runbook.md#kimseedcachestale
        - alert: KimShootsOutOfSync
          expr: sum(max by (provider) (infrastructure_manager_im_shoots_out_of_sync)) > 0
          for: 1d
          labels: {severity: info}
          annotations:
            summary: "Some Shoots still differ from their Runtimes and the configuration."
            runbook: docs/runbook.md#kimshootsoutofsync
