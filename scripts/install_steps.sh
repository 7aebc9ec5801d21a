#!/usr/bin/env bash
# What check_install.sh runs inside its bare root. It changes the system, so never run it elsewhere.
set -euo pipefail

fail() {
    echo "check failed: $*" >&2
    exit 1
}

apt_get() {
    apt-get --yes --quiet=2 --no-install-recommends "$@" >/tmp/apt.log 2>&1 || {
        cat /tmp/apt.log >&2
        fail "apt-get $*"
    }
}

# start_server COMMAND...: waits, through a build if need be, until it says where it serves.
start_server() {
    : >/tmp/server.log
    "$@" >/tmp/server.log 2>&1 &
    server=$!
    for _ in {1..3600}; do
        port=$(sed -n 's|.*Serving on http://127.0.0.1:\([0-9]*\).*|\1|p' /tmp/server.log)
        [[ -z $port ]] || return 0
        kill -0 "$server" || break
        sleep 1
    done
    fail "$* does not serve: $(</tmp/server.log)"
}

stop_server() {
    kill "$server"
    wait "$server" || fail "the server ended with $?: $(</tmp/server.log)"
}

# expect_answer PATH TEXT. Installing curl could hide a library that the package fails to ask for.
expect_answer() {
    local answer
    for _ in {1..10}; do
        answer=$(
            exec 3<>"/dev/tcp/127.0.0.1/$port" &&
                printf 'GET %s HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n' "$1" >&3 &&
                cat <&3
        ) || true
        [[ $answer != *"$2"* ]] || return 0
        sleep 1
    done
    fail "$1 lacks $2: $answer"
}

write_feeds() {
    cd /tmp
    printf 'id,title,price\n1,Red shirt,19.99 EUR\n' >acme.csv
    printf 'id,title,price\n1,Blue shirt,24.99 EUR\n' >zenith.csv
}

# as USER COMMAND...
as() {
    setpriv --reuid "$1" --regid "$(id --group "$1")" --init-groups --no-new-privs "${@:2}"
}

# The unit's own command and variables. The step `service` adds its sandbox.
start_service() {
    local unit=/usr/lib/systemd/system/aisle.service user command
    user=$(sed -n 's/^User=//p' $unit)
    command=$(sed -n 's/^ExecStart=//p' $unit)
    start_server sh -ac ". /etc/default/aisle
        exec setpriv --reuid $user --regid $user --init-groups --no-new-privs $command"
}

check_removal_keeps_data() {
    apt_get purge aisle
    [[ ! -e /usr/bin/aisle && ! -e /etc/default/aisle ]] || fail "a purge left the package's files"
    apt_get install /tmp/aisle.deb
    [[ $(as aisle aisle search shirt) == *"Red shirt"* ]] || fail "a purge lost the data"
}

step_package() {
    apt_get update
    apt_get install /tmp/aisle.deb
    [[ -L /etc/systemd/system/multi-user.target.wants/aisle.service ]] || fail "it is not enabled"
    write_feeds
    as aisle aisle import acme.csv
    echo 'AISLE_OPTIONS="--listen 127.0.0.1:0"' >>/etc/default/aisle
    start_service
    expect_answer '/v1/catalogs/main/search?q=shirt' 'Red shirt'

    apt_get install sudo
    sudo -u aisle aisle import zenith.csv
    expect_answer '/v1/catalogs/main/search?q=shirt' 'Blue shirt'
    sudo -u aisle aisle backup - | cat >shop.tar.zst
    sudo sh -ac '. /etc/default/aisle; runuser -u aisle -- aisle verify'
    [[ $(aisle --data /var/lib/aisle import acme.csv 2>&1) == *"sudo -u aisle"* ]] ||
        fail "root may work on the service's folder"
    [[ -z $(find /var/lib/aisle ! -user aisle) ]] || fail "the folder has another user's files"
    stop_server

    apt_get install --reinstall /tmp/aisle.deb
    grep --quiet 127.0.0.1:0 /etc/default/aisle || fail "an upgrade lost the options"
    check_removal_keeps_data
}

step_download() {
    apt_get update
    apt_get install systemd dbus sudo
    apt_get install --download-only /tmp/aisle.deb
    mv /tmp/aisle.deb /root # a boot empties /tmp
}

expect_status() {
    grep --quiet --extended-regexp "^$1:\s+$2\$" \
        "/proc/$(systemctl show --value --property MainPID aisle)/status" || fail "$1 is not $2"
}

# The server fetches a feed and delivers prices, both inside the unit's sandbox.
step_service() {
    exec &>/root/service.log
    trap 'journalctl --no-pager --unit aisle' EXIT
    export DEBIAN_FRONTEND=noninteractive
    port=7700
    apt_get install /root/aisle.deb
    expect_answer /healthz ' 200 '
    expect_status Uid "$(id --user aisle)\s.*"
    expect_status CapBnd '0+'
    expect_status Seccomp 2

    write_feeds
    install --mode 644 acme.csv /srv
    install --directory --owner aisle /srv/prices
    mkdir /etc/systemd/system/aisle.service.d
    printf '[Service]\nReadWritePaths=/srv/prices\n' >/etc/systemd/system/aisle.service.d/own.conf
    systemctl daemon-reload
    systemctl restart aisle
    sudo -u aisle aisle apply - <<END
catalog: {currency: EUR}
sources: {acme: {path: /srv/acme.csv, schedule: every 1m}}
pricing: {channels: {de: {currency: EUR, deliver: {file: /srv/prices/de.jsonl}}}}
END
    expect_answer '/v1/catalogs/main/search?q=shirt' 'Red shirt'
    timeout 30 sh -c 'until grep --quiet 19.99 /srv/prices/de.jsonl; do sleep 1; done'

    systemctl kill --signal KILL aisle
    expect_answer '/v1/catalogs/main/search?q=shirt' 'Red shirt'
    systemctl stop aisle
    [[ $(systemctl show --value --property Result aisle) == success ]] || fail "it stopped badly"
}

enter_clone() {
    apt_get update
    apt_get install git
    git clone --quiet file:///srv/aisle.git /root/aisle
    cd /root/aisle
}

step_clone() {
    enter_clone
    ./run --version
    cmake --install build
    write_feeds
    rm -rf /root/aisle
    as nobody aisle import acme.csv
    start_server setpriv --reuid nobody --regid nogroup --clear-groups \
        aisle serve --listen 127.0.0.1:0
    expect_answer '/v1/catalogs/main/search?q=shirt' 'Red shirt'
    stop_server
}

step_readme() {
    local commands
    enter_clone
    mapfile -t commands < <(grep --max-count 2 '^\./run ' README.md)
    start_server bash -c "exec ${commands[0]}"
    expect_answer '/v1/catalogs/main/search?q=shoes' '"title"'
    stop_server
    bash -c "${commands[1]}"
}

"step_$1"
