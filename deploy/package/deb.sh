#!/bin/sh
# Makes a Debian package of a tree that `make install` filled. usage: deb.sh TREE VERSION OUT_DIR
# DEBFULLNAME and DEBEMAIL name the package's maintainer.
set -eu
tree=$(realpath "$1")
here=$(dirname "$0")
maintainer="${DEBFULLNAME:-regbot maintainers} <${DEBEMAIL:-regbot@example.org}>"

strip --strip-unneeded --remove-section=.comment "$tree/usr/bin/regbot"
gzip -9n "$tree/usr/share/man/man1/regbot.1"
# dpkg-shlibdeps wants a source package around it, however empty.
mkdir "$tree/debian" "$tree/DEBIAN"
touch "$tree/debian/control"
libraries=$(cd "$tree" && dpkg-shlibdeps -O usr/bin/regbot | sed 's/^shlibs:Depends=//')
rm -r "$tree/debian"

install -m 644 "$here/copyright" "$tree/usr/share/doc/regbot"
gzip -9n > "$tree/usr/share/doc/regbot/changelog.gz" <<CHANGELOG
regbot ($2) unstable; urgency=medium

  * Package regbot $2.

 -- $maintainer  $(date -Ru -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
CHANGELOG
for script in postinst prerm postrm; do
  install "$here/$script.sh" "$tree/DEBIAN/$script"
done
(cd "$tree" && find usr -type f -exec md5sum {} + > DEBIAN/md5sums)

cat > "$tree/DEBIAN/control" <<CONTROL
Package: regbot
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: $libraries, ca-certificates, tzdata, adduser
Section: devel
Priority: optional
Description: matches CI failures to the Bugzilla bugs that describe them
 regbot reads CI results and release payloads, measures each bug's rate, scope
 and onset, and reports in Bugzilla, in chat and on a dashboard.
CONTROL
dpkg-deb --root-owner-group --build "$tree" "$3"
