#!/usr/bin/env bash
# deb.sh BUILD_FOLDER OUTPUT_FOLDER: packs what was built with --prefix=/usr, and prints the path.
set -euo pipefail
umask 022

source_root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/cnc

meson install -C "$1" --no-rebuild --quiet --strip --destdir "$tree" >&2
gzip -9n "$tree/usr/share/man/man1/cnc.1"
install -Dm644 "$source_root/COPYING" "$tree/usr/share/doc/cnc/copyright"
install -m644 "$source_root"/docs/*.md "$tree/usr/share/doc/cnc"

version=$("$1/translator/commands/cnc" --version)
version=${version#cnc }
architecture=$(dpkg --print-architecture)

# The back ends are left out: each is loaded only if its vendor's library is there.
mkdir "$tree/DEBIAN"
echo 'Source: cnc' >"$work/debian/control"
echo "libcnc ${version%%.*} cnc (>= $version)" >"$tree/DEBIAN/shlibs"
libraries=$(cd "$work" && dpkg-shlibdeps -O -xcnc debian/cnc/usr/bin/cnc debian/cnc/usr/lib/*/libcnc.so)

echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
cat >"$tree/DEBIAN/control" <<END
Package: cnc
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The cnc authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, gcc | c-compiler, libc6-dev, libhwloc-dev, libyaml-0-2
Recommends: pkg-config, ocl-icd-libopencl1
Section: devel
Priority: optional
Description: Concurrent Collections for CPUs and GPUs
 Translates a graph of steps, write-once items and tags into C, and runs its
 steps on CPU workers or as GPU kernels, moving the data itself.
END

package=$2/cnc_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >&2
echo "$package"
