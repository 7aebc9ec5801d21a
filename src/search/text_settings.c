#include "search/text_settings.h"

#include "model/offer.h"

#define LEAST_WEIGHT 0.001
#define MOST_WEIGHT 1000.0

enum { MOST_RELAX_BELOW = 10000 };

/* Each with its default. */
#define WEIGHTS(ROW)                                                                               \
    ROW(title, 1)                                                                                  \
    ROW(brand, 0.8F)                                                                               \
    ROW(category, 0.8F)                                                                            \
    ROW(code, 8)                                                                                   \
    ROW(attributes, 0.6F)                                                                          \
    ROW(description, 0.6F)                                                                         \
    ROW(thing, 1.35F)                                                                              \
    ROW(companion, 0.8F)                                                                           \
    ROW(stress, 1.85F)                                                                             \
    ROW(proximity, 1.2F)                                                                           \
    ROW(brevity, 0.25F)                                                                            \
    ROW(whole_title, 2)                                                                            \
    ROW(popularity, 1.25F)                                                                         \
    ROW(out_of_stock, 0.01F)                                                                       \
    ROW(synonym, 0.8F)

static status check_weight(json_object *value, error *err)
{
    double weight = json_object_get_double(value);

    if (weight >= LEAST_WEIGHT && weight <= MOST_WEIGHT)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "a weight is from %g to %g", LEAST_WEIGHT, MOST_WEIGHT);
}

#define AS_RULE(name, usual) {#name, RULE_NUMBER, .check = check_weight},
const json_rule ranking_members[] = {WEIGHTS(AS_RULE){0}};

const json_rule relax_members[] = {
    {"below", RULE_INTEGER, .least = 1, .most = MOST_RELAX_BELOW},
    {"typos", .kind = RULE_BOOLEAN},
    {"fewer_words", .kind = RULE_BOOLEAN},
    {0},
};

static float weight_of(json_object *ranking, const char *name, float usual)
{
    json_object *given = json_member(ranking, name);

    return given != NULL ? (float)json_object_get_double(given) : usual;
}

static bool is_on(json_object *relax, const char *name)
{
    json_object *given = json_member(relax, name);

    return given == NULL || json_object_get_boolean(given);
}

static void read_stop_words(text_settings *out, json_object *listed, analyzer *reader)
{
    arena scratch = {0};
    bool is_list = json_object_is_type(listed, json_type_array);

    for (size_t i = 0; i < (is_list ? json_length(listed) : listed != NULL); i++) {
        slice text = json_slice(is_list ? json_object_array_get_idx(listed, i) : listed);
        query_words words = query_words_read(reader, text, &scratch);

        for (size_t at = 0; at < words.count; at++) {
            if (words.items[at].terms.count == 1)
                string_table_add(&out->stop_terms, words.items[at].terms.items[0]);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

status text_settings_compile(text_settings *out, json_object *section, const char *language_code,
                             arena *pool, error *err)
{
    json_object *ranking = json_member(section, "ranking");
    json_object *relax = json_member(section, "relax");
    slice gone = availability_name(AVAILABILITY_OUT_OF_STOCK);
    analyzer *reader = analyzer_new(language_code);

#define AS_MEMBER(name, usual) .name = weight_of(ranking, #name, usual),
    out->weights = (ranking_weights){WEIGHTS(AS_MEMBER)};
    out->relax_below = (uint64_t)MAXIMUM(json_member_integer(relax, "below"), 1);
    out->corrects = is_on(relax, "typos");
    out->drops_words = is_on(relax, "fewer_words");
    read_stop_words(out, json_member(section, "stop_words"), reader);

    status result =
        synonyms_compile(&out->alike, json_member(section, "synonyms"), reader, pool, err);

    analyzer_free(reader);
    if (result != STATUS_OK)
        return result;
    return filter_any_of(&out->out_of_stock, field_builtin(FIELD_AVAILABILITY),
                         (slice_list){&gone, 1}, pool, err);
}

void text_settings_free(text_settings *self)
{
    synonyms_free(&self->alike);
    string_table_free(&self->stop_terms);
}
