#include "model/popularity.h"
#include "release/popularity.h"
#include "search/popularity_settings.h"
#include "search/view.h"
#include "store/config.h"
#include "store/popularity_scores.h"

status popularity_state_read(popularity_state *out, catalog *target, error *err)
{
    json_object *section = NULL;
    status result = config_read(&section, target, SEARCH_SECTION, err);

    *out = (popularity_state){popularity_settings_of(section), NULL};
    json_object_put(section);
    if (result != STATUS_OK)
        return result;
    return database_select_one(
        &out->latest, target->db,
        SQL("SELECT * FROM popularity_versions ORDER BY number DESC LIMIT 1"), err);
}

void popularity_state_close(popularity_state *self)
{
    json_object_put(self->settings);
    json_object_put(self->latest);
}

static void set_sum(json_object *object, const char *name, slice own, amount score)
{
    buffer text = {0};

    popularity_write_sum(&text, own, score);
    json_object_object_add(
        object, name, json_object_new_double_s(popularity_sum(own, score), buffer_string(&text)));
    buffer_free(&text);
}

/* Events may name offers that the catalog does not have. */
static status list_offers(json_object *out, const view *live, const score_list *scored,
                          size_t limit, error *err)
{
    offer_reader *reader = offer_reader_new();
    status result = STATUS_OK;

    for (uint32_t i = 0; i < scored->texts.count && json_length(out) < limit; i++) {
        slice source;
        slice id;
        offer item;

        change_key_read(&source, &id, dictionary_get(&scored->texts, i));
        if (!view_has_offer(live, source, id))
            continue;
        if ((result = view_read_offer(&item, live, reader, source, id, err)) != STATUS_OK)
            break;

        json_object *row = json_append_object(out);

        json_set_slice(row, "source", source);
        json_set_slice(row, "id", id);
        json_set_slice(row, "title", item.title);
        set_sum(row, "score", SLICE("0"), scored->scores[i]);
        set_sum(row, "popularity", item.popularity, scored->scores[i]);
    }
    offer_reader_free(reader);
    return result;
}

static void list_queries(json_object *out, const score_list *scored, size_t limit)
{
    for (uint32_t i = 0; i < MINIMUM(scored->texts.count, limit); i++) {
        json_object *row = json_append_object(out);

        json_set_slice(row, "q", dictionary_get(&scored->texts, i));
        set_sum(row, "score", SLICE("0"), scored->scores[i]);
    }
}

static status describe_scores(json_object *report, catalog *target, const popularity_scores *scores,
                              size_t limit, error *err)
{
    static const score_list none[SCORE_LIST_COUNT];
    const score_list *lists = scores != NULL ? scores->lists : none;
    json_object *top_offers = json_add_array(report, "top_offers");
    view *live;

    list_queries(json_add_array(report, "top_queries"), &lists[SCORED_QUERIES], limit);
    json_set_integer(report, "offers", lists[SCORED_OFFERS].texts.count);
    json_set_integer(report, "queries", lists[SCORED_QUERIES].texts.count);
    if (limit == 0)
        return STATUS_OK;

    status result = view_open(&live, target, VIEW_LIVE, NULL, err);

    if (result == STATUS_OK)
        result = list_offers(top_offers, live, &lists[SCORED_OFFERS], limit, err);
    view_release(live);
    return result;
}

/* The caller releases *scores, which is NULL if there are none or they cannot be read. */
static status describe_state(json_object *report, popularity_scores **scores, catalog *target,
                             error *err)
{
    popularity_state state;
    status result = popularity_state_read(&state, target, err);
    int64_t version = json_member_integer(state.latest, "number");
    error damage;

    json_set_boolean(report, "enabled", popularity_state_is_enabled(&state));
    json_set_integer(report, "version", version);
    json_set_time(report, "computed_for", json_member_integer(state.latest, "computed_for"));
    json_set_time(report, "checked_at", json_member_integer(state.latest, "checked_at"));
    json_object_object_add(report, "settings", json_object_get(state.settings));
    json_set_string(report, "error",
                    popularity_scores_open(scores, target, version, &damage) != STATUS_OK
                        ? damage.message
                        : NULL);
    popularity_state_close(&state);
    return result;
}

status popularity_show(json_object **report, const catalog_address *address, size_t limit,
                       error *err)
{
    popularity_scores *scores = NULL;
    folder_lock lock = {0};
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *report = json_object_new_object();
    if (result == STATUS_OK &&
        (result = catalog_lock_files(&lock, target, LOCK_SHARED, err)) == STATUS_OK)
        result = describe_state(*report, &scores, target, err);
    folder_lock_release(&lock);
    if (result == STATUS_OK)
        result = describe_scores(*report, target, scores, limit, err);
    popularity_scores_release(scores);
    catalog_close(target);
    if (result != STATUS_OK) {
        json_object_put(*report);
        *report = NULL;
    }
    return result;
}
