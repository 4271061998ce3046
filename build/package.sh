#!/bin/sh
# Fills build/dist with every package that Linux can build. `make package` runs it.
#   build/package.sh NFPM GO-WINRES
set -eu
cd "$(dirname "$0")/.."
dist=$PWD/build/dist
VERSION=$(build/version.sh)
export VERSION
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
umask 022
rm -rf "$dist"
mkdir -p "$dist"

echo "Packing $VERSION for Linux"
build/linux/package.sh "$dist" "$PWD/$1"
echo "Packing $VERSION for Windows"
build/windows/package.sh "$dist" "$PWD/$2"

for os in linux darwin; do
  for arch in amd64 arm64; do
    echo "Packing the command line for $os/$arch"
    GOOS=$os GOARCH=$arch build/compile.sh sightglass "$work/sightglass"
    install -m 644 LICENSE "$work"
    tar -czf "$dist/sightglass-cli_${VERSION}_${os}_$arch.tar.gz" --owner=0 --group=0 -C "$work" sightglass LICENSE
  done
done

build/checksums.sh "$dist"
ls -1 build/dist/*
