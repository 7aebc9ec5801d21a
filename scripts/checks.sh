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

# tidy [FIND TEST]...: on the C files that pass those tests, and the headers that they include.
tidy() {
    configure build/lint -DAISLE_TESTS=ON -DCMAKE_BUILD_TYPE=None
    touch build/lint/started
    find src tests -name '*.c' "$@" -print0 >build/lint/files
    quietly xargs --arg-file build/lint/files --null --no-run-if-empty --max-args 10 \
        --max-procs "$(nproc)" clang-tidy --quiet -p build/lint || return 1
    mv build/lint/started build/lint/passed
}

tidy_what_changed() {
    if [[ -e build/lint/passed ]]; then
        tidy -newer build/lint/passed
    else
        tidy
    fi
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

# start_tidy COMMAND: many tests wait for servers or clocks, and it takes the time that they leave.
start_tidy() {
    mkdir -p build
    (renice -n 19 -p "$BASHPID" >/dev/null && "$1") >build/tidy.log 2>&1 &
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

# test_build NAME FOLDER [PYTEST ARGUMENT]...: also with each vector kernel narrower than the best.
test_build() {
    local level
    check "$1 build" "build_$1" || return 1
    check "unit tests, $1" unit_tests "$2"
    for level in scalar avx2; do
        check "unit tests, $1, $level" with_vectors "$level" unit_tests "$2"
    done
    check "program tests, $1" program_tests "$2" "${@:3}"
    return 0
}

# The tests of the API again, with every catalog on OpenSearch.
tests_on_cluster() {
    if [[ ${CI-} != true && -z ${AISLE_OPENSEARCH-}${AISLE_OPENSEARCH_URL-} &&
        ! -e build/opensearch ]]; then
        say "OPENSEARCH IS NOT TESTED: it is not installed, so all of these are skipped"
        return 0
    fi
    AISLE_ENGINE=opensearch program_tests "$1" -m "not slow" \
        tests/test_{search,facet_search,near,stores,stores_model,channels,records,pages}.py \
        tests/test_{aggregate,algolia,categories,many_attributes,responses}.py \
        tests/test_{records_in_use,writes}.py
}

build_optimised() {
    build_for_tests build -DCMAKE_BUILD_TYPE=Release -DAISLE_SANITIZE=
}

build_sanitized() {
    build_for_tests build/sanitized -DAISLE_SANITIZE=address,undefined
}

build_threads() {
    build_for_tests build/threads -DAISLE_SANITIZE=thread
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

test_everything() {
    local level
    install_while_building
    set +e
    lint
    start_tidy tidy

    # There is time to run each test once, and the sanitizers make one three times slower.
    if test_build optimised build -m "not sanitized"; then
        for level in scalar avx2; do
            check "model test, $level" with_vectors "$level" program_tests build \
                tests/test_{model,score_bounds}.py -k "not large and not gtin"
        done
        check "API tests on a cluster" tests_on_cluster build
    fi
    test_build sanitized build/sanitized -m sanitized &&
        check "fuzz corpus" quietly build/sanitized/fuzz_replay
    check "clang-tidy" finish_tidy
}

test_quickly() {
    install_tools
    set +e
    lint
    start_tidy tidy_what_changed
    test_build optimised build -m "not (slow or browser or upstream or opensearch)" "$@"
    check "clang-tidy" finish_tidy
}

test_sanitized() {
    install_while_building
    set +e
    test_build sanitized build/sanitized "$@" &&
        check "fuzz corpus" quietly build/sanitized/fuzz_replay
}

# One at a time, since the sanitizer makes each several times slower and some have deadlines.
concurrent_tests() {
    AISLE_BUSY_SECONDS=${AISLE_BUSY_SECONDS-300} program_tests build/threads --numprocesses 0 \
        @tests/threads.txt "$@"
}

test_threads() {
    install_tools
    install_opensearch
    set +e
    check "threads build" build_threads || return 0
    check "unit tests, threads" unit_tests build/threads
    check "program tests, threads" concurrent_tests "$@"
}

run_tests() {
    case "${1-}" in
    "") test_everything ;;
    quick) test_quickly "${@:2}" ;;
    sanitized) test_sanitized "${@:2}" ;;
    threads) test_threads "${@:2}" ;;
    *) fail "usage: ./run test [quick|sanitized|threads [PYTEST ARGUMENT]...]" ;;
    esac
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
