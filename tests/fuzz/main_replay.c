/* Runs the targets without libFuzzer, so that any compiler can build it.
 *
 *   fuzz_replay                 every target's corpus
 *   fuzz_replay TARGET          one's
 *   fuzz_replay TARGET FILE     prints the file as an entry of a corpus, and runs it */
#include "corpus.h"

#include <stdio.h>
#include <unistd.h>

typedef struct replay {
    const fuzz_target *target;
    size_t count;
} replay;

/* An endless loop is a finding too. */
enum { SECONDS_FOR_AN_INPUT = 120 };

static void run_input(void *context, slice input)
{
    replay *self = context;

    alarm(SECONDS_FOR_AN_INPUT);
    printf(" %zu", ++self->count);
    fflush(stdout);
    fuzz_run(self->target, input);
}

static void replay_corpus(const fuzz_target *target)
{
    replay done = {target, 0};

    printf("%s:", target->name);
    corpus_visit(target, run_input, &done);
    printf("\n");
    ASSERT(done.count > 0);
}

static void replay_file(const fuzz_target *target, const char *path)
{
    buffer input = {0};
    buffer entry = {0};

    fuzz_read_file(&input, path);
    corpus_write_entry(&entry, buffer_slice(&input));
    fputs(buffer_string(&entry), stdout);
    fflush(stdout);
    fuzz_run(target, buffer_slice(&input));
    buffer_free(&entry);
    buffer_free(&input);
}

int main(int count, char **arguments)
{
    if (count > 2) {
        replay_file(fuzz_target_named(arguments[1]), arguments[2]);
    } else if (count > 1) {
        replay_corpus(fuzz_target_named(arguments[1]));
    } else {
        for (const fuzz_target *const *each = fuzz_targets; *each != NULL; each++)
            replay_corpus(*each);
    }
    return EXIT_SUCCESS;
}
