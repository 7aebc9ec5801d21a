#include "search/synonyms.h"

#include <math.h>

enum { MOST_PHRASES = 100, MOST_PHRASE_WORDS = 8, MOST_MEANINGS = 200 };

#define EXAMPLES "write [sofa, couch] for both ways, or {from: tee, to: t shirt} for one"

typedef struct synonym {
    slice_list terms;
    struct synonym *next;
    size_t place; /* in its list, from the end */
} synonym;

typedef struct phrase_list {
    query_words items[MOST_PHRASES];
    size_t count;
} phrase_list;

typedef struct compiler {
    synonyms *out;
    analyzer *reader;
    arena *kept;
    arena scratch;
    buffer key;
    phrase_list from;
    phrase_list to;
} compiler;

static void append_key(buffer *key, const query_word *word)
{
    for (size_t i = 0; i < word->terms.count; i++) {
        buffer_append(key, word->terms.items[i]);
        buffer_append_byte(key, ' ');
    }
}

static status add_phrase(phrase_list *out, compiler *self, slice text, error *err)
{
    if (out->count == MOST_PHRASES)
        return error_set(err, STATUS_INVALID, "it has over %d phrases; split it", MOST_PHRASES);

    query_words words = query_words_read(self->reader, text, &self->scratch);

    if (words.count == 0 || words.count > MOST_PHRASE_WORDS)
        return error_set(err, STATUS_INVALID, "\"%.*s\" is not a phrase of 1 to %d words",
                         SLICE_ARGUMENTS(slice_excerpt(slice_trim(text))), MOST_PHRASE_WORDS);
    out->items[out->count++] = words;
    return STATUS_OK;
}

/* A comma between digits belongs to a number. */
static status add_separated(phrase_list *out, compiler *self, slice text, error *err)
{
    status result = STATUS_OK;

    for (size_t start = 0, at = 0; result == STATUS_OK && at <= text.length; at++) {
        if (at < text.length && (text.data[at] != ',' || (at > 0 && at + 1 < text.length &&
                                                          ascii_is_digit(text.data[at - 1]) &&
                                                          ascii_is_digit(text.data[at + 1]))))
            continue;

        slice phrase = slice_trim(slice_after(slice_first(text, at), start));

        result = phrase.length > 0 ? add_phrase(out, self, phrase, err) : STATUS_OK;
        start = at + 1;
    }
    return result;
}

static bool is_text(json_object *value)
{
    return value != NULL && !json_object_is_type(value, json_type_array) &&
           !json_object_is_type(value, json_type_object);
}

static status add_phrases(phrase_list *out, compiler *self, json_object *value, error *err)
{
    status result = is_text(value) ? add_separated(out, self, json_slice(value), err) : STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(value); i++) {
        json_object *item = json_object_array_get_idx(value, i);

        result = is_text(item) ? add_phrase(out, self, json_slice(item), err)
                               : error_set(err, STATUS_INVALID, EXAMPLES);
    }
    return result;
}

/* Leaves `to` empty for synonyms that go both ways. */
static status read_entry(compiler *self, json_object *entry, error *err)
{
    slice text = is_text(entry) ? json_slice(entry) : SLICE("");
    const char *arrow = memmem(text.data, text.length, "=>", 2);
    bool is_one_way = arrow != NULL || json_object_is_type(entry, json_type_object);
    status result;

    if (arrow != NULL) {
        size_t at = (size_t)(arrow - text.data);

        if ((result = add_separated(&self->from, self, slice_first(text, at), err)) == STATUS_OK)
            result = add_separated(&self->to, self, slice_after(text, at + 2), err);
    } else if (!is_one_way) {
        result = add_phrases(&self->from, self, entry, err);
    } else if (json_object_object_length(entry) != 2) {
        result = error_set(err, STATUS_INVALID, EXAMPLES);
    } else if ((result = add_phrases(&self->from, self, json_member(entry, "from"), err)) ==
               STATUS_OK) {
        result = add_phrases(&self->to, self, json_member(entry, "to"), err);
    }
    if (result == STATUS_OK &&
        (is_one_way ? self->from.count == 0 || self->to.count == 0 : self->from.count < 2))
        return error_set(err, STATUS_INVALID, EXAMPLES);
    return result;
}

/* Without its function words, as a query would have it, unless it has no others. */
static slice_list needed_terms(query_words phrase, arena *pool)
{
    query_word needed[MOST_PHRASE_WORDS];
    size_t count = 0;

    for (size_t i = 0; i < phrase.count; i++) {
        if (!word_class_is_function(phrase.items[i].kind) || i + 1 == phrase.count)
            needed[count++] = phrase.items[i];
    }

    slice_list terms = query_words_terms(&(query_words){.items = needed, .count = count}, pool);

    for (size_t i = 0; i < terms.count; i++)
        ((slice *)terms.items)[i] = arena_copy(pool, terms.items[i]);
    return terms;
}

static status link_phrase(compiler *self, const query_words *phrase, const slice_list *meanings,
                          size_t count, size_t own, error *err)
{
    synonyms *out = self->out;

    buffer_clear(&self->key);
    for (size_t i = 0; i < phrase->count; i++)
        append_key(&self->key, &phrase->items[i]);

    uint32_t number = string_table_add(&out->phrases, buffer_slice(&self->key));

    if (number == out->meanings.count)
        VECTOR_PUSH(&out->meanings, NULL);
    out->most_words = MAXIMUM(out->most_words, phrase->count);
    for (size_t i = 0; i < count; i++) {
        synonym *first = out->meanings.items[number];

        if (i == own)
            continue;
        if (first != NULL && first->place == MOST_MEANINGS)
            return error_set(err, STATUS_INVALID, "\"%.*s\" has over %d synonyms; remove some",
                             SLICE_ARGUMENTS(slice_excerpt(phrase->text)), MOST_MEANINGS);
        out->meanings.items[number] = ARENA_NEW(self->kept, synonym);
        *out->meanings.items[number] =
            (synonym){meanings[i], first, first != NULL ? first->place + 1 : 1};
    }
    return STATUS_OK;
}

static status compile_entry(compiler *self, json_object *entry, error *err)
{
    slice_list meanings[MOST_PHRASES];

    arena_reset(&self->scratch);
    self->from.count = 0;
    self->to.count = 0;

    status result = read_entry(self, entry, err);
    const phrase_list *meant = self->to.count > 0 ? &self->to : &self->from;

    for (size_t i = 0; i < meant->count; i++)
        meanings[i] = needed_terms(meant->items[i], self->kept);
    for (size_t i = 0; result == STATUS_OK && i < self->from.count; i++)
        result = link_phrase(self, &self->from.items[i], meanings, meant->count,
                             meant == &self->from ? i : SIZE_MAX, err);
    return result;
}

status synonyms_compile(synonyms *out, json_object *listed, analyzer *reader, arena *pool,
                        error *err)
{
    compiler self = {out, reader, .kept = pool};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(listed); i++) {
        if ((result = compile_entry(&self, json_object_array_get_idx(listed, i), err)) != STATUS_OK)
            error_prefix(err, "search.synonyms[%zu]: ", i);
    }
    arena_free(&self.scratch);
    buffer_free(&self.key);
    return result;
}

void synonyms_free(synonyms *self)
{
    string_table_free(&self->phrases);
    free(self->meanings.items);
}

void synonyms_apply(query_words *words, const synonyms *self, float weight, arena *pool)
{
    buffer key = {0};

    for (size_t start = 0; self->most_words > 0 && start < words->count; start++) {
        buffer_clear(&key);
        for (size_t length = 1; length <= self->most_words && start + length <= words->count;
             length++) {
            uint32_t number;

            append_key(&key, &words->items[start + length - 1]);
            if (!string_table_find(&number, &self->phrases, buffer_slice(&key)))
                continue;

            /* Each of the phrase's words bears its share of the weight. */
            text_choice choice = {.weight = powf(weight, 1 / (float)length), .how = "synonym"};

            for (const synonym *each = self->meanings.items[number]; each != NULL;
                 each = each->next) {
                choice.terms = each->terms;
                for (size_t i = start; i < start + length; i++)
                    query_word_add(&words->items[i], choice, pool);
            }
        }
    }
    buffer_free(&key);
}
