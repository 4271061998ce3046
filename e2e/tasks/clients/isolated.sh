#!/bin/sh
# Runs a command with no network but loopback, and with an /etc of its own, in which it may put an administrator's rules.
set -eu
if [ -z "${ISOLATED:-}" ]; then
  ISOLATED=$(mktemp -d)
  export ISOLATED
  trap 'rmdir "$ISOLATED"' EXIT
  unshare --map-root-user --net --mount "$0" "$@"
  exit
fi
ip link set lo up
mount -t tmpfs scratch "$ISOLATED"
mkdir "$ISOLATED/changes" "$ISOLATED/work"
mount -t overlay overlay -o "lowerdir=/etc,upperdir=$ISOLATED/changes,workdir=$ISOLATED/work" /etc
exec "$@"
