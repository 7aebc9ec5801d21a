#include "feed/csv.h"

#include "feed/byte_scan.h"

/* The longest cell that is still read if it has the other way of escaping than the file. */
enum { LONGEST_ODD_CELL = 64 * KIB };

typedef enum enclosure {
    QUOTING_WHOLE,    /* the quotes enclose the cell */
    QUOTING_PART,     /* more text follows the closing quote, on the same line */
    QUOTING_STRAY,    /* the next quote is lines away and ends no cell, so it is no partner */
    QUOTING_UNCLOSED, /* within this text */
} enclosure;

typedef enum sequel {
    SEQUEL_IRRELEVANT,
    SEQUEL_MAY_MATTER, /* the other way of escaping might yet enclose the cell */
    SEQUEL_NEEDED,     /* the file's way has not closed it, whatever the other makes of it */
} sequel;

typedef struct quoted_cell {
    enclosure kind;
    size_t closing;
    size_t end; /* past the closing quote and any spaces */
    size_t line_ends;
    char escape;    /* or zero if nothing inside is escaped */
    sequel if_more; /* what more text would mean for it */
} quoted_cell;

static size_t skip_blanks(slice text, size_t at)
{
    while (at < text.length && text.data[at] == ' ')
        at++;
    return at;
}

static inline bool is_escaped(slice text, size_t at, char escape)
{
    char next = byte_at(text, at + 1);

    return text.data[at] == escape && (next == '"' || next == escape);
}

static inline quoted_cell scan_with(slice text, size_t opening, char separator, char escape)
{
    quoted_cell cell = {.kind = QUOTING_UNCLOSED};
    size_t at = opening + 1;

    for (; (at = find_any_of_three(text, at, '"', '\n', escape)) < text.length; at++) {
        if (text.data[at] == '\n') {
            cell.line_ends++;
        } else if (is_escaped(text, at, escape)) {
            cell.escape = escape;
            at++;
        } else if (text.data[at] == '"') {
            break;
        }
    }
    if (at == text.length)
        return cell;
    cell.closing = at;
    cell.end = skip_blanks(text, at + 1);
    if (cell.end == text.length || text.data[cell.end] == separator || text.data[cell.end] == '\n')
        cell.kind = QUOTING_WHOLE;
    else
        cell.kind = cell.line_ends == 0 ? QUOTING_PART : QUOTING_STRAY;
    return cell;
}

static inline quoted_cell scan_quoted(slice text, size_t opening, char separator,
                                      csv_quoting quoting)
{
    quoted_cell cell = quoting == CSV_DOUBLED ? scan_with(text, opening, separator, '"')
                                              : scan_with(text, opening, separator, '\\');

    if (cell.kind == QUOTING_WHOLE)
        return cell;

    quoted_cell other = scan_with(text, opening, separator, quoting == CSV_DOUBLED ? '\\' : '"');
    sequel if_more = SEQUEL_IRRELEVANT;

    if (cell.kind == QUOTING_UNCLOSED)
        if_more = SEQUEL_NEEDED;
    else if (other.kind == QUOTING_UNCLOSED && text.length - opening < LONGEST_ODD_CELL)
        if_more = SEQUEL_MAY_MATTER;
    if (other.kind == QUOTING_WHOLE && other.end - opening < LONGEST_ODD_CELL)
        cell = other;
    cell.if_more = if_more;
    return cell;
}

static slice without_escapes(slice inside, char escape, arena *pool)
{
    char *copy = ARENA_ARRAY(pool, char, inside.length);
    size_t length = 0;

    for (size_t at = 0; at < inside.length; at++) {
        size_t end = find_byte(inside, at, escape);

        memcpy(copy + length, inside.data + at, end - at);
        length += end - at;
        if ((at = end) == inside.length)
            break;
        at += is_escaped(inside, at, escape);
        copy[length++] = inside.data[at];
    }
    return (slice){copy, length};
}

/* Leaves the reader on what ends the cell. */
static inline slice read_cell(csv_reader *reader)
{
    slice text = reader->text;
    size_t start = reader->at;
    size_t at = skip_blanks(text, start);

    if (byte_at(text, at) == '"' && reader->quoting != CSV_NO_QUOTES) {
        quoted_cell cell = scan_quoted(text, at, reader->separator, reader->quoting);

        if (cell.kind == QUOTING_WHOLE) {
            slice inside = slice_between(text, at + 1, cell.closing);

            reader->at = cell.end;
            reader->line += cell.line_ends;
            return cell.escape != '\0' ? without_escapes(inside, cell.escape, reader->pool)
                                       : inside;
        }
        if (cell.kind == QUOTING_PART)
            at = cell.end;
    }
    reader->at = find_either(text, at, reader->separator, '\n');
    return slice_between(text, start, reader->at);
}

bool csv_read_row(csv_reader *reader)
{
    char ending;

    reader->cells.count = 0;
    if (reader->at >= reader->text.length)
        return false;
    do {
        slice cell = read_cell(reader);

        VECTOR_PUSH(&reader->cells, cell);
        ending = byte_at(reader->text, reader->at);
        reader->at += reader->at < reader->text.length;
    } while (ending == reader->separator);
    reader->line += ending == '\n';
    return true;
}

static bool opens_cell(slice text, size_t quote, char separator)
{
    while (quote > 0 && text.data[quote - 1] == ' ')
        quote--;
    return quote == 0 || text.data[quote - 1] == separator || text.data[quote - 1] == '\n';
}

size_t csv_measure_rows(slice text, char separator, csv_quoting quoting, bool is_complete)
{
    size_t whole = 0;

    for (size_t at = 0; at < text.length;) {
        size_t quote = quoting != CSV_NO_QUOTES ? find_byte(text, at, '"') : text.length;
        const char *line_end = memrchr(text.data + at, '\n', quote - at);

        if (line_end != NULL)
            whole = (size_t)(line_end - text.data) + 1;
        at = quote + 1;
        if (quote == text.length || !opens_cell(text, quote, separator))
            continue;

        quoted_cell cell = scan_quoted(text, quote, separator, quoting);

        if (cell.if_more == SEQUEL_NEEDED || (cell.if_more == SEQUEL_MAY_MATTER && !is_complete))
            return whole;
        if (cell.kind != QUOTING_STRAY)
            at = cell.end;
    }
    return is_complete ? text.length : whole;
}

csv_quoting csv_find_quoting(const csv_reader *reader, csv_quoting usual)
{
    slice text = reader->text;
    int64_t lead = 0; /* of backslashes */

    if (usual == CSV_DOUBLED && find_text(text, 0, SLICE("\\\"")) == text.length)
        return usual;
    for (size_t at = 0; (at = find_byte(text, at, '"')) < text.length; at++) {
        if (!opens_cell(text, at, reader->separator))
            continue;

        quoted_cell doubled = scan_with(text, at, reader->separator, '"');
        quoted_cell escaped = scan_with(text, at, reader->separator, '\\');

        lead += (escaped.kind == QUOTING_WHOLE) - (doubled.kind == QUOTING_WHOLE);
        if (doubled.kind == QUOTING_UNCLOSED || escaped.kind == QUOTING_UNCLOSED)
            break;
        if (doubled.kind == QUOTING_WHOLE || escaped.kind == QUOTING_WHOLE)
            at = escaped.kind == QUOTING_WHOLE ? escaped.closing : doubled.closing;
    }
    if (lead == 0)
        return usual;
    return lead > 0 ? CSV_BACKSLASH : CSV_DOUBLED;
}
