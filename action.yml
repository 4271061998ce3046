name: Sightglass
description: Verify an MCP server against snapshots, check its sessions, and assert your own rules

inputs:
  snapshots:
    description: Snapshot files or folders to verify, one a line
  command:
    description: The server's command, split into words at spaces and quotes. No shell reads it
  url:
    description: The server's URL, in place of a command
  bearer-env:
    description: With url, the name of the variable that holds a bearer token
  mode:
    description: structural, semantic or strict. The default is that of .sightglass.yaml, else semantic
  timeout:
    description: How long each request may take, such as 30s
  traces:
    description: Trace files or folders for check and assert, one a line. The default is the sessions that verify plays
  check:
    description: Whether to run check, true or false
    default: "true"
  strict:
    description: Whether warnings fail the check, true or false. The default is that of .sightglass.yaml
  rules:
    description: A file of rules that each session must pass
  reports:
    description: The folder for JUnit reports
    default: sightglass-reports
  working-directory:
    description: The folder that the server starts in, and that all paths are relative to
    default: .
  binary:
    description: The sightglass program. The default is to build it from this action's checkout, which needs Go

outputs:
  status:
    description: 0 if all passed, 1 if something failed, 2 if something could not run
    value: ${{ steps.run.outputs.status }}
  binary:
    description: The absolute path of the sightglass program, for later steps
    value: ${{ steps.run.outputs.binary }}

runs:
  using: composite
  steps:
    # Inputs reach the script only as variables, so no shell ever parses one.
    - id: run
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/integrations/action/run.sh"
      env:
        INPUT_SNAPSHOTS: ${{ inputs.snapshots }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_BEARER_ENV: ${{ inputs.bearer-env }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_TRACES: ${{ inputs.traces }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_BINARY: ${{ inputs.binary }}
