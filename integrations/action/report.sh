# shellcheck shell=bash
# The action's log, job summary and outputs. What a server prints stays text in all three.

status=0
results=(passed failed "could not run")

random_word() { od -An -N16 -tx1 /dev/urandom | tr -d ' \n'; }

# The runner obeys lines such as ::add-mask:: in a step's output, so it is told to stop until
# it sees a word that nothing else knows. Both streams become one, which keeps their order.
begin_report() {
  exec 2>&1
  scratch=$(mktemp -d "${RUNNER_TEMP:-/tmp}/sightglass.XXXXXX")
  resume=$(random_word)
  echo "::stop-commands::$resume"
  trap end_report EXIT
}

end_report() {
  local ended=$?
  ((ended == 0)) || status=2
  printf '\n::%s::\n' "$resume"
  ((status == 0)) || echo "::error::Sightglass ${results[status]}. The job summary has the details."
  set_output status "$status"
  exit "$status"
}

set_output() {
  local end
  end=$(random_word)
  printf '%s<<%s\n%s\n%s\n' "$1" "$end" "$2" "$end" >>"$GITHUB_OUTPUT"
}

# section NAME STATUS FILE reports a file of output. Markdown is not read inside <pre>.
section() {
  # A step's summary may have 1 MiB, and escaping can make each of three sections five times longer.
  local limit=60000
  (($2 <= status)) || status=$2
  printf '\nsightglass %s: %s\n' "$1" "${results[$2]}"
  cat "$3"
  {
    printf '### Sightglass %s: %s\n\n<pre>\n' "$1" "${results[$2]}"
    head -c "$limit" "$3" | LC_ALL=C sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g'
    printf '</pre>\n\n'
    (($(wc -c <"$3") <= limit)) || printf 'The log has the rest.\n\n'
  } >>"$GITHUB_STEP_SUMMARY"
}

# refuse MESSAGE ends the action with status 2.
refuse() {
  printf '%s\n' "$1" >"$scratch/refusal.log"
  section setup 2 "$scratch/refusal.log"
  exit 2
}
