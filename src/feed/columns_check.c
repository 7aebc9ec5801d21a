#include "feed/columns_check.h"

#include "base/spelling.h"
#include "feed/byte_scan.h"
#include "feed/mapping.h"

enum { LONGEST_LIST_BYTES = 1200 };

static void write_names(buffer *out, slice_list names)
{
    for (size_t i = 0; i < names.count; i++) {
        if (out->length > LONGEST_LIST_BYTES) {
            buffer_printf(out, " and %zu more", names.count - i);
            return;
        }
        buffer_append_string(out, i > 0 ? ", " : "");
        buffer_append(out, slice_excerpt(names.items[i]));
    }
}

/* Only ever a suggestion: the first column whose name holds one of the hints. */
static slice suggest_column(slice_list names, const char *const *hints)
{
    buffer key = {0};
    slice found = {0};

    for (; *hints != NULL && found.length == 0; hints++) {
        for (size_t i = 0; i < names.count && found.length == 0; i++) {
            buffer_clear(&key);
            recipe_write_key(&key, names.items[i]);
            if (strstr(buffer_string(&key), *hints) != NULL)
                found = names.items[i];
        }
    }
    buffer_free(&key);
    return found;
}

static void write_option(buffer *out, role which, slice name)
{
    bool is_plain = true;

    for (size_t i = 0; i < name.length; i++) {
        char byte = name.data[i];

        is_plain &= ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_' || byte == '.';
    }
    if (name.length == 0 || slice_excerpt(name).length < name.length ||
        find_either(name, 0, '\'', '\n') < name.length) {
        name = SLICE("COLUMN");
        is_plain = true;
    }
    buffer_printf(out, is_plain ? " --map %s=%.*s" : " --map %s='%.*s'", role_name(which),
                  SLICE_ARGUMENTS(name));
}

static status missing_columns(slice_list names, role_set found, error *err)
{
    static const char *const id_hints[] = {"id",  "code", "kod", "cod",    "ref",     "nummer",
                                           "num", "nr",   "key", "kimlik", "артикул", NULL};
    static const char *const title_hints[] = {"titl", "tite", "titr", "titu",    "tito",   "name",
                                              "nom",  "naz",  "naam", "bezeich", "label",  "libel",
                                              "adi",  "isim", "имя",  "назв",    "наимен", NULL};
    bool lacks_id = (found & ROLES_OF_IDS) == 0;
    bool lacks_title = (found & ROLE_BIT(ROLE_TITLE)) == 0;
    buffer message = {0};

    if (suggest_column(names, NAMES("impactonprice")).length > 0)
        return error_set(err, STATUS_INVALID,
                         "this is PrestaShop's file of combinations, which has no titles or whole "
                         "prices; import its file of products");
    buffer_printf(&message, "found no column for the %s%s%s; the columns are ",
                  lacks_id ? "id" : "", lacks_id && lacks_title ? " or the " : "",
                  lacks_title ? "title" : "");
    write_names(&message, names);
    buffer_append_string(&message, "; say which, as in");
    if (lacks_id)
        write_option(&message, ROLE_ID, suggest_column(names, id_hints));
    if (lacks_title)
        write_option(&message, ROLE_TITLE, suggest_column(names, title_hints));
    if (lacks_id && lacks_title && suggest_column(names, title_hints).length == 0)
        buffer_append_string(&message, "; a table without a header takes numbers: --map title=2");
    if (lacks_title && suggest_column(names, title_hints).length == 0)
        buffer_append_string(
            &message, ". For orders, payments or the like, first apply `catalog: {kind: records}`");
    error_write(err, "%s", buffer_string(&message));
    buffer_free(&message);
    return STATUS_INVALID;
}

static status check_join(slice_list names, const recipe *rules, error *err)
{
    slice wanted = rules->join.role != ROLE_COUNT ? slice_of(role_name(rules->join.role))
                                                  : rules->join.attribute;
    buffer seen = {0};

    for (size_t i = 0; i < names.count; i++) {
        if (mapping_gives(rules, names.items[i], &rules->join))
            return STATUS_OK;
    }
    write_names(&seen, names);
    error_write(err,
                "found no column for the %.*s to join on; the columns are %s; say which, as in "
                "--map %.*s=COLUMN",
                SLICE_ARGUMENTS(wanted), buffer_string(&seen), SLICE_ARGUMENTS(wanted));
    buffer_free(&seen);
    return STATUS_INVALID;
}

status columns_check(slice_list names, const recipe *rules, error *err)
{
    role_set found = recipe_derived_roles(rules) | rules->supplied;

    if (rules->is_supplement)
        return check_join(names, rules, err);
    for (size_t i = 0; i < names.count && !recipe_is_satisfied(rules, found); i++)
        found |= mapping_roles_of(rules, names.items[i]);
    if (recipe_is_satisfied(rules, found))
        return STATUS_OK;

    status result = columns_check_map(names, rules, err);

    return result != STATUS_OK
               ? result
               : missing_columns(
                     names, found | (recipe_is_for_records(rules) ? ROLE_BIT(ROLE_TITLE) : 0), err);
}

static status unknown_column(slice_list names, const map_entry *entry, error *err)
{
    spelling_guess guess = {.typed = entry->column};
    buffer message = {0};

    for (size_t i = 0; i < names.count; i++)
        spelling_consider(&guess, names.items[i]);
    buffer_printf(&message, "--map %.*s=%.*s names no column",
                  SLICE_ARGUMENTS(slice_excerpt(entry->field)),
                  SLICE_ARGUMENTS(slice_excerpt(entry->column)));
    if (guess.best.length > 0)
        buffer_printf(&message, " (did you mean \"%.*s\"?)", SLICE_ARGUMENTS(guess.best));
    buffer_append_string(&message, "; the columns are ");
    write_names(&message, names);
    buffer_printf(&message,
                  "; a map is remembered from earlier imports, and `--map %.*s=` clears it",
                  SLICE_ARGUMENTS(slice_excerpt(entry->field)));
    error_write(err, "%s", buffer_string(&message));
    buffer_free(&message);
    return STATUS_INVALID;
}

status columns_check_map(slice_list names, const recipe *rules, error *err)
{
    for (const map_entry *entry = rules->map;
         entry != NULL && entry < rules->map + rules->map_count; entry++) {
        bool found = entry->column.length == 0;

        for (size_t i = 0; i < names.count && !found; i++)
            found = mapping_entry_matches(entry, names.items[i]);
        if (!found)
            return unknown_column(names, entry, err);
    }
    return STATUS_OK;
}
