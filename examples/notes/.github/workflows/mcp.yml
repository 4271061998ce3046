name: MCP server

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/sightglass # where you keep Sightglass; pin a commit with ref
          path: .tools/sightglass
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - id: sightglass
        uses: ./.tools/sightglass
        with:
          snapshots: snapshots
          command: python3 server.py
          rules: rules.yaml

      - run: pip install ./.tools/sightglass/integrations/pytest
      - run: pytest --junitxml=sightglass-reports/pytest.xml
        env:
          SIGHTGLASS_BINARY: ${{ steps.sightglass.outputs.binary }}

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: sightglass-reports
