#!/bin/sh
# Compiles one of the two programs, with its version, for $GOOS and $GOARCH.
#   build/compile.sh sightglass|sightglass-app OUTPUT
set -eu
cd "$(dirname "$0")/.."
flags="-s -w -X sightglass/internal/base/version.Number=$(build/version.sh)"

if [ "$1" = sightglass ]; then
  CGO_ENABLED=0 exec go build -trimpath -ldflags "$flags" -o "$2" ./cmd/sightglass
fi

tags=desktop,production
export CGO_ENABLED=1
case $(go env GOOS) in
linux) tags=$tags,webkit2_41 ;;
windows) CGO_ENABLED=0 flags="$flags -H windowsgui" ;;
darwin)
  # Info.plist names the same oldest system.
  export CGO_CFLAGS="-O2 -mmacosx-version-min=12.0"
  export CGO_LDFLAGS="-framework UniformTypeIdentifiers -mmacosx-version-min=12.0"
  ;;
esac
exec go build -trimpath -tags "$tags" -ldflags "$flags" -o "$2" .
