#include "backup/damage.h"

#define OR_RESTORE "restore a backup into a new folder"

/* In a remedy, `@` is the program with its catalog, and `$` is the source. */
static const struct {
    const char *name;
    bool is_lost;
    const char *remedy;
} kinds[STORED_KIND_COUNT] = {
    [STORED_DATABASE] = {"database", true,
                         OR_RESTORE ", or else apply the configuration and import into one"},
    [STORED_JOBS] = {"jobs", false,
                     "stop the servers and delete the folder that it is in; every target then gets "
                     "every price again"},
    [STORED_EVENTS] = {"events", true,
                       OR_RESTORE ", or give up the events: stop the servers, and delete this file "
                                  "and its -wal and -shm"},
    [STORED_LOG] = {"change_log", true,
                    OR_RESTORE ", or give up those writes with `@ verify --repair --force`"},
    [STORED_SNAPSHOT] = {"snapshot", true,
                         "import the feed again with `@ import --source $ --force`, which undoes "
                         "earlier writes to it, and then run `@ verify --repair`, or " OR_RESTORE},
    [STORED_SPARE_SNAPSHOT] = {"spare_snapshot", true,
                               "this import is not live; forget it, and the releases that had it, "
                               "with `@ verify --repair`"},
    [STORED_CHANGES] = {"changes", true,
                        OR_RESTORE ", or give up its writes with `@ verify --repair --force`"},
    [STORED_FIXED_PRICES] = {"fixed_prices", true,
                             OR_RESTORE ", or drop them with `@ verify --repair --force` and load "
                                        "them again"},
    [STORED_SPARE_FIXED_PRICES] = {"spare_fixed_prices", true,
                                   "these prices are no longer in use; forget them with "
                                   "`@ verify --repair`"},
    [STORED_POPULARITY] = {"popularity", false, "run `@ popularity update`"},
    [STORED_INDEX] = {"index", false, "run `@ reindex`"},
    [STORED_LEDGER] = {"ledger", false, "run `@ jobs resend` and then `@ jobs run`"},
};

stored_kind stored_kind_named(const char *name)
{
    stored_kind kind = 0;

    while (kind < STORED_KIND_COUNT && !slice_is(slice_of(name), kinds[kind].name))
        kind++;
    return kind;
}

bool stored_kind_is_derived(stored_kind kind)
{
    return kind == STORED_INDEX || kind == STORED_POPULARITY;
}

static void write_remedy(buffer *out, const char *remedy, const stored_thing *thing)
{
    bool is_default = thing->catalog == NULL || strcmp(thing->catalog, "main") == 0;

    for (const char *next = remedy; *next != '\0'; next++) {
        if (*next == '@' && is_default)
            buffer_append_string(out, "aisle");
        else if (*next == '@')
            buffer_printf(out, "aisle --catalog %s", thing->catalog);
        else if (*next == '$')
            buffer_append_string(out, thing->source);
        else
            buffer_append_byte(out, *next);
    }
}

json_object *damage_add(json_object *damaged, const stored_thing *thing, const char *problem)
{
    json_object *out = json_append_object(damaged);
    buffer remedy = {0};

    write_remedy(&remedy, kinds[thing->kind].remedy, thing);
    json_set_string(out, "catalog", thing->catalog);
    json_set_string(out, "kind", kinds[thing->kind].name);
    json_set_string(out, "path", thing->path);
    json_set_string(out, "source", thing->source);
    json_set_string(out, "problem", problem);
    json_set_string(out, "state", kinds[thing->kind].is_lost ? "lost" : "rebuildable");
    json_set_slice(out, "remedy", buffer_slice(&remedy));
    buffer_free(&remedy);
    return out;
}

static bool is_lost_snapshot(json_object *damage, const char *catalog)
{
    return stored_kind_named(json_member_string(damage, "kind")) == STORED_SNAPSHOT &&
           slice_is(json_slice(json_member(damage, "catalog")), catalog) &&
           !damage_is_newer(damage);
}

void damage_join_remedies(json_object *damaged, const char *catalog)
{
    buffer remedy = {0};
    size_t count = 0;

    for (size_t i = 0; i < json_length(damaged); i++)
        count += is_lost_snapshot(json_object_array_get_idx(damaged, i), catalog);
    write_remedy(&remedy,
                 "import all the lost feeds in one run, as `@ import --force` does with every "
                 "source, which undoes earlier writes to them, and then run `@ verify --repair`, "
                 "or " OR_RESTORE,
                 &(stored_thing){.catalog = catalog, .source = ""});
    for (size_t i = 0; count > 1 && i < json_length(damaged); i++) {
        json_object *damage = json_object_array_get_idx(damaged, i);

        if (is_lost_snapshot(damage, catalog))
            json_set_slice(damage, "remedy", buffer_slice(&remedy));
    }
    buffer_free(&remedy);
}

void damage_mark_newer(json_object *damage)
{
    json_set_string(damage, "state", "newer");
    json_set_string(damage, "remedy",
                    "use the Aisle that wrote it; if no newer one has used this folder, the file "
                    "is damaged, so move it away and verify again");
}

bool damage_is_newer(json_object *damage)
{
    return slice_is(json_slice(json_member(damage, "state")), "newer");
}
