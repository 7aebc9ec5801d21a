# Everything that ./run makes is under build/ and node_modules/, so removing those starts afresh.

# Debian's own Python is the one that its packages serve, whichever comes first on the path.
python=python3
if has_apt; then
    python=/usr/bin/python3
fi
venv=$root/build/venv

# Whether CMake has finished setting up FOLDER, and for this copy of the sources.
is_configured() {
    [[ -e $1/build.ninja || -e $1/Makefile ]] &&
        grep --quiet --no-messages --line-regexp --fixed-strings \
            "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$1/CMakeCache.txt"
}

# configure FOLDER [CMAKE OPTION]...
configure() {
    local folder=$1 generator=()
    if ! is_configured "$folder"; then
        rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
        if command -v ninja >/dev/null; then
            generator=(-G Ninja)
        fi
    fi
    quietly cmake -S "$root" -B "$folder" "${generator[@]}" "${@:2}" ||
        fail "CMake failed; scripts/packages.sh lists what a build needs"
}

# The lock lets two terminals call ./run at once. The subshell lets go of it before the program runs.
build_program() (
    mkdir -p "$root/build"
    exec 9>"$root/build/run.lock"
    flock 9
    [[ -x $root/build/aisle ]] || say "building build/aisle"
    is_configured "$root/build" || configure "$root/build"
    quietly cmake --build "$root/build" --target aisle --parallel "$(nproc)" ||
        fail "the build failed"
)

# Prints the package's path. The caller's umask would otherwise decide the modes of its folders.
build_package() (
    umask 022
    cd "$root/build" || exit
    rm -f aisle_*.deb
    quietly cpack || fail "CPack failed"
    echo "$PWD"/aisle_*.deb
)

# build_for_tests FOLDER [CMAKE OPTION]...
build_for_tests() {
    configure "$1" -DAISLE_STRICT=ON -DAISLE_TESTS=ON "${@:2}"
    quietly cmake --build "$1" --parallel "$(nproc)"
}

install_python_tools() {
    local wanted
    wanted="$venv $(<"$root/requirements.txt")"
    if [[ ! -e $venv/installed || $(<"$venv/installed") != "$wanted" ]]; then
        say "installing requirements.txt into build/venv"
        quietly "$python" -m venv --clear "$venv"
        quietly "$venv/bin/pip" install --requirement "$root/requirements.txt"
        echo "$wanted" >"$venv/installed"
    fi
}

# For the JavaScript's linters, and what the browser's tests load. Debian's npm conflicts with the one
# that comes with other builds of Node.
install_node_tools() {
    command -v npm >/dev/null || install_packages nodejs npm
    if ! cmp --quiet "$root/package-lock.json" "$root/node_modules/installed"; then
        say "installing package.json into node_modules"
        quietly npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund
        cp "$root/package-lock.json" "$root/node_modules/installed"
    fi
}

# Debian has no OpenSearch. Without it, its tests say that they are skipped, or fail if CI=true.
install_opensearch() {
    local package=opensearch=3.5 prefix=$root/build/opensearch
    [[ -z ${AISLE_OPENSEARCH-} && ! -e $prefix/$package ]] || return 0
    if ! command -v micromamba >/dev/null; then
        say "OpenSearch is installed with micromamba, which is not on the path"
        return 0
    fi
    say "installing $package from conda-forge into build/opensearch"
    rm -rf "$prefix"
    if quietly micromamba create --yes --prefix "$prefix" --override-channels \
        --channel conda-forge "$package"; then
        touch "$prefix/$package"
    else
        say "could not install $package"
        rm -rf "$prefix"
    fi
}

# Likewise. It has an environment of its own, since the linters should not wait for its 450 MB.
install_spark() {
    local wanted=$root/examples/spark/requirements.txt prefix=$root/build/spark
    if [[ -n ${AISLE_SPARK-} ]] || cmp --quiet "$wanted" "$prefix/installed"; then
        return 0
    fi
    say "installing pyspark into build/spark"
    if quietly "$python" -m venv --clear "$prefix" &&
        quietly "$prefix/bin/python" -m pip install --no-compile --requirement "$wanted"; then
        cp "$wanted" "$prefix/installed"
    else
        say "could not install pyspark"
        rm -rf "$prefix"
    fi
}
