# Jaeger for `make test-jaeger`: spans in memory, and three ports, all on loopback.
service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [jaeger_storage_exporter]
  telemetry:
    metrics:
      level: none
extensions:
  jaeger_storage:
    backends:
      spans:
        memory:
          max_traces: 10000
  jaeger_query:
    storage:
      traces: spans
    http:
      endpoint: 127.0.0.1:${env:QUERY_PORT}
    grpc:
      endpoint: 127.0.0.1:0
receivers:
  otlp:
    protocols:
      http:
        endpoint: 127.0.0.1:${env:OTLP_PORT}
exporters:
  jaeger_storage_exporter:
    trace_storage: spans
