mcp-server:
  image: golang:1.26
  before_script:
    # Set SIGHTGLASS_REPOSITORY to where you keep Sightglass.
    - git clone --depth 1 "$SIGHTGLASS_REPOSITORY" /tmp/sightglass
    - CGO_ENABLED=0 GOTOOLCHAIN=auto go build -C /tmp/sightglass -o /usr/local/bin/sightglass ./cmd/sightglass
    - apt-get update && apt-get install -y python3-venv
    - python3 -m venv /tmp/venv && . /tmp/venv/bin/activate
    - pip install /tmp/sightglass/integrations/pytest
  script:
    - sightglass verify snapshots --junit reports/verify.xml -- python3 server.py
    - python3 -m pytest --sightglass-traces=traces --junitxml=reports/pytest.xml
    - sightglass check traces/ --junit reports/check.xml
    - sightglass assert --rules rules.yaml --log-dir traces notes --junit reports/assert.xml
  artifacts:
    when: always
    reports:
      junit: reports/*.xml
