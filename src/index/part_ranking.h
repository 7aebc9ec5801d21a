/* Hands the ranking those of each segment's matches that may be among the best. */
#ifndef AISLE_INDEX_PART_RANKING_H
#define AISLE_INDEX_PART_RANKING_H

#include "index/ranking.h"
#include "index/text_score.h"

typedef struct part_ranking part_ranking;

/* It lives in the search's arena. `scores` is NULL unless the order needs them. */
part_ranking *part_ranking_new(search *self, ranking *best, text_score *scores);

/* Sorts these segments, the most promising first, so that few of the rest's offers can pass them
 * and need a score. */
void part_ranking_order(uint32_t *parts, size_t count, part_ranking *job, search *self);

/* Of the segment being searched, which was among those. It may fill the two lists anew. */
void part_ranking_add(part_ranking *job, search *self, match_list *matches, match_list *split);

#endif
