#!/bin/sh
# Renders frontend/public/icon.svg for each system. The results are committed, so that no build needs these tools.
set -eu
cd "$(dirname "$0")/../.."
build/setup.sh icons
icon=frontend/public/icon.svg
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

rsvg-convert -w 256 $icon -o app/desktop/icon.png

for size in 16 24 32 48 64; do rsvg-convert -w $size $icon -o "$work/windows-$size.png"; done
icotool --create -o build/icon/icon.ico "$work"/windows-*.png --raw app/desktop/icon.png

# A Mac's icons stand on a tile, with a margin around it.
cat >"$work/tile.svg" <<EOF
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1024 1024">
  <rect x="100" y="100" width="824" height="824" rx="185" fill="#eef2ff" stroke="#c5d4ff" stroke-width="4" />
  $(sed 's/<svg /<svg x="160" y="160" width="704" height="704" /' $icon)
</svg>
EOF
for size in 16 32 128 256 512 1024; do rsvg-convert -w $size "$work/tile.svg" -o "$work/macos-$size.png"; done
png2icns build/icon/icon.icns "$work"/macos-*.png >/dev/null
