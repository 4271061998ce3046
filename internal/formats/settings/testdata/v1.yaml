# Every key of the first release, each away from its default.
capture: metadata
payload_limit: 64KiB
redact:
  fields: [ssn, patient_id]
  patterns: ['ACME-\d{6}']
  home_paths: true
retention:
  max_size: 2GiB
  max_age: 90d
  session_limit: off
price_per_million_tokens: 15
slow: 500ms
open_window: true
theme: dark
