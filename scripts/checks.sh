# The linters and the tests. These run from the top of the repository.

failed_checks=()

# check TITLE COMMAND...: goes on after a failure, so that one run shows everything that is wrong.
check() {
    local started=$SECONDS
    echo "== $1"
    if "${@:2}"; then
        echo "   passed in $((SECONDS - started)) s"
    else
        failed_checks+=("$1")
        return 1
    fi
}

report_checks() {
    if ((${#failed_checks[@]} > 0)); then
        printf 'run: failed: %s\n' "${failed_checks[@]}" >&2
        exit 1
    fi
}

install_tools() {
    install_packages "${build_packages[@]}" "${lint_packages[@]}" "${test_packages[@]}"
    install_python_tools
    install_node_tools
}

on_c_files() {
    find src tests -name '*.[ch]' -exec "$@" {} +
}

# clang-tidy runs as part of an unoptimised build, so it looks again only at what has changed.
tidy() {
    configure build/lint -DAISLE_TESTS=ON -DAISLE_TIDY=ON -DCMAKE_BUILD_TYPE=None
    quietly ninja -C build/lint --quiet -k 0 -j "$(nproc)"
}

lint() {
    check "clang-format" on_c_files clang-format --dry-run --Werror
    check "order of folders" "$venv/bin/python" scripts/check_includes.py src
    check "ruff check" "$venv/bin/ruff" check --quiet
    check "ruff format" "$venv/bin/ruff" format --quiet --diff
    check "mypy" "$venv/bin/mypy"
    check "eslint" node_modules/.bin/eslint --max-warnings 0 web tests
    check "tsc" node_modules/.bin/tsc
    check "prettier" node_modules/.bin/prettier --log-level warn --check web
    check "shellcheck" shellcheck --external-sources --check-sourced run .ci/run \
        scripts/check_install.sh scripts/install_steps.sh packaging/debian/p*
}

# Many tests wait for servers or clocks, and clang-tidy takes the time that they leave.
start_tidy() {
    mkdir -p build
    (renice -n 19 -p "$BASHPID" >/dev/null && tidy) >build/tidy.log 2>&1 &
    tidy_process=$!
}

finish_tidy() {
    wait "$tidy_process" || {
        cat build/tidy.log >&2
        return 1
    }
}

# unit_tests FOLDER
unit_tests() {
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 300
}

# program_tests FOLDER [PYTEST ARGUMENT]...
program_tests() {
    AISLE=$1/aisle "$venv/bin/pytest" --quiet --numprocesses "$(($(nproc) + 1))" --dist worksteal \
        "${@:2}"
}

# with_vectors LEVEL COMMAND...
with_vectors() {
    AISLE_VECTORS=$1 "${@:2}"
}

# test_build NAME FOLDER [PYTEST ARGUMENT]...: the tests, then each narrower vector kernel than the machine's best.
test_build() {
    local level
    check "unit tests, $1" unit_tests "$2"
    check "program tests, $1" program_tests "$2" "${@:3}"
    for level in scalar avx2; do
        check "unit tests, $1, $level" with_vectors "$level" unit_tests "$2"
        check "model test, $1, $level" with_vectors "$level" program_tests "$2" \
            tests/test_model.py -k "not large and not gtin"
    done
}

# The tests of the API again, with every catalog on OpenSearch.
tests_on_cluster() {
    AISLE_ENGINE=opensearch program_tests "$1" -m "not slow" \
        tests/test_{search,facet_search,near,stores_model,channels,records,pages}.py
}

build_optimised() {
    build_for_tests build -DCMAKE_BUILD_TYPE=Release -DAISLE_SANITIZE=
}

build_sanitized() {
    build_for_tests build/sanitized -DAISLE_SANITIZE=address,undefined
}

# Installing mostly waits for downloads, so the builds start meanwhile. Their checks come later, and
# show any errors again.
install_while_building() {
    install_packages "${build_packages[@]}" libcmocka-dev
    (build_optimised && build_sanitized) >/dev/null 2>&1 &
    local building=$!
    install_tools
    install_opensearch
    install_spark
    wait "$building" || true
}

run_tests() {
    [[ $# == 0 || $1 == quick ]] || fail "usage: ./run test [quick [PYTEST ARGUMENT]...]"
    if [[ ${1-} == quick ]]; then
        install_tools
    else
        install_while_building
    fi
    set +e
    lint
    start_tidy
    if [[ ${1-} == quick ]]; then
        if check "optimised build" build_optimised; then
            check "unit tests" unit_tests build
            check "program tests" program_tests build \
                -m "not slow and not browser and not upstream and not opensearch" "${@:2}"
        fi
    else
        # There is time to run each test once. Those that compute most go without the sanitizers.
        local heavy="(slow or browser) and not upstream and not opensearch"
        if check "optimised build" build_optimised; then
            test_build optimised build -m "$heavy"
            check "API tests on a cluster" tests_on_cluster build
        fi
        check "sanitized build" build_sanitized &&
            test_build sanitized build/sanitized -m "not ($heavy)"
    fi
    check "clang-tidy" finish_tidy
    report_checks
}

run_linters() {
    install_tools
    set +e
    lint
    check "clang-tidy" tidy
    report_checks
}

run_formatters() {
    install_tools
    on_c_files clang-format -i
    "$venv/bin/ruff" check --quiet --select I --fix
    "$venv/bin/ruff" format --quiet
    node_modules/.bin/prettier --log-level warn --write web
}
