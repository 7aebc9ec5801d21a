/* A feed's columns with a few values of each, for the person who is to map them. */
#include "feed/staging.h"

enum { SAMPLES_OF_EACH = 3, MOST_ROWS_SAMPLED = 1000 };

static void add_sample(json_object *samples, slice value)
{
    if (samples == NULL || json_length(samples) == SAMPLES_OF_EACH)
        return;

    slice shown = slice_excerpt(value);
    char *text =
        string_format("%.*s%s", SLICE_ARGUMENTS(shown), shown.length < value.length ? "…" : "");
    bool is_new = true;

    for (size_t i = 0; i < json_length(samples); i++)
        is_new &= !slice_is(json_slice(json_object_array_get_idx(samples, i)), text);
    if (is_new)
        json_object_array_add(samples, json_object_new_string(text));
    free(text);
}

/* `samples` has an array for each column that is shown, by its name. */
static void gather_samples(json_object *samples, staging *job)
{
    const row_list *rows = &job->workers[0].rows;
    slice_list names = staging_names(job);
    buffer name = {0};

    for (size_t row = 0; row < MINIMUM(rows->rows.count, MOST_ROWS_SAMPLED); row++) {
        record cells = rows_record(rows, &rows->rows.items[row]);

        for (size_t i = 0; i < cells.count; i++) {
            buffer_clear(&name);
            buffer_append(&name, names.items[cells.fields[i].name]);
            add_sample(json_member(samples, buffer_string(&name)), cells.fields[i].value);
        }
    }
    buffer_free(&name);
}

void staging_survey(json_object *out, staging *job)
{
    json_object *meanings = json_object_new_object();
    json_object *samples = json_object_new_object();

    json_set_string(out, "format", job->format);
    json_set_string(out, "dialect", job->rules.dialect->name);
    staging_describe_mapping(meanings, job);

    json_object *columns = json_add_array(out, "columns");

    json_object_object_foreach (meanings, name, meaning) {
        json_object *described = json_append_object(columns);

        json_set_string(described, "name", name);
        json_object_object_add(described, "gives", json_object_get(meaning));
        json_object_object_add(samples, name,
                               json_object_get(json_add_array(described, "samples")));
    }
    gather_samples(samples, job);
    json_object_put(meanings);
    json_object_put(samples);
}
