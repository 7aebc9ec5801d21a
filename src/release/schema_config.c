#include "release/schema_config.h"

#include "base/json_check.h"
#include "base/string_table.h"
#include "store/config.h"

enum { MOST_DECLARED = 200 };

static const char *const type_names[] = {"money", "time",    "number", "integer",
                                         "text",  "boolean", "geo",    NULL};

static status check_entry(json_object *entry, const char *path, error *err)
{
    static const json_rule members[] = {
        {"type", RULE_TEXT, .is_required = true, .choices = type_names},
        {"currency", .kind = RULE_TEXT},
        {"lat", .kind = RULE_TEXT},
        {"lon", .kind = RULE_TEXT},
        {0},
    };

    if (!json_object_is_type(entry, json_type_object))
        return entry != NULL
                   ? json_check(entry, &members[0], path, err)
                   : error_set(err, STATUS_INVALID, "%s: give its type, such as money", path);

    status result = json_check_members(entry, members, path, err);
    slice type = json_slice(json_member(entry, "type"));
    int halves = (json_member(entry, "lat") != NULL) + (json_member(entry, "lon") != NULL);

    if (result != STATUS_OK)
        return result;
    if (json_member(entry, "currency") != NULL && !slice_is(type, "money"))
        return error_set(err, STATUS_INVALID, "%s: only money has a currency", path);
    if (halves == 1 || (halves > 0 && !slice_is(type, "geo")))
        return error_set(err, STATUS_INVALID,
                         "%s: write it like {type: geo, lat: latitude, lon: longitude}", path);
    return STATUS_OK;
}

/* Appends the name of an attribute. Where `is_currency`, an offer's own `currency` will do too. */
static status write_name(buffer *out, slice typed, const field_schema *schema, bool is_currency,
                         error *err)
{
    buffer name = {0};

    field_write_name(&name, typed);

    field which = field_schema_resolve(schema, buffer_slice(&name));
    status result = STATUS_OK;

    if (which.name.length == 0)
        result = error_set(err, STATUS_INVALID, "\"%.*s\" is not a field's name",
                           SLICE_ARGUMENTS(slice_excerpt(typed)));
    else if (which.id != FIELD_ATTRIBUTE && !(is_currency && which.id == FIELD_CURRENCY))
        result = error_set(err, STATUS_INVALID,
                           "%.*s is a built-in field, whose type is fixed; leave it out%s",
                           SLICE_ARGUMENTS(which.name),
                           which.id > FIELD_ID ? ", or set catalog.kind to records" : "");
    buffer_append(out, is_currency ? buffer_slice(&name) : which.name);
    buffer_free(&name);
    return result;
}

static status write_details(buffer *out, json_object *entry, const field_schema *schema, error *err)
{
    static const char *const details[] = {"currency", "lat", "lon"};
    slice code = json_slice(json_member(entry, "currency"));
    status result = STATUS_OK;

    if (currency_parse(code) != CURRENCY_NONE && ascii_lower(code.data[0]) != code.data[0])
        return error_set(err, STATUS_INVALID,
                         "currency names the field that holds the code; for amounts that are all "
                         "in %.*s, give the source or the catalog `currency: %.*s`",
                         SLICE_ARGUMENTS(code), SLICE_ARGUMENTS(code));
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(details); i++) {
        if (json_member(entry, details[i]) == NULL)
            continue;
        buffer_append_byte(out, ':');
        result = write_name(out, json_slice(json_member(entry, details[i])), schema, i == 0, err);
    }
    return result;
}

static status write_entry(buffer *out, const char *name, json_object *entry,
                          const field_schema *schema, error *err)
{
    bool is_object = json_object_is_type(entry, json_type_object);
    const char *type = json_object_get_string(is_object ? json_member(entry, "type") : entry);
    status result = write_name(out, slice_of(name), schema, false, err);

    buffer_printf(out, ":%s", strcmp(type, "integer") == 0 ? "number:whole" : type);
    if (result == STATUS_OK && is_object)
        result = write_details(out, entry, schema, err);
    if (result != STATUS_OK)
        error_prefix(err, "catalog.fields.%s: ", name);
    return result;
}

/* A field that holds another's currency or half has no type of its own. */
static status check_together(const field_schema *schema, error *err)
{
    slice previous = {0};
    field_declaration next;

    for (slice rest = slice_of(schema->declared); field_declaration_take(&next, &rest);) {
        field which = {FIELD_ATTRIBUTE, next.name};

        if (slice_equals(next.name, previous))
            return error_set(err, STATUS_INVALID, "catalog.fields: %.*s is there twice; keep one",
                             SLICE_ARGUMENTS(next.name));
        previous = next.name;
        if (next.type == DECLARED_MONEY &&
            field_schema_type(schema, field_schema_currency(schema, which)) > DECLARED_TEXT)
            return error_set(err, STATUS_INVALID,
                             "catalog.fields.%.*s: the field that holds its currency must be text",
                             SLICE_ARGUMENTS(next.name));
    }
    return STATUS_OK;
}

/* In byte order, so that the same fields in another order need no new index. */
static const char *join_entries(const string_table *entries, arena *pool)
{
    uint32_t *order = string_table_order(entries);
    const char *list = NULL;

    for (size_t i = 0; i < string_table_count(entries); i++)
        list = arena_printf(pool, "%s%s%.*s", i > 0 ? list : "", i > 0 ? "," : "",
                            SLICE_ARGUMENTS(string_table_get(entries, order[i])));
    free(order);
    return list;
}

static status read_fields(field_schema *out, json_object *fields, arena *pool, error *err)
{
    string_table entries = {0};
    status result = STATUS_OK;
    buffer entry = {0};

    if (!json_object_is_type(fields, json_type_object) ||
        json_object_object_length(fields) > MOST_DECLARED)
        return error_set(err, STATUS_INVALID,
                         "catalog.fields: give up to %d fields with their types, as in {amount: "
                         "money, created_at: time}",
                         MOST_DECLARED);
    json_object_object_foreach (fields, name, given) {
        const char *path = arena_printf(pool, "catalog.fields.%s", name);

        buffer_clear(&entry);
        if ((result = check_entry(given, path, err)) != STATUS_OK ||
            (result = write_entry(&entry, name, given, out, err)) != STATUS_OK)
            break;
        string_table_add(&entries, buffer_slice(&entry));
    }
    out->declared = join_entries(&entries, pool);
    string_table_free(&entries);
    buffer_free(&entry);
    return result == STATUS_OK ? check_together(out, err) : result;
}

status schema_config_read(field_schema *out, json_object *section, arena *pool, error *err)
{
    slice zone_name = json_slice(json_member(section, "time_zone"));
    const time_zone *zone;

    *out =
        (field_schema){.is_records = slice_is(json_slice(json_member(section, "kind")), "records")};
    if (zone_name.length > 0 && !slice_is(zone_name, "UTC"))
        out->time_zone = arena_copy(pool, zone_name).data;
    if (field_schema_zone(&zone, out, err) != STATUS_OK) {
        error_prefix(err, "catalog.time_zone: ");
        return STATUS_INVALID;
    }
    if (out->is_records && json_member(section, "products_by") != NULL)
        return error_set(err, STATUS_INVALID,
                         "catalog.products_by: records are not grouped into products; remove it");
    if (json_member(section, "fields") == NULL)
        return STATUS_OK;
    return read_fields(out, json_member(section, "fields"), pool, err);
}

status schema_config_load(field_schema *out, catalog *target, arena *pool, error *err)
{
    json_object *section;
    status result = config_read(&section, target, "catalog", err);

    if (result == STATUS_OK)
        result = schema_config_read(out, section, pool, err);
    json_object_put(section);
    return result;
}

status schema_config_keep_kind(const field_schema *next, bool was_records, error *err)
{
    if (next->is_records == was_records)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "catalog.kind: this catalog already holds %s, and cannot change its kind; %s, "
                     "or name a new catalog with --catalog",
                     was_records ? "records" : "offers",
                     was_records ? "keep `kind: records` in the section" : "leave `kind` out");
}

bool schema_config_holds_records(const catalog_address *address)
{
    field_schema schema = {0};
    manifest live = {0};
    arena pool = {0};
    catalog *target;
    error unused;

    if (catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING,
                     &unused) == STATUS_OK) {
        (void)schema_config_load(&schema, target, &pool, &unused);
        (void)manifest_load(&live, target, MANIFEST_LIVE, &unused);
    }
    schema.is_records |= live.schema.is_records; /* a sample's kind is in no section */
    manifest_free(&live);
    catalog_close(target);
    arena_free(&pool);
    return schema.is_records;
}

item_noun schema_config_noun(const catalog_address *address)
{
    return item_noun_of(schema_config_holds_records(address));
}
