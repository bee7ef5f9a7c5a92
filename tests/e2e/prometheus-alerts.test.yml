# Cases for `promtool test rules`. In each, the instance "bad" must alert and the others must not.
rule_files: [../../conf/prometheus-alerts.yml]
evaluation_interval: 1m

tests:
  - name: a daemon that stays away is down, but one that restarts is not
    interval: 1m
    input_series:
      - {series: 'up{job="isobake",instance="bad"}', values: 1 1 0 0 0 0}
      - {series: 'up{job="isobake",instance="restarting"}', values: 1 1 1 1 1 0}
      - {series: 'up{job="other",instance="other"}', values: 0x5}
    alert_rule_test:
      - eval_time: 5m
        alertname: IsobakeDown
        exp_alerts:
          - exp_labels: {severity: critical, job: isobake, instance: bad}
            exp_annotations:
              summary: bad does not answer.
              action: Read `journalctl -u isobake`.

  - name: thrashing takes both misses and evictions
    interval: 1m
    input_series:
      - {series: 'isobake_cache_hits_total{instance="bad"}', values: 0+600x20}
      - {series: 'isobake_cache_misses_total{instance="bad"}', values: 0+600x20}
      - {series: 'isobake_cache_evictions_total{instance="bad"}', values: 0+600x20}
      - {series: 'isobake_cache_hits_total{instance="cold"}', values: 0x20}
      - {series: 'isobake_cache_misses_total{instance="cold"}', values: 0+600x20}
      - {series: 'isobake_cache_evictions_total{instance="cold"}', values: 0x20}
      - {series: 'isobake_cache_hits_total{instance="busy"}', values: 0+60000x20}
      - {series: 'isobake_cache_misses_total{instance="busy"}', values: 0+600x20}
      - {series: 'isobake_cache_evictions_total{instance="busy"}', values: 0+600x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: IsobakeCacheThrashing, exp_alerts: []}
      - eval_time: 20m
        alertname: IsobakeCacheThrashing
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: bad misses its cache on 50% of lookups.
              action: Raise cache-bytes or cache-slots, then reload.

  - name: bakes are slow when one in ten is, not one in a thousand, and WebP may take longer
    interval: 1m
    input_series:
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="bad",cut="squares",format="png",le="0.01"}'
        values: 0+900x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="bad",cut="squares",format="png",le="0.25"}'
        values: 0+1000x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="bad",cut="squares",format="png",le="+Inf"}'
        values: 0+1000x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="bad",cut="squares",format="webp",le="0.25"}'
        values: 0+900x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="bad",cut="squares",format="webp",le="2.5"}'
        values: 0+1000x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="bad",cut="squares",format="webp",le="+Inf"}'
        values: 0+1000x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="good",cut="squares",format="png",le="0.01"}'
        values: 0+999x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="good",cut="squares",format="png",le="0.25"}'
        values: 0+1000x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="good",cut="squares",format="png",le="+Inf"}'
        values: 0+1000x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="good",cut="squares",format="webp",le="0.01"}'
        values: 0+0x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="good",cut="squares",format="webp",le="0.25"}'
        values: 0+1000x20
      - series: 'isobake_cut_bake_duration_seconds_bucket{instance="good",cut="squares",format="webp",le="+Inf"}'
        values: 0+1000x20
    alert_rule_test:
      - eval_time: 20m
        alertname: IsobakeSlowBakes
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: One PNG bake in a hundred on bad takes over 50 ms.
              action: Look for a busy machine, or a zone with many layers of large sprites.
      - eval_time: 20m
        alertname: IsobakeSlowWebpBakes
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: One WebP bake in a hundred on bad takes over 500 ms.
              action: Look for a busy machine; a cache in front saves bakes.

  - name: clients that give up alert, but not the few of a busy daemon
    interval: 1m
    input_series:
      - {series: 'isobake_http_requests_total{instance="bad",route="a",code="499"}', values: 0+600x20}
      - {series: 'isobake_http_requests_total{instance="bad",route="a",code="200"}', values: 0+600x20}
      - {series: 'isobake_dropped_jobs_total{instance="bad"}', values: 0+600x20}
      - {series: 'isobake_http_requests_total{instance="busy",route="a",code="499"}', values: 0+600x20}
      - {series: 'isobake_http_requests_total{instance="busy",route="a",code="200"}', values: 0+60000x20}
      - {series: 'isobake_dropped_jobs_total{instance="busy"}', values: 0+600x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: IsobakeClientsGivingUp
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: Clients of bad give up on 50% of requests.
              action: Images are drawn too slowly; raise cache-bytes or workers, or add a cache in front.

  - name: a store that is down alerts until it is back
    interval: 1m
    input_series:
      - {series: 'isobake_store_up{instance="bad"}', values: 1 0 0 0 1}
      - {series: 'isobake_store_up{instance="good"}', values: 1x4}
    alert_rule_test:
      - eval_time: 3m
        alertname: IsobakeStoreDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations:
              summary: bad cannot take writes.
              action: Delete zones, free disk space or bring the database back; the log names the cause.
      - {eval_time: 4m, alertname: IsobakeStoreDown, exp_alerts: []}

  - name: repeated store errors alert, but a single one does not
    interval: 1m
    input_series:
      - {series: 'isobake_store_errors_total{instance="bad"}', values: 0+1x10}
      - {series: 'isobake_store_up{instance="bad"}', values: 1x10}
      - {series: 'isobake_store_errors_total{instance="once"}', values: 0x4 1x5}
      - {series: 'isobake_store_up{instance="once"}', values: 1x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: IsobakeStoreErrors
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: The store of bad has failed several times in ten minutes.
              action: Check the disk's free space or the database; the log names the cause.

  - name: zone memory alerts above nine tenths
    interval: 1m
    input_series:
      - {series: 'isobake_zone_bytes{instance="bad"}', values: 950x10}
      - {series: 'isobake_zone_limit_bytes{instance="bad"}', values: 1000x10}
      - {series: 'isobake_zone_bytes{instance="good"}', values: 850x10}
      - {series: 'isobake_zone_limit_bytes{instance="good"}', values: 1000x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: IsobakeZoneMemoryNearLimit
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: Zones on bad take 95% of their memory limit.
              action: Delete zones, or raise zone-memory and restart.

  - name: 503s add up over routes, and other statuses do not count
    interval: 1m
    input_series:
      - {series: 'isobake_http_requests_total{instance="bad",route="a",code="503"}', values: 0+40x15}
      - {series: 'isobake_http_requests_total{instance="bad",route="b",code="503"}', values: 0+40x15}
      - {series: 'isobake_http_requests_total{instance="good",route="a",code="404"}', values: 0+600x15}
    alert_rule_test:
      - eval_time: 15m
        alertname: IsobakeRefusingRequests
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: bad answers 503 more than once a second.
              action: The reply's detail names the full queue or the limit; raise it, or add a cache in front.
