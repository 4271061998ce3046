# Timestamps and UUIDs are noise already. An etag is this server's own kind.
diff:
  ignore: [etag]
