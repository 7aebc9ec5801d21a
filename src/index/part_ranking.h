/* Hands the ranking the matches of every segment, once all are known. The most promising go first,
 * so that few of the rest can pass them and need a score. */
#ifndef AISLE_INDEX_PART_RANKING_H
#define AISLE_INDEX_PART_RANKING_H

#include "index/ranking.h"
#include "index/text_score.h"

/* `scores` is NULL unless the order needs them. It fills the two lists as it goes. */
void rank_parts(ranking *best, text_score *scores, search *self, match_list *matches,
                match_list *split);

#endif
