#include "cli/replica_flags.h"

/* Each gives a member of a section such as `catalog.engine`. */
static const struct {
    const char *member;
    const char *variable;
    const char *flag; /* NULL for a secret, which a list of processes would show */
} settings[] = {
    {"type", "AISLE_CLUSTER_TYPE", "cluster_type"},
    {"prefix", "AISLE_CLUSTER_PREFIX", "cluster_prefix"},
    {"username", "AISLE_CLUSTER_USERNAME", "cluster_username"},
    {"ca_file", "AISLE_CLUSTER_CA_FILE", "cluster_ca_file"},
    {"password", "AISLE_CLUSTER_PASSWORD", NULL},
    {"api_key", "AISLE_CLUSTER_API_KEY", NULL},
};

static json_object *section_of(const invocation *call, arena *pool)
{
    json_object *section = json_object_new_object();
    json_object *given = json_member(call->flags, "replica");
    json_object *urls = json_add_array(section, "urls");

    for (size_t i = 0; i < json_length(given); i++) {
        for (slice rest = json_slice(listed_item(given, i)), url; slice_split(&url, &rest, ',');)
            json_object_array_add(urls, json_new_slice(slice_trim(url)));
    }
    json_set_string(section, "type", "opensearch");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *name = settings[i].flag;
        const char *value = getenv(settings[i].variable);

        if (name != NULL && json_member(call->flags, name) != NULL)
            value = json_member_string(call->flags, name);
        if (slice_of(value).length > 0)
            json_set_string(section, settings[i].member,
                            name != NULL ? value
                                         : arena_printf(pool, "${%s}", settings[i].variable));
    }
    return section;
}

static status check_section(json_object *section, error *err)
{
    bool has_user = json_member(section, "username") != NULL;

    if (!cluster_is_named(section))
        return error_set(err, STATUS_INVALID, "--cluster-type is opensearch or elasticsearch");
    if (has_user != (json_member(section, "password") != NULL))
        return error_set(err, STATUS_INVALID,
                         "give both --cluster-username and $AISLE_CLUSTER_PASSWORD, or neither");

    status result = cluster_settings_check(section, err);

    if (result != STATUS_OK)
        error_prefix(err, "--replica and the --cluster flags stand for ");
    return result;
}

static status refuse_stray_flags(const invocation *call, arena *pool, error *err)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (settings[i].flag != NULL && json_member(call->flags, settings[i].flag) != NULL)
            return error_set(err, STATUS_INVALID,
                             "%s goes with --replica URL; a primary has catalog.engine",
                             flag_spelling(settings[i].flag, pool));
    }
    return STATUS_OK;
}

status replica_flags_open(replica **out, const invocation *call, error *err)
{
    arena pool = {0};
    json_object *section = section_of(call, &pool);
    status result;

    *out = NULL;
    if (json_member(call->flags, "replica") == NULL)
        result = refuse_stray_flags(call, &pool, err);
    else if (json_member(call->globals, "data") != NULL)
        result = error_set(err, STATUS_INVALID, "a replica has no data folder; leave out --data");
    else if ((result = check_section(section, err)) == STATUS_OK)
        result = replica_open(out, section, err);
    json_object_put(section);
    arena_free(&pool);
    return result;
}
