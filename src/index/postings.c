#include "index/postings.h"

#include "base/prefetch.h"
#include "index/kernels.h"

bool postings_open(postings *out, const container *file, size_t first_section, size_t entry_count,
                   size_t offer_count)
{
    slice frequent = container_section(file, first_section + POSTINGS_FREQUENT);

    *out = (postings){
        .words = bitset_words(offer_count),
        .groups = container_array(file, first_section + POSTINGS_GROUPS,
                                  entry_count / POSTINGS_GROUP + 1, sizeof(postings_group)),
        .starts = container_array(file, first_section + POSTINGS_STARTS, entry_count + 1,
                                  sizeof(uint16_t)),
        .list_impacts =
            (const uint8_t *)container_section(file, first_section + POSTINGS_LIST_IMPACTS).data,
        .frequent = (const frequent_entry *)frequent.data,
        .frequent_count = frequent.length / sizeof(frequent_entry),
        .bit_impacts =
            (const uint8_t *)container_section(file, first_section + POSTINGS_BIT_IMPACTS).data,
    };
    if (out->groups == NULL || out->starts == NULL)
        return false;
    out->lists = container_array(file, first_section + POSTINGS_LISTS,
                                 postings_start(out, entry_count), sizeof(uint16_t));
    out->bits = container_array(file, first_section + POSTINGS_BITS,
                                out->frequent_count * out->words, sizeof(uint64_t));
    return out->lists != NULL && out->bits != NULL;
}

static size_t first_frequent_from(const postings *self, uint32_t number)
{
    size_t at = MINIMUM(self->groups[number / POSTINGS_GROUP].first_frequent, self->frequent_count);

    while (at < self->frequent_count && self->frequent[at].number < number)
        at++;
    return at;
}

void postings_prefetch(const postings *self, uint32_t number, int step)
{
    const postings_group *group = &self->groups[number / POSTINGS_GROUP];

    if (step == 0) {
        prefetch(group);
        prefetch(&self->starts[number]);
    } else {
        prefetch(self->frequent + MINIMUM(group->first_frequent, self->frequent_count));
        prefetch(self->lists + postings_start(self, number));
    }
}

holders postings_get(const postings *self, uint32_t number)
{
    uint32_t start = postings_start(self, number);
    uint32_t end = postings_start(self, number + 1);

    if (end > start)
        return (holders){end - start, self->lists + start, .impacts = self->list_impacts + start};

    size_t at = first_frequent_from(self, number);

    if (at == self->frequent_count || self->frequent[at].number != number)
        return (holders){0};
    return (holders){self->frequent[at].count, NULL, self->bits + at * self->words,
                     self->bit_impacts + self->frequent[at].first_impact,
                     &self->frequent[at].survey};
}

void holders_add_to(uint64_t *bits, size_t words, holders found)
{
    if (found.bits != NULL) {
        kernels_best()->unite(bits, found.bits, words);
        return;
    }
    for (size_t i = 0; i < found.count; i++)
        bitset_add(bits, found.list[i]);
}

void holders_add_strong(uint64_t *bits, size_t words, holders found, const impact_floors *floors)
{
    if (floors == NULL) {
        holders_add_to(bits, words, found);
    } else if (found.bits != NULL) {
        kernels_best()->add_strong(bits, found.bits, words, found.impacts, found.count, floors);
    } else {
        for (size_t i = 0; i < found.count; i++)
            bits[found.list[i] / WORD_BITS] |= (uint64_t)impact_reaches(found.impacts[i], floors)
                                               << found.list[i] % WORD_BITS;
    }
}

void postings_add_range(uint64_t *bits, const postings *self, uint32_t first, uint32_t end)
{
    if (first >= end)
        return;

    uint32_t start = postings_start(self, first);

    holders_add_to(
        bits, self->words,
        (holders){.count = postings_start(self, end) - start, .list = self->lists + start});
    for (size_t at = first_frequent_from(self, first);
         at < self->frequent_count && self->frequent[at].number < end; at++)
        kernels_best()->unite(bits, self->bits + at * self->words, self->words);
}

void holders_survey(impact_survey *survey, holders found)
{
    if (found.survey != NULL) {
        survey->highest = MAXIMUM(survey->highest, found.survey->highest);
        survey->has_code |= found.survey->has_code;
    } else if (found.count > 0) {
        kernels_best()->survey_impacts(survey, found.impacts, found.count);
    }
}

size_t holders_count_among(holders found, const uint64_t *among, size_t words)
{
    size_t count = 0;

    if (among == NULL)
        return found.count;
    if (found.bits != NULL)
        return kernels_best()->count_common(found.bits, among, words);
    for (size_t i = 0; i < found.count; i++)
        count += bitset_has(among, found.list[i]);
    return count;
}
