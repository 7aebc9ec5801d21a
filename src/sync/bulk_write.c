#include "sync/bulk_write.h"

enum { LINES_PER_COMMIT = 20000, BYTES_PER_COMMIT = 4 * MIB };

status bulk_write_flush(bulk_write *self, error *err)
{
    const change *made;
    status result =
        self->gathered.count > 0 ? write_session_commit(&made, self->session, err) : STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < self->gathered.count; i++) {
        if (change_explain(&made[i], err) != STATUS_OK)
            line_errors_add(&self->errors, self->gathered.items[i], err->message);
        else if (made[i].outcome == CHANGE_STALE)
            self->stale++;
        else
            self->applied++;
    }
    self->gathered.count = 0;
    self->gathered_bytes = 0;
    return result;
}

static status take_line(bulk_write *self, slice line, error *err)
{
    json_object *parsed;
    offer_write asked;
    status result =
        offer_write_parse(&asked, &parsed, line, write_session_takes_quick(self->session), err);

    if (result == STATUS_OK)
        result = offer_write_check_source(&asked, self->sources, err);
    if (result == STATUS_OK)
        result = write_session_add(self->session, &asked, err);
    json_object_put(parsed);
    if (result == STATUS_INVALID || result == STATUS_TOO_LARGE || result == STATUS_FORBIDDEN) {
        line_errors_add(&self->errors, self->lines, err->message);
        return STATUS_OK;
    }
    if (result != STATUS_OK)
        return result;
    VECTOR_PUSH(&self->gathered, self->lines);
    self->gathered_bytes += line.length;
    if (self->gathered.count < LINES_PER_COMMIT && self->gathered_bytes < BYTES_PER_COMMIT)
        return STATUS_OK;
    return bulk_write_flush(self, err);
}

status bulk_write_lines(bulk_write *self, slice text, error *err)
{
    const slice byte_order_mark = SLICE("\xEF\xBB\xBF");
    status result = STATUS_OK;

    if (self->lines == 0 && slice_starts_with(text, byte_order_mark))
        text = slice_after(text, byte_order_mark.length);
    for (slice line; result == STATUS_OK && slice_split(&line, &text, '\n');) {
        self->lines++;
        if ((line = slice_trim(line)).length > 0)
            result = take_line(self, line, err);
    }
    return result;
}

json_object *bulk_write_report(bulk_write *self)
{
    json_object *report = json_object_new_object();

    json_set_integer(report, "applied", self->applied);
    json_set_integer(report, "stale", self->stale);
    line_errors_report(report, &self->errors);
    return report;
}

void bulk_write_free(bulk_write *self)
{
    write_session_end(self->session);
    json_object_put(self->errors.listed);
    free(self->gathered.items);
}
