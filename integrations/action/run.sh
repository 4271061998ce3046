#!/usr/bin/env bash
# Runs verify, check and assert for action.yml, which describes the INPUT_ variables.
# It keeps to bash 3.2, as macOS has. There, set -u would refuse an empty array.
set -eo pipefail
unset CDPATH

# shellcheck source=integrations/action/report.sh
. "$GITHUB_ACTION_PATH/integrations/action/report.sh"

# read_paths TEXT sets `paths` to its lines, spelled so that none is taken for a flag or a session's name.
read_paths() {
  local line
  paths=()
  while read -r line; do
    case $line in
    "") ;;
    /* | ./* | [A-Za-z]:[/\\]*) paths+=("$line") ;;
    *) paths+=("./$line") ;;
    esac
  done <<<"${1//$'\r'/}"
}

vet_inputs() {
  [[ $INPUT_CHECK =~ ^(true|false)$ ]] || refuse "check must be true or false, and is: $INPUT_CHECK"
  [[ $INPUT_STRICT =~ ^(true|false)?$ ]] || refuse "strict must be true or false, and is: $INPUT_STRICT"
  if ((${#snapshots[@]})); then
    [[ ${INPUT_COMMAND:+x}${INPUT_URL:+x} == x ]] || refuse "To verify snapshots, give either command or url."
  elif [[ $INPUT_COMMAND$INPUT_URL ]]; then
    refuse "There is a server and nothing to play to it. Give snapshots."
  elif ((${#traces[@]} == 0)) || [[ $INPUT_CHECK == false && -z $INPUT_RULES ]]; then
    refuse "There is nothing to do. Give snapshots to verify, or traces for check or rules."
  fi
}

find_binary() {
  if [[ $INPUT_BINARY ]]; then
    binary=$(type -P -- "$INPUT_BINARY") || refuse "binary is not a program that can be run: $INPUT_BINARY"
    [[ $binary == /* || $binary == [A-Za-z]:* ]] || binary=$PWD/$binary
  else
    command -v go >/dev/null || refuse "Building Sightglass needs Go. Add actions/setup-go before this step, or give binary."
    binary=$scratch/sightglass
    [[ $RUNNER_OS != Windows ]] || binary+=.exe
    # The job's own Go settings are for its own code.
    (cd "$GITHUB_ACTION_PATH" && env -u GOOS -u GOARCH -u GOFLAGS CGO_ENABLED=0 GOWORK=off GOTOOLCHAIN=auto \
      go build -trimpath -buildvcs=false -o "$binary" ./cmd/sightglass) || refuse "Sightglass could not be built. The log has Go's output."
  fi
  set_output binary "$binary"
}

# call COMMAND ARG... adds sightglass's output to that command's log, and keeps the worst status in `worst`.
call() {
  local code=0
  NO_COLOR=1 "$binary" "$@" </dev/null >>"$scratch/$1.log" 2>&1 || code=$?
  ((code <= worst)) || worst=$((code == 1 ? 1 : 2))
}

# verify keeps its sessions for check and assert.
verify() {
  local worst=0 server=("--server=$INPUT_COMMAND")
  [[ -z $INPUT_URL ]] || server=("--url=$INPUT_URL" ${INPUT_BEARER_ENV:+"--bearer-env=$INPUT_BEARER_ENV"})
  call verify "${snapshots[@]}" "--junit=$INPUT_REPORTS/verify.xml" \
    ${INPUT_MODE:+"--mode=$INPUT_MODE"} ${INPUT_TIMEOUT:+"--timeout=$INPUT_TIMEOUT"} \
    "--keep=$scratch/sessions" "${server[@]}"
  section verify "$worst" "$scratch/verify.log"
}

# list_sessions sets `sessions` to the files that `traces` names.
list_sessions() {
  local path found
  sessions=()
  for path in "${traces[@]}"; do
    found=("$path")
    [[ ! -d $path ]] || found=("${path%/}"/*.jsonl)
    [[ -f ${found[0]} ]] || refuse "There are no traces at $path."
    sessions+=("${found[@]}")
  done
}

# judge COMMAND FLAG... runs check or assert on each session.
judge() {
  local worst=0 count=0 session
  for session in "${sessions[@]}"; do
    count=$((count + 1))
    call "$@" "--junit=$INPUT_REPORTS/$1-$count.xml" "$session"
  done
  section "$1" "$worst" "$scratch/$1.log"
}

begin_report
cd -- "${INPUT_WORKING_DIRECTORY:-.}" || refuse "working-directory is not a folder: $INPUT_WORKING_DIRECTORY"
read_paths "$INPUT_SNAPSHOTS"
snapshots=("${paths[@]}")
read_paths "$INPUT_TRACES"
traces=("${paths[@]}")
vet_inputs
find_binary
mkdir -p -- "${INPUT_REPORTS:=sightglass-reports}" || refuse "reports is not a folder that can be made: $INPUT_REPORTS"

((${#snapshots[@]} == 0)) || verify
if ((${#traces[@]} == 0)); then
  ((status < 2)) || exit 2
  traces=("$scratch/sessions")
fi
list_sessions
[[ $INPUT_CHECK == false ]] || judge check ${INPUT_STRICT:+"--strict=$INPUT_STRICT"}
[[ -z $INPUT_RULES ]] || judge assert "--rules=$INPUT_RULES"
