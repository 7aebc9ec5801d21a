/* Snapshots, change files, fixed prices and rows of the log, as damage.h changes them. */
#include "damage.h"

static void run(slice input, arena *pool)
{
    (void)pool;
    damage_run(DAMAGE_TRUTH, input);
}

static void make_seeds(seed_visitor visit, void *context)
{
    damage_make_seeds(DAMAGE_TRUTH, visit, context);
}

const fuzz_target fuzz_snapshots = {"snapshots", run, make_seeds};
