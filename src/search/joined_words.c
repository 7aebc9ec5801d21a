#include "search/joined_words.h"

#include "search/query_choices.h"

static bool has_joined(const text_query *asked)
{
    for (size_t at = 0; at < asked->count; at++) {
        for (size_t i = 0; i < asked->words[at].count; i++) {
            if (choice_is_joined(&asked->words[at].choices[i]))
                return true;
        }
    }
    return false;
}

/* The words of one joined term share its list. */
static bool is_joined_with(const text_choice *found, const text_word *neighbour)
{
    for (size_t i = 0; choice_is_joined(found) && i < neighbour->count; i++) {
        if (neighbour->choices[i].terms.items == found->terms.items)
            return true;
    }
    return false;
}

/* The text without the gaps that the best hit lacks. It may have one of the words apart as well. */
static status name_joined(search_request *request, reading *within, slice text, error *err)
{
    const text_query *asked = &request->query.text;
    buffer *named = &within->desk->scratch;
    const char *rest = text.data;
    const word_explanation *best;
    status result = query_text_best(&best, within, asked, err);

    buffer_clear(named);
    for (size_t i = 1; best != NULL && i < asked->count; i++) {
        slice before = asked->words[i - 1].typed;

        if (is_joined_with(best[i].choice, &asked->words[i - 1]) ||
            is_joined_with(best[i - 1].choice, &asked->words[i])) {
            buffer_append(named, (slice){rest, (size_t)(before.data - rest) + before.length});
            rest = asked->words[i].typed.data;
        }
    }
    if (rest == text.data)
        return result;
    buffer_append(named, slice_after(text, (size_t)(rest - text.data)));
    request->relaxed = (relaxation){
        arena_copy(&within->desk->pool, slice_trim(buffer_slice(named))), .reason = HOW_JOINED};
    return result;
}

status joined_words_note(search_request *request, reading *within, slice text, error *err)
{
    text_options apart = request->options;
    query_words typed;
    uint64_t hits = 0;

    if (!has_joined(&request->query.text))
        return STATUS_OK;
    apart.may_relax = false;

    status result = query_text_read(&typed, within, text, apart, err);
    text_query asked = query_text_ask(within, &typed);

    if (result == STATUS_OK)
        result = query_text_count(&hits, within, &asked, request->query.by_product, err);
    return result == STATUS_OK && hits == 0 ? name_joined(request, within, text, err) : result;
}
