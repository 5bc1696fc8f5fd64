#!/bin/sh
# The account and /var/lib/regbot stay even on a purge: the database holds the audit log and people's corrections.
set -e
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
  systemctl --system daemon-reload || true
fi
