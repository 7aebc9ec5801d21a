# ./run fuzz. These run from the top of the repository.

fuzz_folder=build/fuzz

# The folders of src/ whose string literals are each target's dictionary.
declare -A fuzz_words=(
    [cursors]="search"
    [dialects]="feed model"
    [filters]="query model"
    [formats]="feed"
    [ledgers]="jobs"
    [messages]="sync events model"
    [patterns]="sandbox"
    [requests]="api algolia analytics search navigation query model"
    [segments]="index"
    [settings]="release pricing search sync navigation"
    [snapshots]="feed store"
    [values]="base feed model text"
)

build_fuzzer() {
    say "building $fuzz_folder/fuzz"
    configure "$fuzz_folder" -DCMAKE_C_COMPILER=clang -DAISLE_TESTS=ON \
        -DAISLE_SANITIZE=fuzzer-no-link,address,undefined
    quietly cmake --build "$fuzz_folder" --target fuzz --parallel "$(nproc)" ||
        fail "the build failed"
}

# fuzz_target TARGET SECONDS: what earlier runs found interesting is kept, and is the start.
fuzz_target() (
    local folder=$fuzz_folder/$1 source scratch outcome=0
    mkdir -p "$folder/corpus"
    for source in ${fuzz_words[$1]}; do
        LC_ALL=C grep --only-matching --no-filename --extended-regexp '"[A-Za-z0-9_:.<>/=-]{2,40}"' \
            "src/$source"/*.c
    done | grep --invert-match '\.h"$' | sort --unique >"$folder/words"

    # In memory, since some targets write a file for each input.
    scratch=$(mktemp --directory --tmpdir=/dev/shm 2>/dev/null || mktemp --directory)
    trap 'rm -rf "$scratch"' EXIT
    TMPDIR=$scratch AISLE_FUZZ_TARGET=$1 AISLE_FUZZ_SEEDS=$folder/corpus \
        UBSAN_OPTIONS=print_stacktrace=1 "$fuzz_folder/fuzz" -max_total_time="$2" -max_len=4096 \
        -timeout=60 -dict="$folder/words" -artifact_prefix="$folder/" "$folder/corpus" \
        >"$folder/log" 2>&1 || outcome=$?
    if ((outcome == 0)); then
        grep --word-regexp DONE "$folder/log"
    else
        grep --invert-match '^#[0-9]' "$folder/log" | tail --lines 80 >&2
    fi
    return "$outcome"
)

run_fuzzers() {
    local target targets seconds=600 usage
    mapfile -t targets < <(printf '%s\n' "${!fuzz_words[@]}" | sort)
    usage="usage: ./run fuzz [TARGET] [SECONDS], where a target is one of: ${targets[*]}"
    if [[ -n ${1-} && -n ${fuzz_words[$1]-} ]]; then
        targets=("$1")
        shift
    fi
    seconds=${1-$seconds}
    [[ $# -le 1 && $seconds =~ ^[1-9][0-9]*$ ]] || fail "$usage"

    install_packages "${build_packages[@]}" "${fuzz_packages[@]}"
    build_fuzzer
    for target in "${targets[@]}"; do
        check "$target" fuzz_target "$target" "$seconds" || true
    done
    report_checks
}
