/* Segments and the generation that lists them, as damage.h changes them. */
#include "damage.h"

static void run(slice input, arena *pool)
{
    (void)pool;
    damage_run(DAMAGE_INDEX, input);
}

static void make_seeds(seed_visitor visit, void *context)
{
    damage_make_seeds(DAMAGE_INDEX, visit, context);
}

const fuzz_target fuzz_segments = {"segments", run, make_seeds};
