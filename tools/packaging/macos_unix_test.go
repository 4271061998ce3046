//go:build unix

package packaging

import (
	"strings"
	"testing"
)

const (
	signed    = "MACOS_SIGN_IDENTITY='Developer ID Application: A' MACOS_KEYCHAIN='a b' "
	notarised = signed + "MACOS_NOTARY_PROFILE=notary "
	recipe    = "VERSION=1.2.3-rc.1 build/macos/package.sh"
	image     = "sightglass_1.2.3-rc.1_macos_universal.dmg"
)

func mac(t *testing.T) source {
	s := newSource(t)
	for name, script := range map[string]string{
		"uname": "echo Darwin", "make": "", "codesign": "", "xcrun": "",
		"go":      `[ "$1" = env ] && echo "$GOOS" && exit; until [ "$1" = -o ]; do shift; done; echo "$3 $GOOS/$GOARCH cgo=$CGO_ENABLED" >"$2"`,
		"lipo":    `cat "$4" "$5" >"$3"`,
		"hdiutil": `folder=$5; for last; do :; done; ls "$folder" >"$last"`,
	} {
		s.fake("fakes/"+name, script)
	}
	return s
}

func TestMacOSAppIsUniversalAndSignedFromTheInside(t *testing.T) {
	s := mac(t)
	s.run(notarised + recipe)
	const sign = "codesign --force --sign Developer ID Application: A --keychain a b --timestamp --options runtime "
	wantInOrder(t, s.read("calls"), "version.Number=1.2.3-rc.1",
		sign, "Sightglass.app/Contents/MacOS/sightglass\n"+sign, "Sightglass.app\ncodesign --verify", "hdiutil create", sign,
		image+"\nxcrun notarytool submit", image+" --keychain-profile notary --keychain a b --wait\nxcrun stapler staple", image)
	for name, want := range map[string]string{
		"Sightglass.app/Contents/MacOS/sightglass":     "./cmd/sightglass darwin/amd64 cgo=0\n./cmd/sightglass darwin/arm64 cgo=0\n",
		"Sightglass.app/Contents/MacOS/sightglass-app": ". darwin/amd64 cgo=1\n. darwin/arm64 cgo=1\n",
		"Sightglass.app/Contents/Info.plist":           "<key>CFBundleVersion</key><string>1.2.3</string>",
		"Sightglass.app/Contents/Resources/icon.icns":  "icns",
		image:        "Applications\nSightglass.app\n",
		"SHA256SUMS": "  " + image,
	} {
		wantInOrder(t, s.read("source/build/dist/"+name), want)
	}
}

func TestMacOSWithoutCredentials(t *testing.T) {
	for variables, want := range map[string]string{"": "--sign - ", signed: "--sign Developer"} {
		s := mac(t)
		wantInOrder(t, s.run(variables+recipe), "not notarised", image)
		if calls := s.read("calls"); !strings.Contains(calls, want) || strings.Contains(calls, "xcrun") {
			t.Errorf("with %q the calls were\n%s", variables, calls)
		}
	}
}

func TestMacOSLeavesNoImageThatAppleRefused(t *testing.T) {
	s := mac(t)
	s.fake("fakes/xcrun", `[ "$1" != stapler ]`)
	if out, err := s.try(notarised + recipe); err == nil || s.read("source/build/dist/"+image) != "" {
		t.Errorf("got %v: %s", err, out)
	}
}

func TestMacOSRefusesBeforeItBuilds(t *testing.T) {
	for _, c := range []struct{ system, variables, want string }{
		{"Linux", "", "only on a Mac"},
		{"Darwin", "MACOS_NOTARY_PROFILE=notary ", "set MACOS_SIGN_IDENTITY"},
	} {
		s := mac(t)
		s.fake("fakes/uname", "echo "+c.system)
		if out, err := s.try(c.variables + recipe); err == nil || !strings.Contains(out, c.want) || s.read("calls") != "uname -s\n" {
			t.Errorf("%+v gave %v: %s", c, err, out)
		}
	}
}
