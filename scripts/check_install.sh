#!/usr/bin/env bash
# Installs Aisle as a new user would, in a bare Debian 12 root. It needs root, debootstrap and git.
#
#   check_install.sh package [DEB]   apt installs the package, which is built unless one is named
#   check_install.sh service [DEB]   the same once systemd has booted there, in systemd-nspawn
#   check_install.sh clone           a clone by URL is built, installed and deleted
#   check_install.sh readme          the README's two commands, in such a clone
#
# The clones have what is committed. $DEBIAN_MIRROR names a mirror, and $BARE_ROOT a finished
# debootstrap folder to copy.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=/dev/null
source "$root/scripts/packages.sh"

make_bare_root() {
    ((EUID == 0)) || fail "only root can enter a bare root"
    bare=$(mktemp --directory --tmpdir aisle-root.XXXXXX)
    trap 'rm -rf --one-file-system "$bare"' EXIT
    say "making a bare root in $bare"
    if [[ -n ${BARE_ROOT-} ]]; then
        cp --archive "$BARE_ROOT/." "$bare"
    else
        quietly debootstrap --variant=minbase bookworm "$bare" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
    fi
    chmod 755 "$bare"
    cp /etc/hosts /etc/resolv.conf "$bare/etc"
    cp "$root/scripts/install_steps.sh" "$bare/root"
}

# The namespaces take the mounts, and any process that is left, with them when the step ends.
# shellcheck disable=SC2016
run_step() {
    unshare --mount --pid --fork --kill-child --mount-proc="$bare/proc" sh -ec '
        mount -t tmpfs tmpfs "$1/dev/shm"
        mount -t devpts -o ptmxmode=666 devpts "$1/dev/pts"
        exec chroot "$1" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin \
            DEBIAN_FRONTEND=noninteractive bash /root/install_steps.sh "$2"' sh "$bare" "$1"
}

# The root has loopback alone, and stops when the step ends, with its status.
boot_into_step() {
    timeout 600 systemd-nspawn --quiet --boot --directory "$bare" --private-network --register=no \
        --keep-unit --console=pipe "systemd.run=\"/bin/bash /root/install_steps.sh $1\"" \
        systemd.show_status=false </dev/null || fail "$1 failed: $(<"$bare/root/$1.log")"
}

case "${1-}" in
package | service)
    package=${2:-$("$root/run" package)}
    make_bare_root
    cp "$package" "$bare/tmp/aisle.deb"
    ;;
clone | readme)
    make_bare_root
    git clone --quiet --bare "file://$root" "$bare/srv/aisle.git"
    ;;
*)
    fail "usage: $0 package [DEB] | service [DEB] | clone | readme"
    ;;
esac
if [[ $1 == service ]]; then
    run_step download
    boot_into_step service
else
    run_step "$1"
fi
say "$1: passed"
