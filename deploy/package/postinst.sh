#!/bin/sh
# Creates the unit's account, and restarts the service if it is running. It is never started unasked,
# since it needs a configuration first.
set -e
[ "$1" = configure ] || exit 0

getent passwd regbot > /dev/null ||
  adduser --quiet --system --group --no-create-home --home /var/lib/regbot regbot
if [ -d /run/systemd/system ]; then
  systemctl --system daemon-reload || true
  deb-systemd-invoke try-restart regbot.service || true
fi
