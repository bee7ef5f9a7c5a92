# Prometheus alert rules. List this file under rule_files, and scrape isobake as the job "isobake".
groups:
  - name: isobake
    rules:
      - alert: IsobakeDown
        expr: up{job="isobake"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          action: Read `journalctl -u isobake`.

      # A cold cache misses too, but evicts nothing.
      - alert: IsobakeCacheThrashing
        expr: >
          rate(isobake_cache_misses_total[5m])
            / (rate(isobake_cache_hits_total[5m]) + rate(isobake_cache_misses_total[5m])) > 0.3
          and rate(isobake_cache_evictions_total[5m]) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} misses its cache on {{ $value | humanizePercentage }} of lookups."
          action: Raise cache-bytes or cache-slots, then reload.

      - alert: IsobakeSlowBakes
        expr: >
          histogram_quantile(0.99, sum without (cut, format)
            (rate(isobake_cut_bake_duration_seconds_bucket{format="png"}[5m]))) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "One PNG bake in a hundred on {{ $labels.instance }} takes over 50 ms."
          action: Look for a busy machine, or a zone with many layers of large sprites.

      # A WebP bake is many PNG bakes long.
      - alert: IsobakeSlowWebpBakes
        expr: >
          histogram_quantile(0.99, sum without (cut, format)
            (rate(isobake_cut_bake_duration_seconds_bucket{format="webp"}[5m]))) > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "One WebP bake in a hundred on {{ $labels.instance }} takes over 500 ms."
          action: Look for a busy machine; a cache in front saves bakes.

      - alert: IsobakeClientsGivingUp
        expr: >
          sum without (route, code) (rate(isobake_http_requests_total{code="499"}[5m]))
            / sum without (route, code) (rate(isobake_http_requests_total[5m])) > 0.2
          and rate(isobake_dropped_jobs_total[5m]) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Clients of {{ $labels.instance }} give up on {{ $value | humanizePercentage }} of requests."
          action: Images are drawn too slowly; raise cache-bytes or workers, or add a cache in front.

      - alert: IsobakeStoreDown
        expr: isobake_store_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot take writes."
          action: Delete zones, free disk space or bring the database back; the log names the cause.

      # A store that comes and goes never stays down long enough for the rule above.
      - alert: IsobakeStoreErrors
        expr: increase(isobake_store_errors_total[10m]) > 2 and isobake_store_up == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "The store of {{ $labels.instance }} has failed several times in ten minutes."
          action: Check the disk's free space or the database; the log names the cause.

      - alert: IsobakeZoneMemoryNearLimit
        expr: isobake_zone_bytes / isobake_zone_limit_bytes > 0.9
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Zones on {{ $labels.instance }} take {{ $value | humanizePercentage }} of their memory limit."
          action: Delete zones, or raise zone-memory and restart.

      - alert: IsobakeRefusingRequests
        expr: sum without (route, code) (rate(isobake_http_requests_total{code="503"}[5m])) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} answers 503 more than once a second."
          action: The reply's detail names the full queue or the limit; raise it, or add a cache in front.
