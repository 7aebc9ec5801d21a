/* What an import tells of each source. */
#include "base/json_members.h"
#include "release/import_job.h"
#include "release/pricing_state.h"
#include "release/source_config.h"

#include <inttypes.h>

static const char *const outcome_names[] = {
    [OUTCOME_RELEASED] = "released", [OUTCOME_UNCHANGED] = "unchanged",
    [OUTCOME_HELD] = "held",         [OUTCOME_FAILED] = "failed",
    [OUTCOME_EXPIRED] = "expired",   [OUTCOME_REMOVED] = "removed",
};

static void add_message(json_object *described, char *message)
{
    json_object_array_add(json_member(described, "messages"), json_object_new_string(message));
    free(message);
}

static char *explain_hidden(const import_source *source, const pricing_state *prices, currency from,
                            currency to, int64_t count)
{
    json_object *rates = json_member(prices->inputs.section, "rates");
    currency base =
        currency_parse(rates != NULL ? json_slice(json_member(rates, "base")) : SLICE("EUR"));
    bool lacks_from = !rule_book_converts(prices->book, from, base);
    bool lacks_to = !rule_book_converts(prices->book, to, base);

    return string_format(
        "%s: %" PRId64 " priced in %s and hidden, since there is no rate from %s to %s; add %s%s%s "
        "to pricing.rates (base %s)%s",
        source->name, count, currency_name(from).letters, currency_name(from).letters,
        currency_name(to).letters, lacks_from ? currency_name(from).letters : "",
        lacks_from && lacks_to ? " and " : "", lacks_to ? currency_name(to).letters : "",
        currency_name(base).letters,
        base == currency_parse(SLICE("EUR")) ? ", or run `aisle rates update FILE`" : "");
}

/* The offers that the channel `default` does not show, because their currency has no rate. */
static void count_hidden(json_object *out, const import_source *source, const pricing_state *prices)
{
    json_object *currencies = json_member(source->report, "currencies");
    const channel *shown;
    int64_t hidden = 0;
    error unused;

    if (currencies == NULL || source->failure != NULL || prices->book == NULL ||
        source_config_is_supplement(source->settings) ||
        rule_book_find_channel(&shown, prices->book, SLICE(CHANNEL_DEFAULT), false, &unused) !=
            STATUS_OK)
        return;
    json_object_object_foreach (currencies, code, count) {
        currency unit = currency_parse(slice_of(code));

        if (rule_book_converts(prices->book, unit, shown->currency))
            continue;
        add_message(out, explain_hidden(source, prices, unit, shown->currency,
                                        json_object_get_int64(count)));
        hidden += json_object_get_int64(count);
    }
    json_set_integer(out, "hidden", hidden);
}

static void describe(json_object *out, const import_source *source, const pricing_state *prices)
{
    static const char *const compared[] = {"added", "changed", "removed"};
    static const char *const staged[] = {"rejected", "unpublished", "dropped", "warnings"};
    json_object *report =
        source->input == INPUT_FEED && source->is_not_modified ? NULL : source->report;

    json_set_string(out, "source", source->name);
    json_set_string(out, "status", outcome_names[source->outcome]);
    json_set_integer(out, "offers",
                     source->failure == NULL ? json_member_integer(source->report, "offers") : 0);
    for (size_t i = 0; i < COUNT_OF(compared); i++)
        json_set_integer(
            out, compared[i],
            source->failure == NULL ? json_member_integer(source->difference, compared[i]) : 0);
    for (size_t i = 0; i < COUNT_OF(staged); i++)
        json_set_integer(out, staged[i], json_member_integer(report, staged[i]));
    json_set_integer(out, "hidden", 0);
    if (json_member(report, "messages") != NULL)
        json_share_member(out, report, "messages");
    else
        json_add_array(out, "messages");
    if (source->notice != NULL && source->failure == NULL)
        add_message(out, memory_copy_string(source->notice));
    count_hidden(out, source, prices);
    if (source->outcome == OUTCOME_HELD)
        json_object_object_add(out, "reasons", json_object_get(source->reasons));
    if (source->failure != NULL)
        json_set_string(out, "error", source->failure);
}

static void describe_reading(json_object *out, const import_source *source)
{
    json_share_member(out, source->report, "format");
    json_share_member(out, source->report, "dialect");
    json_share_member(out, source->report, "mapping");
    json_object_object_add(out, "first_offers", json_object_get(source->first_offers));
    json_object_object_add(out, "difference", json_object_get(source->difference));
}

static void describe_preview(json_object *out, const import_source *source, const import_job *job)
{
    json_object *settings = json_member(source->state, "settings");
    json_object *remembered = json_add_object(out, "remembered");

    for (const char *const *name = source_reading_names; *name != NULL; name++) {
        if (json_member(settings, *name) != NULL)
            json_share_member(remembered, settings, *name);
    }
    json_set_boolean(out, "replaces_sample", job->replaces_sample);
    json_add_array(out, "columns");
    json_add_array(out, "rejected_rows");
    json_object_object_foreach (source->preview, name, value)
        json_object_object_add(out, name, json_object_get(value));
}

/* A source that was only looked after is told of if that changed it, and never twice. */
static void describe_all(json_object *list, const import_job *job, const manifest *live)
{
    json_object *told = json_object_new_object();
    pricing_state prices = {0};
    error ignored; /* the import stands, and every search tells of pricing that cannot be read */

    if (live->currency != CURRENCY_NONE)
        (void)pricing_state_load(&prices, job->target, live->currency, NULL, &ignored);
    for (size_t i = 0; i < job->sources.count; i++) {
        const import_source *source = job->sources.items[i];
        json_object *earlier = json_member(told, source->name);

        if (earlier != NULL && source->outcome == OUTCOME_EXPIRED) {
            json_set_boolean(earlier, "expired", true);
            add_message(earlier, string_format("%s: its offers are withdrawn, since its last good "
                                               "import is older than its expire_after",
                                               source->name));
        }
        if (earlier != NULL ||
            (source->input == INPUT_LIVE && source->outcome == OUTCOME_UNCHANGED))
            continue;

        json_object *described = json_append_object(list);

        describe(described, source, &prices);
        if (job->options->is_dry_run)
            describe_reading(described, source);
        if (source->preview != NULL)
            describe_preview(described, source, job);
        json_object_object_add(told, source->name, json_object_get(described));
    }
    json_object_put(told);
    pricing_state_free(&prices);
}

json_object *import_report(const import_job *job, const manifest *live)
{
    json_object *report = json_object_new_object();
    const char *language = job->given.language;

    json_object_object_add(report, "release",
                           live->release > 0 ? json_object_new_int64(live->release) : NULL);

    json_object *list = json_add_array(report, "sources");

    describe_all(list, job, live);
    if (job->options->is_dry_run)
        json_set_boolean(report, "dry_run", true);
    else if (job->replaces_sample && !job->options->is_sample)
        json_set_boolean(report, "replaced_sample", true);
    if (language != NULL && live->language != NULL && strcmp(language, live->language) != 0)
        add_message(
            json_object_array_get_idx(list, 0),
            string_format(
                "the catalog's language stays %s; to change it, run `aisle reindex --language %s`",
                live->language, language));
    return report;
}
