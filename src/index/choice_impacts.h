/* Looks up, for each match, the impact that one choice of a word has in it. */
#ifndef AISLE_INDEX_CHOICE_IMPACTS_H
#define AISLE_INDEX_CHOICE_IMPACTS_H

#include "index/found_words.h"
#include "index/match_list.h"

typedef struct impact_room {
    uint8_t *of_runs;
    uint8_t *next;
    uint8_t *weakest;
} impact_room;

/* For the largest segment, in the search's arena. */
impact_room impact_room_new(const search *self);

/* Zero where a match lacks the choice. The result is in `room`, until the next call. */
const uint8_t *choice_impacts(const impact_room *room, const search *self,
                              const found_choice *choice, match_list *matches);

#endif
