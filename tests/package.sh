#!/bin/bash
# Tries a Debian package in a bare Debian 12 root: install, serve, upgrade, remove. Needs root,
# debootstrap, iproute2, curl and a Debian mirror.
# Usage: tests/package.sh DEB
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
export DEBIAN_FRONTEND=noninteractive

# The mount ends with the command.
inside() {
    unshare --pid --fork --mount-proc="$root/proc" chroot "$root" "$@"
}

apt_inside() {
    inside apt-get -qq --yes --no-install-recommends -o Dpkg::Use-Pty=0 "$@" >/dev/null
}

# Runs a script beside the daemon, which is started as its unit would, on a network of their own.
beside_daemon() {
    unshare --net --pid --fork --mount-proc="$root/proc" bash -ec "
        ip link set lo up
        STATE_DIRECTORY=/var/lib/isobake chroot '$root' \
            $(sed -n 's/^ExecStart=//p' "$root/lib/systemd/system/isobake.service") &
        ask() { curl -fsS --retry-connrefused --retry 9 \"\${@:2}\" \"http://127.0.0.1:8080\$1\"; }
        $1
        kill \$! && wait \$!"
}

echo '== install'
debootstrap --variant=minbase bookworm "$root" >/dev/null
cp "$1" "$root/first.deb"
apt_inside install /first.deb
echo 'demo = true' >>"$root/etc/isobake/isobake.conf"
beside_daemon '
    ask /v1/zones/demo/tiles -d "{\"x\": 0, \"y\": 0, \"tile\": \"lava\"}" | grep -q "\"revision\":2"
    ask /v1/zones/demo/squares/0/0.webp -o /dev/null
    ask /page/leaflet.js -o /dev/null'

echo '== upgrade'
dpkg-deb --raw-extract "$1" "$work/next"
sed -i '/^Version:/s/$/+1/' "$work/next/DEBIAN/control"
dpkg-deb --build "$work/next" "$root/next.deb" >/dev/null
apt_inside install /next.deb
grep -qx 'demo = true' "$root/etc/isobake/isobake.conf"
beside_daemon 'ask /v1/zones/demo/history | grep -q "\"edit\""'

echo '== remove'
apt_inside remove isobake
[[ ! -e $root/usr/bin/isobake && -f $root/etc/isobake/isobake.conf ]]
apt_inside purge isobake
[[ ! -e $root/etc/isobake && -s $root/var/lib/isobake/isobake.db ]]
echo 'The package installs, serves, upgrades and goes, and its data stays.'
