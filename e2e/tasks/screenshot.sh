#!/bin/sh
# Runs a command with a /home in memory, where it can make /home/you, so that no picture shows a path of this machine.
# It is started by clients/isolated.sh, whose mounts no other process sees.
set -eu
mkdir "${ISOLATED:?start this with clients/isolated.sh}/homes"
mount --rbind /home "$ISOLATED/homes"
mount -t tmpfs scratch /home
# The checkout, or Node, may be in one of the real homes.
for real in "$ISOLATED"/homes/*/; do
  [ -d "$real" ] || continue
  mkdir "/home/$(basename "$real")"
  mount --rbind "$real" "/home/$(basename "$real")"
done
exec "$@"
