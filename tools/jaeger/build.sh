#!/bin/sh
# build.sh VERSION ABSOLUTE-PATH builds Jaeger, in a module of its own that is then thrown away.
set -eu
module=$(mktemp -d)
trap 'rm -rf "$module"' EXIT
cd "$module"
go mod init jaeger
go get -tool "github.com/jaegertracing/jaeger/cmd/jaeger@$1"
# Without optimisation it builds sooner.
CGO_ENABLED=0 go build -gcflags='all=-N -l' -ldflags '-s -w' -o "$2" github.com/jaegertracing/jaeger/cmd/jaeger
