/* Stages a source again from its snapshot, with nothing fetched. */
#include "feed/staging.h"

static void adopt_recipe(staging *job, const recipe *stored)
{
    role_clues *clues = &job->workers[0].counted.gathered.clues;

    job->rules.dialect = stored->dialect;
    if (job->settings.rules.currency == CURRENCY_NONE && stored->currency != CURRENCY_NONE &&
        stored->currency != CURRENCY_XXX && !stored->is_supplement)
        job->rules.currency = stored->currency;
    /* The rows that showed a column's spelling may since have been replaced by later ones. */
    for (role which = 0; which < ROLE_COUNT; which++)
        clues->likely[stored->notations[which]] |= ROLE_BIT(which);
    evidence_settle_notations(&job->rules, &job->workers[0].counted.gathered, &job->settings);
}

static void adopt_files(staging *job, json_object *files)
{
    slice *names = ARENA_ARRAY(&job->pool, slice, json_length(files));

    job->files = (slice_list){names, json_length(files)};
    for (size_t i = 0; i < job->files.count; i++)
        names[i] = arena_copy(&job->pool, json_slice(json_object_array_get_idx(files, i)));
}

status staging_read_stored(staging *job, const offer_set *stored, error *err)
{
    const snapshot *from = offer_set_snapshot(stored);
    const snapshot_labels *labels = snapshot_labels_of(from);
    const recipe *stored_rules = offer_set_mapping(stored)->recipe;
    findings *found = &job->workers[0].counted.found;

    if (stored_rules->is_supplement != job->rules.is_supplement)
        return error_set(err, STATUS_INVALID, "the role of %s has changed; import it again",
                         job->options->source);
    if (recipe_is_for_records(stored_rules) != recipe_is_for_records(&job->rules))
        return error_set(err, STATUS_INVALID,
                         "catalog.kind has changed since %s was read; import it again",
                         job->options->source);
    if (json_parse(&job->earlier_notes, labels->notes, err) != STATUS_OK)
        return error_set(err, STATUS_CORRUPT, "the notes of %s are damaged; import it again",
                         job->options->source);

    json_object *report = json_member(job->earlier_notes, "report");

    for (size_t i = 0; i < labels->names.count; i++)
        string_table_add(&job->registry.names, labels->names.items[i]);
    adopt_recipe(job, stored_rules);
    adopt_files(job, json_member(job->earlier_notes, "files"));
    job->format = json_member_string(report, "format");
    findings_restore_unstored(found, json_member(job->earlier_notes, "rejected"), job->files);
    found->counts[FAULT_DUPLICATE] = (uint64_t)json_member_integer(report, "duplicates");
    return staging_take_stored(job, from, err);
}
