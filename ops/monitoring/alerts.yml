# Alerts for Ordo. One job is one cluster. Each has a runbook in docs/operations.md, and a test in alerts-test.yml.
groups:
  - name: ordo-availability
    rules:
      - alert: OrdoClusterUnreachable
        expr: max by (job) (up{job=~"ordo.*"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No broker of {{ $labels.job }} answers Prometheus"
          runbook: docs/operations.md#ordoclusterunreachable

      # A broker that is cut off finds no leaders at all, so the best-informed one counts.
      - alert: OrdoShardsLeaderless
        expr: min by (job) (ordo_cluster_shards_leaderless and ordo_cluster_shards > 0) > 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} shards of {{ $labels.job }} have no leader"
          runbook: docs/operations.md#ordoshardsleaderless

      - alert: OrdoMetadataLeaderless
        expr: max by (job) (ordo_cluster_metadata_has_leader) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The metadata of {{ $labels.job }} has no leader"
          runbook: docs/operations.md#ordometadataleaderless

      - alert: OrdoBrokerDown
        expr: max by (job) (ordo_cluster_brokers_down) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A broker of {{ $labels.job }} is down or cut off"
          runbook: docs/operations.md#ordobrokerdown

      - alert: OrdoBrokerNotScraped
        expr: up{job=~"ordo.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus"
          runbook: docs/operations.md#ordobrokernotscraped

      - alert: OrdoShardsUnderReplicated
        expr: max by (job) (ordo_cluster_shards_under_replicated) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} shards of {{ $labels.job }} have a replica that is down or behind"
          runbook: docs/operations.md#ordoshardsunderreplicated

      - alert: OrdoClusterUnhealthy
        expr: min by (job) (ordo_cluster_healthy) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has not been healthy for 15 minutes"
          runbook: docs/operations.md#ordoclusterunhealthy

      # A rolling restart costs each group two or three elections.
      - alert: OrdoFrequentElections
        expr: >-
          sum by (job) (increase(ordo_elections_won_total[15m]))
          > 4 * (1 + max by (job) (ordo_cluster_shards))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The leaders of {{ $labels.job }} keep changing"
          runbook: docs/operations.md#ordofrequentelections

      - alert: OrdoMovesStuck
        expr: >-
          max by (job) (ordo_cluster_moves + ordo_cluster_moves_pending) > 0
          and sum by (job) (increase(ordo_copied_records_total[10m])) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Replicas of {{ $labels.job }} should move, and nothing is being copied"
          runbook: docs/operations.md#ordomovesstuck

  - name: ordo-storage
    rules:
      - alert: OrdoDiskFull
        expr: ordo_disk_low == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has too little disk space to take records"
          runbook: docs/operations.md#ordodiskfull

      - alert: OrdoDiskFilling
        expr: ordo_disk_free_bytes / ordo_disk_size_bytes < 0.15
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has under 15% of its disk left"
          runbook: docs/operations.md#ordodiskfilling

      - alert: OrdoRecordsLost
        expr: ordo_damage_lost_ranges > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has damaged records of which no replica has a good copy"
          runbook: docs/operations.md#ordorecordslost

      - alert: OrdoDamageFound
        expr: sum by (job, instance) (increase(ordo_damage_found_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} found damage on its disk"
          runbook: docs/operations.md#ordodamagefound

      - alert: OrdoSlowFsync
        expr: >-
          histogram_quantile(0.99, sum by (job, instance, le) (rate(ordo_journal_write_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The disk of {{ $labels.instance }} is slow"
          runbook: docs/operations.md#ordoslowfsync

  - name: ordo-clients
    rules:
      - alert: OrdoSlowAppends
        expr: >-
          histogram_quantile(0.99, sum by (job, instance, le) (rate(ordo_append_latency_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Appends through {{ $labels.instance }} are slow"
          runbook: docs/operations.md#ordoslowappends

      - alert: OrdoOverloaded
        expr: >-
          sum by (job, instance) (rate(ordo_refusals_total{code="overloaded"}[5m])
          or rate(ordo_http_requests_seconds_count{status="429"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing requests as overloaded"
          runbook: docs/operations.md#ordooverloaded

      - alert: OrdoGroupFallingBehind
        expr: >-
          sum by (job, topic, group) (max without (instance) (ordo_group_lag_records)) > 10000
          and sum by (job, topic, group) (deriv(ordo_group_lag_records[10m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Group {{ $labels.group }} of {{ $labels.topic }} keeps falling behind"
          runbook: docs/operations.md#ordogroupfallingbehind

      - alert: OrdoGroupOvertaken
        expr: max by (job, topic, group) (ordo_group_overtaken) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Records of {{ $labels.topic }} were dropped before group {{ $labels.group }} committed them"
          runbook: docs/operations.md#ordogroupovertaken

  - name: ordo-process
    rules:
      - alert: OrdoCertificateExpiring
        expr: ordo_tls_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} expires within 14 days"
          runbook: docs/operations.md#ordocertificateexpiring

      - alert: OrdoCredentialsNotReloaded
        expr: ordo_credentials_rejected > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot load its changed certificate, key or token"
          runbook: docs/operations.md#ordocredentialsnotreloaded

      - alert: OrdoMemoryShort
        expr: >-
          sum by (job, instance) (rate(jvm_gc_time_seconds_total{gc!~".*(Cycles|Concurrent).*"}[5m])) > 0.25
          and on (job, instance) ordo_ready
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} spends a quarter of its time collecting garbage"
          runbook: docs/operations.md#ordomemoryshort
