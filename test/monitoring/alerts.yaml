# For "promtool test rules". Each alert is quiet at first and then fires
# once, for the right object only, although two replicas may report it.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: KimDown
    interval: 1m
    input_series:
      - series: 'up{job="kim", instance="a"}'
        values: '0x30'
      - series: 'up{job="kim", instance="b"}'
        values: '1x10 0x20'
    alert_rule_test:
      - {alertname: KimDown, eval_time: 10m}
      - alertname: KimDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of the manager answers.
              runbook: docs/runbook.md#kimdown
  - name: KimNoLeader
    interval: 1m
    input_series:
      - series: 'leader_election_master_status{job="kim", instance="a"}'
        values: '0x30'
      - series: 'leader_election_master_status{job="kim", instance="b"}'
        values: '1x10 0x20'
    alert_rule_test:
      - {alertname: KimNoLeader, eval_time: 10m}
      - alertname: KimNoLeader
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica holds the lease, so nothing is reconciled.
              runbook: docs/runbook.md#kimnoleader
  - name: KimGardenFailing
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_garden_requests_total{code="200"}'
        values: '0+60x20 1200x40'
      - series: 'infrastructure_manager_im_garden_requests_total{code="422"}'
        values: '0+600x20 12000x40'
      - series: 'infrastructure_manager_im_garden_requests_total{code="0"}'
        values: '0+6x60'
    alert_rule_test:
      - {alertname: KimGardenFailing, eval_time: 20m}
      - alertname: KimGardenFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Most requests to the garden fail.
              runbook: docs/runbook.md#kimgardenfailing
  - name: KimGardenBudgetExhausted
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_garden_limiter_wait_seconds_bucket{priority="customer", le="10"}'
        values: '0+60x20 1200x40'
      - series: 'infrastructure_manager_im_garden_limiter_wait_seconds_bucket{priority="customer", le="30"}'
        values: '0+60x60'
      - series: 'infrastructure_manager_im_garden_limiter_wait_seconds_bucket{priority="customer", le="+Inf"}'
        values: '0+60x60'
      - series: 'infrastructure_manager_im_garden_limiter_wait_seconds_bucket{priority="background", le="30"}'
        values: '0+600x60'
      - series: 'infrastructure_manager_im_garden_limiter_wait_seconds_bucket{priority="background", le="+Inf"}'
        values: '0+600x60'
    alert_rule_test:
      - {alertname: KimGardenBudgetExhausted, eval_time: 20m}
      - alertname: KimGardenBudgetExhausted
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Requests that a customer waits for queue for too long.
              runbook: docs/runbook.md#kimgardenbudgetexhausted
  - name: KimRuntimeFailed
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="one", state="Failed", reason="SeedNotFound", instance="a"}'
        values: '0+60x10'
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="one", state="Failed", reason="SeedNotFound", instance="b"}'
        values: '0+60x10'
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="two", state="Ready", reason="Ready", instance="a"}'
        values: '9000+60x10'
    alert_rule_test:
      - {alertname: KimRuntimeFailed, eval_time: 4m}
      - alertname: KimRuntimeFailed
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, runtimeName: one, reason: SeedNotFound}
            exp_annotations:
              summary: one is Failed with SeedNotFound.
              runbook: docs/runbook.md#kimruntimefailed
  - name: KimRuntimeStuck
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="one", state="Pending", reason="ShootCreating", instance="a"}'
        values: '0+60x60'
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="two", state="Pending", reason="Suspended", instance="a"}'
        values: '9000+60x60'
    alert_rule_test:
      - {alertname: KimRuntimeStuck, eval_time: 44m}
      - alertname: KimRuntimeStuck
        eval_time: 46m
        exp_alerts:
          - exp_labels: {severity: warning, runtimeName: one, reason: ShootCreating}
            exp_annotations:
              summary: one has been Pending for 46m 0s.
              runbook: docs/runbook.md#kimruntimestuck
  - name: KimDeletionStuck
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="one", state="Terminating", reason="GardenerErr", instance="a"}'
        values: '0+60x60'
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="two", state="Ready", reason="Ready", instance="a"}'
        values: '9000+60x60'
    alert_rule_test:
      - {alertname: KimDeletionStuck, eval_time: 44m}
      - alertname: KimDeletionStuck
        eval_time: 46m
        exp_alerts:
          - exp_labels: {severity: warning, runtimeName: one, reason: GardenerErr}
            exp_annotations:
              summary: one has been Terminating for 46m 0s.
              runbook: docs/runbook.md#kimdeletionstuck
  - name: KimKubeconfigExpiring
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_kubeconfig_expiration{runtimeId="one", expires="soon"}'
        values: '12000x40'
      - series: 'infrastructure_manager_im_kubeconfig_expiration{runtimeId="rotated", expires="soon"}'
        values: '12000x40'
      - series: 'infrastructure_manager_im_kubeconfig_expiration{runtimeId="rotated", expires="later"}'
        values: '86400x40'
    alert_rule_test:
      - {alertname: KimKubeconfigExpiring, eval_time: 19m}
      - alertname: KimKubeconfigExpiring
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, runtimeId: one}
            exp_annotations:
              summary: The kubeconfig of one has 2h 50m 0s left.
              runbook: docs/runbook.md#kimkubeconfigexpiring
  - name: KimRegionWithoutSeed
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_usable_seeds{provider="aws", region="lost"}'
        values: '2x10 0x30'
      - series: 'infrastructure_manager_im_usable_seeds{provider="aws", region="never-usable"}'
        values: '0x40'
      - series: 'infrastructure_manager_im_usable_seeds{provider="aws", region="thinned"}'
        values: '2x10 1x30'
    alert_rule_test:
      - {alertname: KimRegionWithoutSeed, eval_time: 15m}
      - alertname: KimRegionWithoutSeed
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, provider: aws, region: lost}
            exp_annotations:
              summary: aws lost has lost its last usable Seed.
              runbook: docs/runbook.md#kimregionwithoutseed
  - name: KimSeedCacheStale
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_seed_cache_stale_seconds'
        values: '0x10 0+60x20'
    alert_rule_test:
      - {alertname: KimSeedCacheStale, eval_time: 15m}
      - alertname: KimSeedCacheStale
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: KEB has been reading outdated seed regions for 14m 0s.
              runbook: docs/runbook.md#kimseedcachestale
  - name: KimShootsOutOfSync
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_shoots_out_of_sync{provider="aws"}'
        values: '3x1500'
      - series: 'infrastructure_manager_im_shoots_out_of_sync{provider="gcp"}'
        values: '0x1500'
    alert_rule_test:
      - {alertname: KimShootsOutOfSync, eval_time: 23h}
      - alertname: KimShootsOutOfSync
        eval_time: 1d10m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: Some Shoots still differ from their Runtimes and the configuration.
              runbook: docs/runbook.md#kimshootsoutofsync
  - name: KimDeletionHeld, which pages once for a whole fleet and in the place of KimDeletionStuck
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_deletions_held{instance="a", reason="DeletionHeld"}'
        values: '0x10 180x60'
      - series: 'infrastructure_manager_im_deletions_held{instance="b", reason="DeletionHeld"}'
        values: '0x10 180x60'
      - series: 'infrastructure_manager_im_deletions_held{instance="a", reason="DeletionProtected"}'
        values: '0x70'
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{runtimeName="held", state="Terminating", reason="DeletionHeld"}'
        values: '0+60x70'
    alert_rule_test:
      - {alertname: KimDeletionHeld, eval_time: 10m}
      - {alertname: KimDeletionStuck, eval_time: 60m}
      - alertname: KimDeletionHeld
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, reason: DeletionHeld}
            exp_annotations:
              summary: 180 deleted Runtimes keep their clusters with DeletionHeld. KEB gives up after 60 minutes.
              runbook: docs/runbook.md#kimdeletionheld
  - name: KimRuntimeMayBeOutdated, which pages once for a whole fleet and in the place of KimRuntimeStuck
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{instance="a", runtimeName="one", state="Pending", reason="MayBeOutdated"}'
        values: '_x10 0+60x60'
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{instance="b", runtimeName="one", state="Pending", reason="MayBeOutdated"}'
        values: '_x10 0+60x60'
      - series: 'infrastructure_manager_im_runtime_state_duration_seconds{instance="a", runtimeName="two", state="Pending", reason="MayBeOutdated"}'
        values: '_x10 0+60x60'
    alert_rule_test:
      - {alertname: KimRuntimeMayBeOutdated, eval_time: 9m}
      - {alertname: KimRuntimeStuck, eval_time: 65m}
      - alertname: KimRuntimeMayBeOutdated
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: 2 Runtimes may be older than their clusters, and take no update until they are recovered.
              runbook: docs/runbook.md#kimruntimemaybeoutdated
  - name: KimDeletionBrakeTripped
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_deletion_brake_tripped{instance="a"}'
        values: '0x10 1x60'
    alert_rule_test:
      - {alertname: KimDeletionBrakeTripped, eval_time: 30m}
      - alertname: KimDeletionBrakeTripped
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The deletion brake holds the deletion of every cluster until it is released.
              runbook: docs/runbook.md#kimdeletionbraketripped
  - name: KimRolloutHalted
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_rollout_idle_seconds{instance="a", rollout="one", phase="Halted", reason="TooManyFailures"}'
        values: '0+60x20'
      - series: 'infrastructure_manager_im_rollout_idle_seconds{instance="a", rollout="two", phase="Paused", reason="Paused"}'
        values: '0+60x20'
    alert_rule_test:
      - {alertname: KimRolloutHalted, eval_time: 4m}
      - alertname: KimRolloutHalted
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, rollout: one, reason: TooManyFailures}
            exp_annotations:
              summary: The rollout one is halted with TooManyFailures.
              runbook: docs/runbook.md#kimrollouthalted
  - name: KimRolloutOverdue, but not for one that is paused or completed
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_rollout_idle_seconds{rollout="one", phase="Waiting", reason="Approval"}'
        values: '86100+60x20'
      - series: 'infrastructure_manager_im_rollout_idle_seconds{rollout="two", phase="Paused", reason="Paused"}'
        values: '86100+60x20'
      - series: 'infrastructure_manager_im_rollout_idle_seconds{rollout="three", phase="Completed", reason="Completed"}'
        values: '86100+60x20'
    alert_rule_test:
      - {alertname: KimRolloutOverdue, eval_time: 5m}
      - alertname: KimRolloutOverdue
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, rollout: one, reason: Approval}
            exp_annotations:
              summary: The rollout one has made no progress for 1d 0h 1m 0s.
              runbook: docs/runbook.md#kimrolloutoverdue
  - name: KimSeedOutage, which pages once for a Seed that hosts two regions, beside one cluster that is sick by itself
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="eu", seed="a", health="Unknown"}'
        values: '40x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="eu", seed="a", health="Hibernated"}'
        values: '90x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="us", seed="a", health="Unhealthy"}'
        values: '5x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="eu", seed="b", health="Healthy"}'
        values: '20x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="eu", seed="b", health="Unhealthy"}'
        values: '1x30'
      - series: 'infrastructure_manager_im_runtime_sick{runtimeName="on-a", provider="aws", region="eu", seed="a", customerError="false"}'
        values: '1x30'
      - series: 'infrastructure_manager_im_runtime_sick{runtimeName="on-b", provider="aws", region="eu", seed="b", customerError="false"}'
        values: '1x30'
    alert_rule_test:
      - {alertname: KimRegionOutage, eval_time: 20m}
      - alertname: KimSeedOutage
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, seed: a}
            exp_annotations:
              summary: 45 clusters are sick on the Seed a.
              runbook: docs/runbook.md#kimseedoutage
      - alertname: KimClusterSick
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, runtimeName: on-b, provider: aws, region: eu, seed: b, customerError: "false"}
            exp_annotations:
              summary: The cluster of on-b is sick.
              runbook: docs/runbook.md#kimclustersick
  - name: KimRegionOutage, which pages once for all Seeds of the region
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="eu", seed="a", health="Unknown"}'
        values: '40x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="eu", seed="b", health="Unhealthy"}'
        values: '30x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="eu", seed="b", health="Healthy"}'
        values: '2x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="us", seed="c", health="Healthy"}'
        values: '50x30'
      - series: 'infrastructure_manager_im_runtime_sick{runtimeName="on-a", provider="aws", region="eu", seed="a", customerError="false"}'
        values: '1x30'
    alert_rule_test:
      - {alertname: KimSeedOutage, eval_time: 20m}
      - {alertname: KimClusterSick, eval_time: 20m}
      - alertname: KimRegionOutage
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, provider: aws, region: eu}
            exp_annotations:
              summary: 70 clusters are sick in aws eu.
              runbook: docs/runbook.md#kimregionoutage
  - name: KimRegionOutage for workers whose Seed is in another region, and is well
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="sa", seed="a", health="Unhealthy"}'
        values: '6x30'
      - series: 'infrastructure_manager_im_runtimes_by_health{provider="aws", region="us", seed="a", health="Healthy"}'
        values: '80x30'
      - series: 'infrastructure_manager_im_runtime_sick{runtimeName="in-sa", provider="aws", region="sa", seed="a", customerError="false"}'
        values: '1x30'
    alert_rule_test:
      - {alertname: KimSeedOutage, eval_time: 20m}
      - {alertname: KimClusterSick, eval_time: 20m}
      - alertname: KimRegionOutage
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, provider: aws, region: sa}
            exp_annotations:
              summary: 6 clusters are sick in aws sa.
              runbook: docs/runbook.md#kimregionoutage
  - name: KimVersionExpiring
    interval: 1m
    input_series:
      - series: 'infrastructure_manager_im_version_expiry_timestamp_seconds{cloudProfile="aws", component="Kubernetes", version="1.33.5"}'
        values: '2599200x300'
    alert_rule_test:
      - {alertname: KimVersionExpiring, eval_time: 2h}
      - alertname: KimVersionExpiring
        eval_time: 4h
        exp_alerts:
          - exp_labels: {severity: warning, cloudProfile: aws, component: Kubernetes, version: 1.33.5}
            exp_annotations:
              summary: Gardener will upgrade Kubernetes 1.33.5 in aws by force soon.
              runbook: docs/runbook.md#kimversionexpiring
