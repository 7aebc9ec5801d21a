#include "search/score_json.h"

#include "base/json_writer.h"

void relaxation_write(buffer *out, const relaxation *relaxed)
{
    if (relaxed->reason == NULL)
        return;
    JSON_WRITE_KEY(out, "relaxed");
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "q");
    json_write_string(out, relaxed->text);
    JSON_WRITE_KEY(out, "reason");
    json_write_string(out, slice_of(relaxed->reason));
    if (relaxed->step_count > 1) {
        JSON_WRITE_KEY(out, "steps");
        json_write_open(out, '[');
        for (size_t i = 0; i < relaxed->step_count; i++)
            json_write_string(out, slice_of(relaxed->steps[i]));
        json_write_close(out, ']');
    }
    json_write_close(out, '}');
}

static void write_number(buffer *out, float value)
{
    buffer_printf(out, "%.6g", (double)value);
}

static void write_word(buffer *out, const text_word *word, const word_explanation *found)
{
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "word");
    json_write_string(out, word->typed);
    JSON_WRITE_KEY(out, "importance");
    write_number(out, word->importance);
    if (found->choice != NULL) {
        JSON_WRITE_KEY(out, "field");
        json_write_string(out, slice_of(found->field));
        JSON_WRITE_KEY(out, "match");
        json_write_string(out, slice_of(found->choice->how));
    }
    JSON_WRITE_KEY(out, "score");
    write_number(out, found->score);
    json_write_close(out, '}');
}

static bool tests_hidden_field(const reading *within, const filter *node)
{
    bool does =
        filter_has_field(node) && !field_equals(reading_field(within, node->which), node->which);

    for (size_t i = 0; !does && filter_has_operands(node) && i < node->count; i++)
        does = tests_hidden_field(within, &node->operands[i]);
    return does;
}

/* A rule's factor would say which hits pass its condition. */
static bool is_secret(const reading *within, boost_list boosts, const score_factor *factor)
{
    for (size_t i = 0; i < boosts.count; i++) {
        if (boosts.items[i].name.data == factor->name.data &&
            tests_hidden_field(within, &boosts.items[i].condition))
            return true;
    }
    return false;
}

static float shown_score(const reading *within, boost_list boosts, const engine_hit *hit)
{
    float score = hit->score;

    for (size_t i = 0; i < hit->why->factor_count; i++) {
        if (is_secret(within, boosts, &hit->why->factors[i]))
            score /= hit->why->factors[i].factor;
    }
    return score;
}

void explanation_write(buffer *out, const reading *within, const engine_query *query,
                       const engine_hit *hit)
{
    const text_query *asked = &query->text;

    if (hit->why == NULL)
        return;
    JSON_WRITE_KEY(out, "explain");
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "score");
    write_number(out, shown_score(within, query->boosts, hit));
    JSON_WRITE_KEY(out, "words");
    json_write_open(out, '[');
    for (size_t i = 0; i < asked->count; i++)
        write_word(out, &asked->words[i], &hit->why->words[i]);
    json_write_close(out, ']');
    JSON_WRITE_KEY(out, "factors");
    json_write_open(out, '[');
    for (size_t i = 0; i < hit->why->factor_count; i++) {
        if (is_secret(within, query->boosts, &hit->why->factors[i]))
            continue;
        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "name");
        json_write_string(out, hit->why->factors[i].name);
        JSON_WRITE_KEY(out, "factor");
        write_number(out, hit->why->factors[i].factor);
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
    json_write_close(out, '}');
}
