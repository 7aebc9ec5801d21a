#include "feed/csv_header.h"

#include "feed/byte_scan.h"
#include "feed/csv.h"
#include "feed/mapping.h"
#include "feed/rows.h"

enum {
    MOST_ROWS_ABOVE = 100,
    CELLS_OF_A_NOTE = 2, /* such as `Account,1234` above a table */
};

/* In the order in which they count. */
typedef struct merit {
    bool suffices;
    bool is_no_comment;
    int known_columns;
    bool is_as_wide_as_next;
    size_t filled_cells;
    size_t width;
} merit;

static bool is_better(const merit *one, const merit *other)
{
    if (one->suffices != other->suffices)
        return one->suffices;
    if (one->is_no_comment != other->is_no_comment)
        return one->is_no_comment;
    if (one->known_columns != other->known_columns)
        return one->known_columns > other->known_columns;
    if (one->is_as_wide_as_next != other->is_as_wide_as_next)
        return one->is_as_wide_as_next;
    return one->filled_cells > other->filled_cells;
}

static merit judge_row(csv_reader *reader, const recipe *given)
{
    merit found = {.is_no_comment = byte_at(reader->text, reader->at) != '#'};
    recipe rules = *given;
    role_set roles = 0;

    csv_read_row(reader);

    slice_list cells = {reader->cells.items, MINIMUM(reader->cells.count, SOURCE_MAX_NAMES)};

    for (size_t i = 0; i < cells.count; i++)
        reader->cells.items[i] = slice_first(characters_trim(cells.items[i]), NAME_MAX_BYTES);
    rules.dialect = mapping_recognise(given, cells);
    for (size_t i = 0; i < cells.count; i++) {
        if (cells.items[i].length == 0)
            continue;
        found.filled_cells++;
        roles |= mapping_roles_of(&rules, cells.items[i]);
        found.suffices |= rules.is_supplement && mapping_gives(&rules, cells.items[i], &rules.join);
    }
    found.suffices |= recipe_is_satisfied(&rules, roles | recipe_derived_roles(&rules));
    found.suffices &= found.filled_cells > 1 || !rules.is_supplement;
    found.known_columns = __builtin_popcount(roles);
    found.width = reader->cells.count;
    found.is_as_wide_as_next =
        found.width > 1 && csv_read_row(reader) && reader->cells.count == found.width;
    return found;
}

/* Where one column is all that is needed, a value such as Idaho's `ID` would pass for its name. */
static bool is_data_below(const merit *row, const merit *above, const recipe *rules)
{
    return (recipe_is_for_records(rules) || rules->is_supplement) && above->is_no_comment &&
           above->width > CELLS_OF_A_NOTE && above->filled_cells == above->width &&
           row->width == above->width;
}

csv_header csv_header_find(slice head, const char *separators, const recipe *rules)
{
    arena pool = {0};
    csv_reader reader = {.text = head, .pool = &pool};
    csv_header best = {.separator = separators[0]};
    merit best_merit = {0};
    size_t offset = 0;

    for (size_t rows = 0; rows <= MOST_ROWS_ABOVE && offset < head.length; rows++) {
        slice line = slice_between(head, offset, find_byte(head, offset, '\n'));

        for (const char *separator = separators; *separator != '\0'; separator++) {
            csv_header tried = {.separator = *separator, .offset = offset};

            if (separator != separators && find_byte(line, 0, *separator) == line.length)
                continue;
            reader.separator = *separator;
            reader.at = offset;

            merit found = judge_row(&reader, rules);
            bool is_data =
                *separator == best.separator && is_data_below(&found, &best_merit, rules);

            if (found.filled_cells > 0 && !is_data && is_better(&found, &best_merit)) {
                best = tried;
                best_merit = found;
            }
            arena_reset(&pool);
        }
        if (best_merit.suffices && best_merit.is_no_comment)
            break;
        offset += line.length + 1;
    }
    free(reader.cells.items);
    arena_free(&pool);
    return best;
}
