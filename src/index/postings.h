/* For each entry of a dictionary, the offers or runs of a segment that have it. A rare entry has a
 * list and a frequent one a bitset. A term also has one impact for each offer, in the same order.
 */
#ifndef AISLE_INDEX_POSTINGS_H
#define AISLE_INDEX_POSTINGS_H

#include "base/bitset.h"
#include "index/scoring.h"
#include "store/container.h"

/* Consecutive sections of the segment. */
enum postings_section {
    POSTINGS_GROUPS, /* postings_group for each so many entries */
    POSTINGS_STARTS, /* u16 from there, for each entry and the end; a frequent one spans nothing */
    POSTINGS_LISTS,  /* u16 */
    POSTINGS_LIST_IMPACTS, /* u8, beside the lists */
    POSTINGS_FREQUENT,     /* frequent_entry, by number */
    POSTINGS_BITS,         /* a bitset for each of those */
    POSTINGS_BIT_IMPACTS,
    POSTINGS_SECTION_COUNT,
};

enum { POSTINGS_GROUP = 32, POSTINGS_LEAST_FREQUENT = 8 };

typedef struct postings_group {
    uint32_t start;          /* in the lists */
    uint32_t first_frequent; /* of this group or a later one */
} postings_group;

typedef struct frequent_entry {
    uint32_t number;
    uint32_t count;
    uint32_t first_impact;
    impact_survey survey;
    uint16_t unused;
} frequent_entry;

/* Either `list` or `bits` is set, unless `count` is zero. */
typedef struct holders {
    size_t count;
    const uint16_t *list;
    const uint64_t *bits;
    const uint8_t *impacts;
    const impact_survey *survey; /* of those; NULL unless it is stored */
} holders;

typedef struct postings {
    size_t words;
    const postings_group *groups;
    const uint16_t *starts;
    const uint16_t *lists;
    const uint8_t *list_impacts;
    const frequent_entry *frequent;
    size_t frequent_count;
    const uint64_t *bits;
    const uint8_t *bit_impacts;
} postings;

/* *out borrows from the file. False if the sections do not fit together. */
bool postings_open(postings *out, const container *file, size_t first_section, size_t entry_count,
                   size_t offer_count);

/* Where in `lists` the entry's list starts. The entry after the last gives their end. */
static inline uint32_t postings_start(const postings *self, size_t number)
{
    return self->groups[number / POSTINGS_GROUP].start + self->starts[number];
}

holders postings_get(const postings *self, uint32_t number);

/* For such a call that is soon to follow. The second step needs the memory of the first. */
void postings_prefetch(const postings *self, uint32_t number, int step);

/* Sets the bit of each holder of the entries in [first, end). */
void postings_add_range(uint64_t *bits, const postings *self, uint32_t first, uint32_t end);

void holders_add_to(uint64_t *bits, size_t words, holders found);

/* Only those whose impact reaches the floors, which may be NULL. */
void holders_add_strong(uint64_t *bits, size_t words, holders found, const impact_floors *floors);

/* Takes their impacts into account too. */
void holders_survey(impact_survey *survey, holders found);

/* How many of them are in `among`, which NULL stands for all. */
size_t holders_count_among(holders found, const uint64_t *among, size_t words);

/* A posting on its way to the file: the offer's number, then the impact as the lowest byte. */
static inline uint32_t posting_of(size_t offer_number, uint8_t impact)
{
    return (uint32_t)(offer_number << 8 | impact);
}

/* Starts with only `offer_count` and `has_impacts` set. */
typedef struct postings_writer {
    size_t offer_count;
    bool has_impacts;
    uint32_t group_start;
    buffer sections[POSTINGS_SECTION_COUNT];
} postings_writer;

/* Whether so many get a bitset. */
bool postings_are_frequent(size_t count, size_t offer_count);

/* Adds the next entry. Its postings are by offer, each at most once. */
void postings_writer_add(postings_writer *writer, const uint32_t *items, size_t count);

/* Writes the sections and frees the writer. */
void postings_writer_finish(postings_writer *writer, container_writer *file, size_t first_section);

/* Instead, ends it and reads it where it is, until the caller frees it. */
postings postings_writer_lend(postings_writer *writer);
void postings_writer_free(postings_writer *writer);

#endif
