#!/bin/sh
# Makes a Debian package of a tree that `make install` filled. usage: deb.sh TREE VERSION OUT_DIR
set -eu
tree=$(realpath "$1")

strip --strip-unneeded "$tree/usr/bin/regbot"
gzip -9n "$tree/usr/share/man/man1/regbot.1"
# dpkg-shlibdeps wants a source package around it, however empty.
mkdir "$tree/debian" "$tree/DEBIAN"
touch "$tree/debian/control"
libraries=$(cd "$tree" && dpkg-shlibdeps -O usr/bin/regbot | sed 's/^shlibs:Depends=//')
rm -r "$tree/debian"

cat > "$tree/DEBIAN/control" <<CONTROL
Package: regbot
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: regbot maintainers <regbot@localhost>
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: $libraries, ca-certificates, tzdata
Section: devel
Priority: optional
Description: matches CI failures to the Bugzilla bugs that describe them
 regbot reads CI results and release payloads, measures each bug's rate, scope
 and onset, and reports in Bugzilla, in chat and on a dashboard.
CONTROL
dpkg-deb --root-owner-group --build "$tree" "$3"
