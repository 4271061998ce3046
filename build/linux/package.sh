#!/bin/sh
# Makes the .deb and the archive of what `make build` made.
#   build/linux/package.sh DIST NFPM
set -eu
cd "$(dirname "$0")/../.."
root=$PWD dist=$1 nfpm=$2
version=$(build/version.sh)
arch=$(go env GOARCH)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

DESTDIR=$work PREFIX=/usr build/install.sh
# Here both programs are found on the PATH, wherever the archive is unpacked.
install -m 644 build/linux/sightglass.desktop "$work/usr/share/applications/"
desktop-file-validate "$work/usr/share/applications/sightglass.desktop"
install -D -m 644 LICENSE "$work/usr/share/doc/sightglass/copyright"
install -m 755 build/linux/postrm.sh "$work"
cd "$work"

name=sightglass_${version}_linux_$arch
tar -czf "$dist/$name.tar.gz" --owner=0 --group=0 --sort=name --transform "s/^usr/$name/" usr

mv usr/share/zsh/site-functions usr/share/zsh/vendor-completions # where Debian's zsh looks
# To dpkg, 1.0.0~rc.1 is before 1.0.0, and 1.0.0+4.gabc, four commits past the tag, is after it.
DEB_VERSION=$(echo "$version" | sed -E 's/-([0-9]+)-(g[0-9a-f]+)$/+\1.\2/; s/-/~/g')
DEB_LIBC=$(objdump -T usr/bin/sightglass-app | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1 | cut -d _ -f 2)
export DEB_VERSION DEB_LIBC DEB_ARCH="$arch"
"$nfpm" package --config "$root/build/linux/nfpm.yaml" --target "$dist/sightglass_${version}_$arch.deb" >/dev/null
