#include "opensearch/cluster_settings.h"

#include "base/http_client.h"
#include "base/json_check.h"
#include "base/json_members.h"
#include "base/quantity.h"
#include "base/url.h"
#include "base/variables.h"
#include "store/catalog.h"

#define PATH "catalog.engine"
#define DEFAULT_PREFIX "aisle"

enum {
    MOST_SHARDS = 1024,
    MOST_REPLICAS = 100,
    MOST_KEPT_INDEXES = 100,
    FEWEST_KEPT_INDEXES = 2, /* searches that began before a swap end on the previous one */
    DEFAULT_TIMEOUT_SECONDS = 30,
    LONGEST_TIMEOUT_SECONDS = 3600,
    LONGEST_PREFIX = 64, /* with a catalog's name and a slice's mark, within a name's 255 bytes */
};

static status check_url_text(const char *url, error *err)
{
    if (strpbrk(url, "?#, ") != NULL)
        return error_set(err, STATUS_INVALID,
                         "give each node as a URL of its own, such as https://node1:9200");
    return http_check_url(url, false, err);
}

static status check_url(json_object *value, error *err)
{
    const char *url = json_object_get_string(value);

    if (variables_occur(json_slice(value)))
        return variables_check(json_slice(value), err);

    char *password = url_has_scheme(url) ? url_part(url, URL_PASSWORD) : NULL;
    bool has_password = password != NULL;

    free(password);
    if (has_password)
        return error_set(err, STATUS_INVALID,
                         "a password in the URL would be stored; set username, and password as "
                         "${NAME}");
    return check_url_text(url, err);
}

static status check_text(json_object *value, error *err)
{
    return variables_check(json_slice(value), err);
}

/* A malformed reference is not quoted, since it may be the secret itself. */
static status check_secret(json_object *value, error *err)
{
    if (variables_occur(json_slice(value)) && check_text(value, err) == STATUS_OK)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "settings are stored, so put the secret in an environment variable and write "
                     "${NAME} here");
}

static status check_prefix(json_object *value, error *err)
{
    slice prefix = json_slice(value);

    if (name_check("prefix", prefix, err) == STATUS_OK && prefix.length <= LONGEST_PREFIX &&
        prefix.data[0] != '_' && prefix.data[0] != '-')
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" cannot start an index's name; use up to %d of a-z, 0-9, _ and -, "
                     "with a letter or digit first",
                     SLICE_ARGUMENTS(slice_excerpt(prefix)), LONGEST_PREFIX);
}

static status check_timeout(json_object *value, error *err)
{
    int64_t seconds;

    if (duration_parse(&seconds, json_slice(value)) && seconds > 0 &&
        seconds <= LONGEST_TIMEOUT_SECONDS)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "give a time from 1s to 1h, such as 30s");
}

static bool has(json_object *section, const char *name)
{
    return json_member(section, name) != NULL;
}

static bool member_is(json_object *section, const char *name, const char *text)
{
    return slice_is(json_slice(json_member(section, name)), text);
}

bool cluster_is_named(json_object *section)
{
    return section != NULL && !member_is(section, "type", "embedded");
}

static status check_together(json_object *section, error *err)
{
    if (listed_count(json_member(section, "urls")) == 0)
        return error_set(err, STATUS_INVALID,
                         PATH ".urls: list at least one node, such as https://node1:9200");
    if (has(section, "username") != has(section, "password"))
        return error_set(err, STATUS_INVALID, PATH ": give both username and password, or neither");
    if (has(section, "username") && has(section, "api_key"))
        return error_set(err, STATUS_INVALID, PATH ": give a username or an api_key, not both");
    return STATUS_OK;
}

status cluster_settings_check(json_object *section, error *err)
{
    static const char *const types[] = {"embedded", "opensearch", "elasticsearch", NULL};
    static const char *const builds[] = {"automatic", "manual", NULL};
    static const json_rule url = {.kind = RULE_TEXT, .check = check_url};
    static const json_rule members[] = {
        {"type", RULE_TEXT, .is_required = true, .choices = types},
        {"urls", RULE_LIST, .each = &url, .takes_one = true},
        {"username", RULE_TEXT, .check = check_text},
        {"password", RULE_TEXT, .check = check_secret},
        {"api_key", RULE_TEXT, .check = check_secret},
        {"ca_file", RULE_TEXT, .check = check_text},
        {"prefix", RULE_TEXT, .check = check_prefix},
        {"shards", RULE_INTEGER, .least = 1, .most = MOST_SHARDS},
        {"replicas", RULE_INTEGER, .least = 0, .most = MOST_REPLICAS},
        {"keep_indexes", RULE_INTEGER, .least = FEWEST_KEPT_INDEXES, .most = MOST_KEPT_INDEXES},
        {"timeout", RULE_TEXT, .check = check_timeout},
        {"full_builds", RULE_TEXT, .choices = builds},
        {0},
    };

    if (section == NULL)
        return STATUS_OK;

    status result = json_check_members(section, members, PATH, err);

    return result == STATUS_OK && cluster_is_named(section) ? check_together(section, err) : result;
}

/* Without the line break that a secret read from a file ends with. */
static status expand(const char **out, json_object *value, arena *pool, error *err)
{
    status result = variables_expand(out, json_object_get_string(value), pool, err);

    if (*out != NULL)
        *out = arena_copy(pool, slice_first(slice_of(*out), strcspn(*out, "\r\n"))).data;
    return result;
}

/* One variable may list several nodes, with commas. */
static status read_urls(slice_list *out, json_object *written, arena *pool, error *err)
{
    VECTOR(slice) urls = {0};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < listed_count(written); i++) {
        const char *text;

        result = expand(&text, listed_item(written, i), pool, err);
        for (slice url, rest = slice_of(text);
             result == STATUS_OK && slice_split(&url, &rest, ',');) {
            url = slice_trim(url);
            while (slice_ends_with(url, SLICE("/")))
                url.length--;
            url = arena_copy(pool, url);
            VECTOR_PUSH(&urls, url);
            result = check_url_text(url.data, err);
        }
    }
    if (result == STATUS_OK && urls.count == 0)
        result = error_set(err, STATUS_INVALID, "the variable is empty; set it to a node's URL");

    slice *kept = ARENA_ARRAY(pool, slice, urls.count);

    for (size_t i = 0; i < urls.count; i++)
        kept[i] = urls.items[i];
    *out = (slice_list){kept, urls.count};
    free(urls.items);
    return result;
}

const char *cluster_alias(json_object *section, slice catalog_name, arena *pool)
{
    slice prefix =
        has(section, "prefix") ? json_slice(json_member(section, "prefix")) : SLICE(DEFAULT_PREFIX);

    return arena_printf(pool, "%.*s-%.*s", SLICE_ARGUMENTS(prefix), SLICE_ARGUMENTS(catalog_name));
}

status cluster_settings_read(cluster_settings *out, json_object *section, slice catalog_name,
                             arena *pool, error *err)
{
    const struct {
        const char *name;
        const char **text;
    } texts[] = {{"username", &out->username},
                 {"password", &out->password},
                 {"api_key", &out->api_key},
                 {"ca_file", &out->ca_file}};
    int64_t seconds = DEFAULT_TIMEOUT_SECONDS;

    if (has(section, "timeout"))
        duration_parse(&seconds, json_slice(json_member(section, "timeout")));
    *out = (cluster_settings){
        .kind = member_is(section, "type", "elasticsearch") ? CLUSTER_ELASTICSEARCH
                                                            : CLUSTER_OPENSEARCH,
        .alias = cluster_alias(section, catalog_name, pool),
        .shards = json_member_integer(section, "shards"),
        .replicas = json_member_integer_or(section, "replicas", REPLICAS_IF_POSSIBLE),
        .keep_indexes = json_member_integer_or(section, "keep_indexes", FEWEST_KEPT_INDEXES),
        .timeout_ms = seconds * 1000,
        .builds_manually = member_is(section, "full_builds", "manual"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (expand(texts[i].text, json_member(section, texts[i].name), pool, err) != STATUS_OK) {
            error_prefix(err, PATH ".%s: ", texts[i].name);
            return STATUS_INVALID;
        }
    }

    status result = read_urls(&out->urls, json_member(section, "urls"), pool, err);

    if (result != STATUS_OK)
        error_prefix(err, PATH ".urls: ");
    return result;
}
