/* libFuzzer's way in. $AISLE_FUZZ_TARGET names the target, and $AISLE_FUZZ_SEEDS, if it is set, a
 * folder to write the target's seeds to. */
#include "corpus.h"

#include <inttypes.h>

int start(const int *count, char **const *arguments) __asm__("LLVMFuzzerInitialize");
int run_input(const char *bytes, size_t length) __asm__("LLVMFuzzerTestOneInput");

static const fuzz_target *chosen;

static void write_seed(void *folder, slice input)
{
    char *path = string_format("%s/seed-%016" PRIx64, (const char *)folder, slice_hash(input));

    fuzz_write_file(path, input);
    free(path);
}

int start(const int *count, char **const *arguments)
{
    const char *name = getenv("AISLE_FUZZ_TARGET");
    char *folder = getenv("AISLE_FUZZ_SEEDS");

    (void)count;
    (void)arguments;
    chosen = fuzz_target_named(name != NULL ? name : "in AISLE_FUZZ_TARGET");
    if (folder != NULL)
        corpus_visit(chosen, write_seed, folder);
    return 0;
}

int run_input(const char *bytes, size_t length)
{
    fuzz_run(chosen, (slice){bytes, length});
    return 0;
}

/* Loops over an empty list add zero to its null pointer. Every compiler gives that its plain
 * meaning and gcc's sanitizer accepts it, but clang 14's has no switch for that case alone. So the
 * linker sends its findings here, and all the others still stop the process. */
void judge_pointer(void *site, uintptr_t before,
                   uintptr_t after) __asm__("__wrap___ubsan_handle_pointer_overflow");
void report_pointer(void *site, uintptr_t before,
                    uintptr_t after) __asm__("__ubsan_handle_pointer_overflow_abort");

void judge_pointer(void *site, uintptr_t before, uintptr_t after)
{
    if (before != 0 || after != 0)
        report_pointer(site, before, after);
}
