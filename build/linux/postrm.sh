#!/bin/sh
# Removing the programs touches nobody's home, so this says how each user does the rest.
set -e
if [ "$1" = remove ]; then
  cat <<'EOF'
Any servers that are still wrapped keep working, and keep recording. To unwrap them
and delete Sightglass's data, each user who has not done so yet runs:
    ~/.sightglass/bin/sightglass uninstall
EOF
fi
