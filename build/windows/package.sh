#!/bin/sh
# Makes the Windows installer and the zips.
#   build/windows/package.sh DIST GO-WINRES
set -eu
cd "$(dirname "$0")/../.."
dist=$1 winres=$2
version=$(build/version.sh)
work=$(mktemp -d)
trap 'rm -rf "$work" rsrc_windows_*.syso cmd/sightglass/rsrc_windows_*.syso' EXIT
trap 'exit 130' INT TERM

# compile PROGRAM PACKAGE ARCH links in the icon, version and manifest, which Go takes from the package's folder.
compile() {
  "$winres" make --in "build/windows/$1.json" --out "$2/rsrc" --arch "$3" --product-version "$version" --file-version "$version"
  GOOS=windows GOARCH=$3 build/compile.sh "$1" "$work/$1.exe"
}

cp LICENSE "$work/LICENSE.txt"
for arch in arm64 amd64; do # the last one stays, for the window
  compile sightglass cmd/sightglass $arch
  zip -qjX "$dist/sightglass-cli_${version}_windows_$arch.zip" "$work/sightglass.exe" "$work/LICENSE.txt"
done
compile sightglass-app . amd64
zip -qjX "$dist/sightglass_${version}_windows_amd64.zip" "$work"/*

makensis -V2 -WX -DVERSION="$version" -DNUMBERS="${version%%-*}.0" -DFILES="$work" \
  -DOUTPUT="$dist/sightglass_${version}_windows_amd64_setup.exe" build/windows/installer.nsi
