#include "index/kernels_plain.h"

static const kernels scalar = {
    .intersect = plain_intersect,
    .subtract = plain_subtract,
    .unite = plain_unite,
    .count_common = plain_count_common,
    .list = plain_list,
    .gather_from_bits = plain_gather_from_bits,
    .gather_from_list = plain_gather_from_list,
    .keep_within = plain_keep_within,
    .add_to_titles = plain_add_to_titles,
    .add_by_impact = plain_add_by_impact,
    .multiply_by_impact = plain_multiply_by_impact,
    .total_up = plain_total_up,
    .multiply_among = plain_multiply_among,
    .scores_to_keys = plain_scores_to_keys,
    .find_at_most = plain_find_at_most,
    .count_runs = plain_count_runs,
};

const kernels *kernels_for(processor_level level)
{
#ifdef PROCESSOR_X86
    if (level == PROCESSOR_AVX512)
        return &kernels_avx512;
    if (level == PROCESSOR_AVX2)
        return &kernels_avx2;
#endif
    (void)level;
    return &scalar;
}

const kernels *kernels_best(void)
{
    return kernels_for(processor_best_level());
}
