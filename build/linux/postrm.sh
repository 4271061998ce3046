#!/bin/sh
# Removing the programs touches nobody's home, so this says how each user does the rest.
set -e
if [ "$1" = remove ]; then
  cat <<'EOF'
Servers that Sightglass wrapped keep working, and keep recording. To unwrap them
and delete its data, each user who wrapped one runs:
    ~/.sightglass/bin/sightglass uninstall
EOF
fi
