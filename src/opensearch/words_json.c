#include "opensearch/words_json.h"

#include "opensearch/keyword.h"
#include "opensearch/query_dsl.h"

static const char *path_of(term_place place)
{
    return place == PLACE_DESCRIPTION ? OFFER_PATH(OFFER_WORDS) : OFFER_PATH(OFFER_PLACED);
}

/* Borrowed from the search's scratch. */
static slice token_of(cluster_search *self, slice term, term_place place)
{
    buffer_clear(&self->scratch);
    if (place != PLACE_DESCRIPTION)
        buffer_append_byte(&self->scratch, (char)('0' + place));
    term_write(&self->scratch, term);
    return buffer_slice(&self->scratch);
}

static void write_all(buffer *out, cluster_search *self, slice_list terms, term_place place)
{
    if (terms.count > 1)
        dsl(out, DSL_ALL_OF);
    for (size_t i = 0; i < terms.count; i++) {
        term_place of_term = i + 1 == terms.count ? place : PLACE_DESCRIPTION;

        dsl(out, "{'term':{$c:$s}}", path_of(of_term), token_of(self, terms.items[i], of_term));
    }
    if (terms.count > 1)
        dsl(out, DSL_END);
}

void words_json_write_choice(buffer *out, cluster_search *self, const text_choice *choice,
                             term_place place)
{
    slice_list terms = choice->terms;

    if (choice->kind == CHOICE_GTIN) {
        buffer_clear(&self->scratch);
        keyword_write(&self->scratch, terms.items[0]);
        dsl(out, "{'term':{'" OFFER_PATH("gtin") "':$s}}", buffer_slice(&self->scratch));
    } else if (choice->kind == CHOICE_PREFIX) {
        dsl(out, "{'prefix':{$c:$s}}", path_of(place), token_of(self, terms.items[0], place));
    } else if (choice->kind == CHOICE_ALL || terms.count == 1) {
        write_all(out, self, terms, place);
    } else {
        dsl(out, "{'terms':{$c:[", path_of(place));
        for (size_t i = 0; i < terms.count; i++)
            dsl(out, "$s", token_of(self, terms.items[i], place));
        dsl(out, DSL_END);
    }
}

static void write_word(buffer *out, cluster_search *self, const text_word *word)
{
    if (word->count != 1)
        dsl(out, word->count == 0 ? DSL_NOTHING : DSL_ANY_OF);
    for (size_t i = 0; i < word->count; i++)
        words_json_write_choice(out, self, &word->choices[i], PLACE_DESCRIPTION);
    if (word->count > 1)
        dsl(out, DSL_END);
}

static void write_words(buffer *out, cluster_search *self, word_need need)
{
    const text_query *query = &self->query->text;

    for (size_t i = 0; i < query->count; i++) {
        if (query->words[i].need == need)
            write_word(out, self, &query->words[i]);
    }
}

void words_json_write(buffer *out, cluster_search *self)
{
    write_words(out, self, NEED_REQUIRED);
    if (self->query->text.least == 0)
        return;
    dsl(out, "{'bool':{'minimum_should_match':$z,'should':[", self->query->text.least);
    write_words(out, self, NEED_COUNTED);
    dsl(out, DSL_END);
}
