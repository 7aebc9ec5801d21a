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

void explanation_write(buffer *out, const text_query *asked, const engine_hit *hit)
{
    if (hit->why == NULL)
        return;
    JSON_WRITE_KEY(out, "explain");
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "score");
    write_number(out, hit->score);
    JSON_WRITE_KEY(out, "words");
    json_write_open(out, '[');
    for (size_t i = 0; i < asked->count; i++)
        write_word(out, &asked->words[i], &hit->why->words[i]);
    json_write_close(out, ']');
    JSON_WRITE_KEY(out, "factors");
    json_write_open(out, '[');
    for (size_t i = 0; i < hit->why->factor_count; i++) {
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
