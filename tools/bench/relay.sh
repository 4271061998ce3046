#!/bin/sh
# Measures a sightglass binary against a relay that only copies bytes, with the
# default settings, and counts the messages that its recordings lack.
# It exits 1 if any are lost. The recordings take about 750 MB until it ends.
set -eu

if [ $# -lt 1 ] || [ ! -f "$1" ] || [ ! -x "$1" ]; then
	echo "usage: $0 SIGHTGLASS_BINARY [--quick] [--rounds N] [--only LIST]" >&2
	exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT TERM
cp "$1" "$scratch/sightglass"
shift

(cd "$(dirname "$0")/../.." && CGO_ENABLED=0 go build -o "$scratch/relaycheck" ./tools/relaycheck)
cd "$scratch"
echo "Measuring the relay..." >&2
env -i HOME="$scratch" TMPDIR="$scratch" PATH=/usr/bin:/bin \
	./relaycheck bench --floor --proxy 'sightglass=./sightglass run --' "$@" >report
cat report

# Sightglass is the report's last column.
sent=$(awk '/^total messages/ { n += $NF } END { print n + 0 }' report)
recorded=$(cat .sightglass/sessions/*.jsonl | LC_ALL=C grep -c '"type":"message"' || true)
echo
echo "messages sent $sent, recorded $recorded, lost $((sent - recorded))"
[ "$sent" -gt 0 ] && [ "$sent" -eq "$recorded" ]
