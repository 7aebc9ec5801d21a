#include "search/completions.h"

#include "search/next_words.h"
#include "search/shown_query.h"
#include "search/text_search.h"
#include "text/unicode.h"

enum { LONGEST_ENDING = 2 };

typedef struct taken_word {
    slice form;
    slice term;
} taken_word;

typedef struct completer {
    const suggester *asker;
    found_values *out;
    filter condition;
    size_t failures;
    VECTOR(taken_word) taken; /* before the open word in hand, and in its place */
} completer;

static void take_typed(void *context, slice typed, slice plain)
{
    completer *self = context;
    reading *within = self->asker->within;
    arena *pool = &within->desk->pool;
    token_word read = analyzer_word(reading_analyzer(within), typed);

    (void)plain;
    VECTOR_PUSH(&self->taken,
                (taken_word){arena_copy(pool, read.form), arena_copy(pool, read.term)});
}

/* `shoe` and `shoes` are one suggestion, but `hồ` and `hộ` are two. */
static bool differ_by_ending(slice left, slice right)
{
    size_t shorter = MINIMUM(left.length, right.length);

    return MAXIMUM(left.length, right.length) - shorter <= LONGEST_ENDING &&
           ((slice_is_ascii(left) && slice_is_ascii(right)) ||
            slice_equals(slice_first(left, shorter), slice_first(right, shorter)));
}

static bool is_taken(const completer *self, slice term, slice form)
{
    for (size_t i = 0; i < self->taken.count; i++) {
        if (slice_equals(self->taken.items[i].term, term) &&
            differ_by_ending(self->taken.items[i].form, form))
            return true;
    }
    return false;
}

static query_words words_of(const completer *self, slice text)
{
    reading *within = self->asker->within;

    return query_words_read(reading_analyzer(within), text, &within->desk->pool);
}

/* As `in` does after `1/2`, where it is no function word. */
static bool ends_measure(const completer *self, const open_word *open, slice form)
{
    if (open->previous.length == 0 || !ascii_is_digit(open->previous.data[0]))
        return false;

    query_words words =
        words_of(self, slice_of(arena_printf(&self->asker->within->desk->pool, "%.*s%.*s",
                                             SLICE_ARGUMENTS(open->head), SLICE_ARGUMENTS(form))));

    return words.count > 0 && words.items[words.count - 1].kind == WORD_MEASURE &&
           words.count == words_of(self, open->head).count;
}

/* Whether the form starts with a code or a number that has been typed already. */
static bool repeats_code(const completer *self, const open_word *open, slice form)
{
    slice code;
    slice typed;

    slice_split(&code, &form, ' ');

    const char *sought =
        arena_printf(&self->asker->within->desk->pool, "%.*s", SLICE_ARGUMENTS(code));

    for (slice rest = open->head; slice_split(&typed, &rest, ' ');) {
        if (slice_is_ignoring_case(typed, sought))
            return true;
    }
    return false;
}

/* False for a word that adds nothing to the query, or to the list. */
static bool take_word(completer *self, const open_word *open, slice form)
{
    reading *within = self->asker->within;
    bool is_unit = ends_measure(self, open, form);
    token_word read = analyzer_word(reading_analyzer(within), form);
    bool is_lone_letter = unicode_character_count(form) == 1 && read.kind != WORD_CODE &&
                          unicode_script_kind(form) != SCRIPT_IDEOGRAPHIC;
    uint32_t number;

    /* Typed in full, it may be a vitamin. */
    if (!is_unit &&
        (word_class_is_function(read.kind) || is_lone_letter ||
         string_table_find(&number, &within->view->settings->text.stop_terms, read.term)) &&
        (self->out->count > 0 || open->previous.length == 0 ||
         !slice_equals(read.plain, open->plain)))
        return false;
    if (is_taken(self, read.term, form) || repeats_code(self, open, form))
        return false;
    VECTOR_PUSH(&self->taken, (taken_word){form, arena_copy(&within->desk->pool, read.term)});
    return true;
}

static status try_word(completer *self, const open_word *open, slice form, error *err)
{
    found_values *out = self->out;
    facet_value *next = &out->items[out->count];
    status result =
        shown_query_make(&next->value, self->asker->within, open->head, form, self->condition, err);

    for (size_t i = 0; i < out->count; i++) {
        if (slice_equals(out->items[i].value, next->value))
            return result;
    }
    if (result == STATUS_OK)
        result = suggester_count(&next->count, self->asker, next->value, FILTER_EVERYTHING, err);
    self->failures += next->count == 0;
    out->count += next->count > 0;
    return result;
}

static bool wants_more(const completer *self)
{
    return self->out->count < self->asker->limit && self->failures < SUGGEST_MOST_FAILURES;
}

static status complete_word(completer *self, const open_word *open, int edits, error *err)
{
    slice_list forms;
    status result = next_words_find(&forms, self->asker, open, self->condition, edits, err);

    self->taken.count = 0;
    name_visit_words(reading_analyzer(self->asker->within), open->head, take_typed, self);
    for (size_t i = 0; result == STATUS_OK && i < forms.count && wants_more(self); i++) {
        if (take_word(self, open, forms.items[i]))
            result = try_word(self, open, forms.items[i], err);
    }
    return result;
}

static status complete_text(completer *self, slice text, int edits, error *err)
{
    reading *within = self->asker->within;
    open_word open[MOST_OPEN_WORDS];
    size_t count = open_words_read(open, reading_analyzer(within), text, &within->desk->pool);
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < count && wants_more(self); i++) {
        if (edits == 0 || (!open[i].is_code && typos_allowed(open[i].plain) >= edits))
            result = complete_word(self, &open[i], edits, err);
    }
    return result;
}

/* As a search for them would. */
static status correct_earlier_words(slice *text, const suggester *self, error *err)
{
    arena *pool = &self->within->desk->pool;
    search_request request = self->plain;
    open_word open[MOST_OPEN_WORDS];
    engine_result found;
    reading trial;

    if (open_words_read(open, reading_analyzer(self->within), *text, pool) == 0 ||
        open->previous.length == 0)
        return STATUS_OK;
    request.text = open->head;
    request.options.keeps_words = true;
    trial_begin(&trial, self->within);

    status result = text_search_run(&found, &trial, &request, err);
    slice reason = slice_of(request.relaxed.reason);

    if (result == STATUS_OK && (slice_is(reason, "typo") || slice_is(reason, "split")) &&
        search_text_fits(&trial, request.relaxed.text))
        *text = slice_of(arena_printf(pool, "%.*s %.*s", SLICE_ARGUMENTS(request.relaxed.text),
                                      SLICE_ARGUMENTS(slice_after(*text, open->head.length))));
    trial_end(&trial);
    return result;
}

status completions_find(found_values *out, const suggester *self, slice *text, int edits,
                        error *err)
{
    reading *within = self->within;
    completer completing = {self, out, suggester_condition(self, *text), .failures = 0};
    const char *typed = text->data;
    status result = edits == 1 ? correct_earlier_words(text, self, err) : STATUS_OK;

    if (result == STATUS_OK && text->data != typed)
        result = complete_text(&completing, *text, 0, err);
    if (result == STATUS_OK && out->count == 0)
        result = complete_text(&completing, *text, edits, err);
    if (edits > 0 && out->count > 0) {
        out->query = name_query_read(reading_analyzer(within), *text, &within->desk->pool);
        for (int made = 1; made <= edits; made++)
            name_query_loosen(&out->query, reading_lexicons(within), made, &within->desk->pool);
    }
    free(completing.taken.items);
    return result;
}
