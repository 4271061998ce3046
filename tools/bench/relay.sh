#!/bin/sh
# Measures a sightglass binary against a relay that only copies bytes, with the
# default settings, and counts the messages that its recordings lack.
# It exits 1 if a target is missed. The recordings take about 750 MB until it ends.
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
awk -v lost=$((sent - recorded)) -v sent="$sent" '
	function judge(what, value, holds, target) {
		printf "%s: %s, target %s: %s\n", what, value, target, holds ? "met" : "MISSED"
		missed += !holds
	}
	{ ratio = substr($NF, 2) + 0 }
	/^startup: first response/ { judge("start", ratio "x", ratio <= 1.7, "at most 1.7x") }
	/^small: p50/ { judge("small call", ratio "x", ratio <= 1.25, "at most 1.25x") }
	/^large: p50/ { judge("1 MiB result", ratio "x", ratio <= 2.5, "at most 2.5x") }
	/^flood: calls/ { judge("flood", ratio "x", ratio >= 0.25, "at least 0.25x") }
	/proxy peak RSS/ && $(NF - 1) > memory { memory = $(NF - 1) }
	END {
		judge("peak memory", memory " MiB", memory <= 28, "at most 28 MiB")
		judge("messages lost", lost, sent > 0 && lost == 0, "0")
		exit missed > 0
	}' report
