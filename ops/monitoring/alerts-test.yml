# promtool test rules alerts-test.yml
# A sample is a minute. Each check lists every alert that fires at that time.
rule_files: [alerts.yml]
tests:
  - name: A restart is too short for an alert
    interval: 1m
    input_series:
      - {series: 'up{job="ordo", instance="a"}', values: 1 0 1x20}
      - {series: 'up{job="ordo", instance="b"}', values: 1x22}
      - {series: 'ordo_cluster_brokers_down{job="ordo", instance="b"}', values: 0 1 0x20}
      - {series: 'ordo_cluster_shards_under_replicated{job="ordo", instance="b"}', values: 0 9 9 9 0x18}
      - {series: 'ordo_cluster_healthy{job="ordo", instance="b"}', values: 1 0 0 0 1x18}
    promql_expr_test:
      - eval_time: 2m
        expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 4m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples: []

  - name: One broker stays down
    interval: 1m
    input_series:
      - {series: 'up{job="ordo", instance="a"}', values: 0x20}
      - {series: 'up{job="ordo", instance="b"}', values: 1x20}
      - {series: 'ordo_cluster_brokers_down{job="ordo", instance="b"}', values: 1x20}
      - {series: 'ordo_cluster_shards_under_replicated{job="ordo", instance="b"}', values: 9x20}
      - {series: 'ordo_cluster_healthy{job="ordo", instance="b"}', values: 0x20}
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples: []
      - eval_time: 2m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoBrokerDown"}', value: 1}
          - {labels: '{alertname="OrdoBrokerNotScraped"}', value: 1}
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoBrokerDown"}', value: 1}
          - {labels: '{alertname="OrdoBrokerNotScraped"}', value: 1}
          - {labels: '{alertname="OrdoShardsUnderReplicated"}', value: 1}
          - {labels: '{alertname="OrdoClusterUnhealthy"}', value: 1}

  - name: Every broker is down
    interval: 1m
    input_series:
      - {series: 'up{job="ordo", instance="a"}', values: 0x5}
      - {series: 'up{job="ordo", instance="b"}', values: 0x5}
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoClusterUnreachable"}', value: 1}

  - name: What a cut-off broker sees is no outage
    interval: 1m
    input_series:
      - {series: 'ordo_cluster_shards{job="ordo", instance="a"}', values: 9x5}
      - {series: 'ordo_cluster_shards{job="ordo", instance="b"}', values: 9x5}
      - {series: 'ordo_cluster_shards_leaderless{job="ordo", instance="a"}', values: 9x5}
      - {series: 'ordo_cluster_shards_leaderless{job="ordo", instance="b"}', values: 0x5}
      - {series: 'ordo_cluster_metadata_has_leader{job="ordo", instance="a"}', values: 0x5}
      - {series: 'ordo_cluster_metadata_has_leader{job="ordo", instance="b"}', values: 1x5}
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []

  - name: An empty broker does not hide a lost majority
    interval: 1m
    input_series:
      - {series: 'ordo_cluster_shards{job="ordo", instance="a"}', values: 9x5}
      - {series: 'ordo_cluster_shards{job="ordo", instance="b"}', values: 0x5}
      - {series: 'ordo_cluster_shards_leaderless{job="ordo", instance="a"}', values: 9x5}
      - {series: 'ordo_cluster_shards_leaderless{job="ordo", instance="b"}', values: 0x5}
      - {series: 'ordo_cluster_metadata_has_leader{job="ordo", instance="a"}', values: 0x5}
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoShardsLeaderless"}', value: 1}
          - {labels: '{alertname="OrdoMetadataLeaderless"}', value: 1}

  - name: A rolling restart's elections pass, and endless ones do not
    interval: 1m
    input_series:
      - {series: 'ordo_cluster_shards{job="ordo", instance="a"}', values: 9x90}
      - {series: 'ordo_elections_won_total{job="ordo", instance="a"}', values: 0 10 20 30x40 30+10x46}
    promql_expr_test:
      - eval_time: 30m
        expr: *firing
        exp_samples: []
      - eval_time: 70m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoFrequentElections"}', value: 1}

  - name: A move is stuck only once nothing is copied
    interval: 1m
    input_series:
      - {series: 'ordo_cluster_moves{job="ordo", instance="a"}', values: 1x60}
      - {series: 'ordo_cluster_moves_pending{job="ordo", instance="a"}', values: 0x60}
      - {series: 'ordo_copied_records_total{job="ordo", instance="b"}', values: 0+100x30 3000x29}
    promql_expr_test:
      - eval_time: 30m
        expr: *firing
        exp_samples: []
      - eval_time: 60m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoMovesStuck"}', value: 1}

  - name: A disk fills
    interval: 1m
    input_series:
      - {series: 'ordo_disk_size_bytes{job="ordo", instance="a"}', values: 100x30}
      - {series: 'ordo_disk_free_bytes{job="ordo", instance="a"}', values: 50x9 10x9 1x10}
      - {series: 'ordo_disk_low{job="ordo", instance="a"}', values: 0x19 1x10}
    promql_expr_test:
      - eval_time: 9m
        expr: *firing
        exp_samples: []
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoDiskFilling"}', value: 1}
      - eval_time: 21m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoDiskFilling"}', value: 1}
          - {labels: '{alertname="OrdoDiskFull"}', value: 1}

  - name: Damage is found, and then some that cannot be repaired
    interval: 1m
    input_series:
      - {series: 'ordo_damage_found_total{job="ordo", instance="a", part="records"}', values: 0 0 1x20}
      - {series: 'ordo_damage_lost_ranges{job="ordo", instance="a"}', values: 0x9 1x10}
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples: []
      - eval_time: 2m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoDamageFound"}', value: 1}
      - eval_time: 11m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoDamageFound"}', value: 1}
          - {labels: '{alertname="OrdoRecordsLost"}', value: 1}

  - name: One disk is slow, and so are its appends
    interval: 1m
    input_series:
      - {series: 'ordo_journal_write_seconds_bucket{job="ordo", instance="a", le="0.25"}', values: 0+0x60}
      - {series: 'ordo_journal_write_seconds_bucket{job="ordo", instance="a", le="0.5"}', values: 0+100x60}
      - {series: 'ordo_journal_write_seconds_bucket{job="ordo", instance="a", le="+Inf"}', values: 0+100x60}
      - {series: 'ordo_journal_write_seconds_bucket{job="ordo", instance="b", le="0.25"}', values: 0+100x60}
      - {series: 'ordo_journal_write_seconds_bucket{job="ordo", instance="b", le="+Inf"}', values: 0+100x60}
      - {series: 'ordo_append_latency_seconds_bucket{job="ordo", instance="a", le="1"}', values: 0+0x60}
      - {series: 'ordo_append_latency_seconds_bucket{job="ordo", instance="a", le="2.5"}', values: 0+100x60}
      - {series: 'ordo_append_latency_seconds_bucket{job="ordo", instance="a", le="+Inf"}', values: 0+100x60}
      - {series: 'ordo_append_latency_seconds_bucket{job="ordo", instance="b", le="1"}', values: 0+100x60}
      - {series: 'ordo_append_latency_seconds_bucket{job="ordo", instance="b", le="+Inf"}', values: 0+100x60}
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoSlowFsync"}', value: 1}
          - {labels: '{alertname="OrdoSlowAppends"}', value: 1}

  - name: The logs refuse appends
    interval: 1m
    input_series:
      - {series: 'ordo_refusals_total{job="ordo", instance="a", code="overloaded"}', values: 0+60x20}
      - {series: 'ordo_refusals_total{job="ordo", instance="b", code="offset_mismatch"}', values: 0+60x20}
    promql_expr_test:
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoOverloaded"}', value: 1}

  - name: The front end refuses requests
    interval: 1m
    input_series:
      - {series: 'ordo_refusals_total{job="ordo", instance="a", code="overloaded"}', values: 0x20}
      - {series: 'ordo_http_requests_seconds_count{job="ordo", instance="a", status="429"}', values: 0+60x20}
    promql_expr_test:
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoOverloaded"}', value: 1}

  - name: One group falls behind until it is overtaken, while another catches up
    interval: 1m
    input_series:
      - {series: 'ordo_group_lag_records{job="ordo", instance="a", topic="t", group="slow", shard="0"}', values: 20000+100x60}
      - {series: 'ordo_group_lag_records{job="ordo", instance="a", topic="t", group="quick", shard="0"}', values: 90000-100x60}
      - {series: 'ordo_group_overtaken{job="ordo", instance="a", topic="t", group="slow"}', values: 0x49 1x10}
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples: []
      - eval_time: 40m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoGroupFallingBehind"}', value: 1}
      - eval_time: 55m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoGroupFallingBehind"}', value: 1}
          - {labels: '{alertname="OrdoGroupOvertaken"}', value: 1}

  - name: A certificate has a day left, and its successor cannot be loaded
    interval: 1m
    input_series:
      - {series: 'ordo_tls_certificate_expiry_timestamp_seconds{job="ordo", instance="a"}', values: 86400x20}
      - {series: 'ordo_tls_certificate_expiry_timestamp_seconds{job="ordo", instance="b"}', values: 8640000x20}
      - {series: 'ordo_credentials_rejected{job="ordo", instance="a"}', values: 0 1x19}
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoCertificateExpiring"}', value: 1}
          - {labels: '{alertname="OrdoCredentialsNotReloaded"}', value: 1}

  - name: A broker is short of memory, and another program is none of our business
    interval: 1m
    input_series:
      - {series: 'ordo_ready{job="ordo", instance="a"}', values: 1x20}
      - {series: 'jvm_gc_time_seconds_total{job="ordo", instance="a", gc="PS MarkSweep"}', values: 0+30x20}
      - {series: 'jvm_gc_time_seconds_total{job="ordo", instance="b", gc="PS MarkSweep"}', values: 0+30x20}
    promql_expr_test:
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="OrdoMemoryShort"}', value: 1}
