#!/bin/sh
# Makes a universal Sightglass.app, and a .dmg of it, in build/dist. `make package-macos` runs it.
#   MACOS_SIGN_IDENTITY    a "Developer ID Application" identity; without one, the signature is ad hoc
#   MACOS_NOTARY_PROFILE   a profile saved by `xcrun notarytool store-credentials`; with one, the .dmg is notarised
#   MACOS_KEYCHAIN         the keychain that holds both, if not the default one
set -eu
cd "$(dirname "$0")/../.."
identity=${MACOS_SIGN_IDENTITY:-} profile=${MACOS_NOTARY_PROFILE:-} keychain=${MACOS_KEYCHAIN:-}

if [ "$(uname -s)" != Darwin ]; then
  echo "The macOS app can be built only on a Mac, with Xcode's command line tools." >&2
  echo "\`make package\` builds the macOS command line here." >&2
  exit 2
fi
if [ -n "$profile" ] && [ -z "$identity" ]; then
  echo "Apple notarises only a signed app: set MACOS_SIGN_IDENTITY as well as MACOS_NOTARY_PROFILE." >&2
  exit 2
fi

version=$(build/version.sh)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
umask 022
app=$work/image/Sightglass.app
dmg=$work/sightglass_${version}_macos_universal.dmg

sign() {
  if [ -z "$identity" ]; then
    codesign --force --sign - "$@"
  else
    codesign --force --sign "$identity" ${keychain:+--keychain "$keychain"} --timestamp --options runtime "$@"
  fi
}

make frontend
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"
for program in sightglass sightglass-app; do
  for arch in amd64 arm64; do
    GOOS=darwin GOARCH=$arch build/compile.sh $program "$work/$program-$arch"
  done
  lipo -create -output "$app/Contents/MacOS/$program" "$work/$program-amd64" "$work/$program-arm64"
done
sed "s/@VERSION@/${version%%-*}/" build/macos/Info.plist >"$app/Contents/Info.plist"
cp build/icon/icon.icns LICENSE "$app/Contents/Resources/"

# The bundle's signature covers the proxy's, which must also hold in the copy that wrapped entries run.
sign --identifier app.sightglass.proxy "$app/Contents/MacOS/sightglass"
sign "$app"
codesign --verify --deep --strict "$app"

ln -s /Applications "$work/image/Applications"
hdiutil create -volname Sightglass -srcfolder "$work/image" -fs HFS+ -format UDZO "$dmg"
[ -z "$identity" ] || sign "$dmg"
if [ -n "$profile" ]; then
  xcrun notarytool submit "$dmg" --keychain-profile "$profile" ${keychain:+--keychain "$keychain"} --wait
  # The submission can succeed though Apple refuses the app. Stapling then fails.
  xcrun stapler staple "$dmg"
  xcrun stapler staple "$app"
else
  echo "This build is not notarised, so macOS warns whoever downloads it. See docs/guides/install.md." >&2
fi

mkdir -p build/dist
rm -rf build/dist/Sightglass.app build/dist/sightglass_*.dmg
mv "$app" "$dmg" build/dist/
build/checksums.sh build/dist
ls -1d build/dist/*
