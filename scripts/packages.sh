# Everything that ./run installs from Debian, by the use that needs it. Python's packages are in
# requirements.txt. Recommended packages are not installed, so name each one that is used.

build_packages=(
    cmake gcc libc6-dev ninja-build pkgconf
    libarchive-dev
    libcmark-dev
    libcurl4-openssl-dev
    libgmp-dev
    libhiredis-dev # optional, for sources in Redis
    libicu-dev
    libjson-c-dev
    liblua5.4-dev
    libmariadb-dev # optional, for sources in MySQL and MariaDB
    libmicrohttpd-dev
    libpq-dev # optional, for sources in PostgreSQL
    librabbitmq-dev # optional, for sources in RabbitMQ
    librdkafka-dev # optional, for sources in Kafka and deliveries to it
    libsodium-dev
    libsqlite3-dev
    libstemmer-dev
    libxml2-dev
    libxxhash-dev
    libyaml-dev
    libzstd-dev
    zlib1g-dev
    ca-certificates tzdata # read when the program runs
)

# libclang-rt-dev has the sanitizers' headers, which clang-tidy has to find.
lint_packages=(clang-format clang-tidy libclang-rt-dev shellcheck)
# Maven fetches Kafka and Debezium, Java runs them, and kcat reads topics.
test_packages=(default-jre-headless kcat libcmocka-dev maven openssl python3-venv)
# The tests start their own databases, and MariaDB's core packages bring no service.
test_packages+=(mariadb-client-core mariadb-server-core postgresql rabbitmq-server redis-server)
test_packages+=(varnish varnish-modules)
test_packages+=(chromium fonts-inter)
test_packages+=(curl) # for the manual's examples
# libclang-rt-dev has libFuzzer, and llvm the program that names the frames of a report.
fuzz_packages=(clang libclang-rt-dev libcmocka-dev llvm)
# CPack needs both to find the libraries that the program uses.
packaging_packages=(dpkg-dev file)
bench_packages=(postgresql python3 python3-venv wrk)

say() {
    echo "run: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# Shows a command's output only if it fails. Standard input is left for the program.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        echo "$output" >&2
        return 1
    }
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# Debian starts a server as it is installed, unless this file forbids it. A policy of the machine's
# own is left alone.
# shellcheck disable=SC2016
without_services='policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
    trap "rm -f $policy" EXIT
    trap "exit 1" HUP INT TERM
    printf "#!/bin/sh\nexit 101\n" >$policy && chmod 755 $policy
fi
"$@"'

# Other systems get no packages: there, CMake names whatever is missing.
install_packages() {
    has_apt || return 0

    local installed package missing=()
    local apt=(env DEBIAN_FRONTEND=noninteractive sh -c "$without_services" sh apt-get)
    installed=$(dpkg-query --show --showformat '${Package}=${db:Status-Status} ' "$@" 2>/dev/null) ||
        true
    for package in "$@"; do
        [[ " $installed" == *" $package=installed "* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            fail "packages are missing; as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "installing ${missing[*]}"
    # One broken third-party source fails the update, yet the packages may well be found.
    quietly "${apt[@]}" update || say "apt-get update failed; trying with the lists at hand"
    quietly "${apt[@]}" -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends \
        "${missing[@]}" || fail "could not install ${missing[*]}"
}
