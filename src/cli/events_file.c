#include "cli/events_file.h"

#include "base/line_errors.h"
#include "cli/output.h"
#include "events/event_intake.h"

#include <inttypes.h>
#include <stdio.h>

enum { LINES_PER_BATCH = 20000, BYTES_PER_BATCH = 8 * MIB, LONGEST_LINE = 64 * KIB };

typedef struct file_load {
    const catalog_address *address;
    const char *name;
    int64_t lines;
    json_object *batch;
    size_t batch_bytes;
    VECTOR(int64_t) batch_lines;
    int64_t accepted;
    int64_t duplicates;
    line_errors errors;
} file_load;

/* Of one that is too long, only as much as shows that. False at the end. */
static bool read_line(buffer *out, FILE *input)
{
    int byte;

    buffer_clear(out);
    while ((byte = getc_unlocked(input)) != EOF && byte != '\n') {
        if (out->length <= LONGEST_LINE)
            buffer_append_byte(out, (char)byte);
    }
    return byte != EOF || out->length > 0;
}

static status send_batch(file_load *self, error *err)
{
    json_object *report;
    status result =
        events_load(&report, self->address->data_folder, self->address->name, self->batch, err);
    json_object *errors = json_member(report, "errors");

    self->accepted += json_member_integer(report, "accepted");
    self->duplicates += json_member_integer(report, "duplicates");
    for (size_t i = 0; i < MINIMUM(json_length(errors), self->batch_lines.count); i++) {
        json_object *listed = json_object_array_get_idx(errors, i);

        line_errors_add(&self->errors,
                        self->batch_lines.items[json_member_integer(listed, "index")],
                        json_member_string(listed, "message"));
    }
    json_object_put(report);
    json_object_put(self->batch);
    self->batch = json_object_new_array();
    self->batch_bytes = 0;
    self->batch_lines.count = 0;
    return result;
}

static void take_line(file_load *self, slice line)
{
    const slice byte_order_mark = SLICE("\xEF\xBB\xBF");
    json_object *parsed;
    error err;

    self->lines++;
    if (line.length > LONGEST_LINE) {
        line_errors_add(&self->errors, self->lines,
                        "the line is over 64 KiB; write one event on each");
        return;
    }
    if (slice_starts_with(line, byte_order_mark))
        line = slice_after(line, byte_order_mark.length);
    if ((line = slice_trim(line)).length == 0)
        return;
    if (json_parse(&parsed, line, &err) != STATUS_OK) {
        error_write(&err, "%s; write one event on each line, in UTF-8", err.message);
        line_errors_add(&self->errors, self->lines, err.message);
        return;
    }
    json_object_array_add(self->batch, parsed);
    self->batch_bytes += line.length;
    VECTOR_PUSH(&self->batch_lines, self->lines);
}

static status load_all(file_load *self, FILE *input, error *err)
{
    buffer line = {0};
    status result = STATUS_OK;

    while (result == STATUS_OK && read_line(&line, input)) {
        take_line(self, buffer_slice(&line));
        if (self->batch_lines.count == LINES_PER_BATCH || self->batch_bytes >= BYTES_PER_BATCH)
            result = send_batch(self, err);
    }
    if (result == STATUS_OK)
        result =
            ferror(input) ? error_system(err, "cannot read %s", self->name) : send_batch(self, err);
    if (result != STATUS_OK && self->accepted > 0)
        error_prefix(err, "stopped after %" PRId64 " events were stored: ", self->accepted);
    buffer_free(&line);
    return result;
}

static exit_status print_outcome(const invocation *call, const file_load *self)
{
    json_object *report = json_object_new_object();
    buffer page = {0};

    json_set_integer(report, "accepted", self->accepted);
    json_set_integer(report, "duplicates", self->duplicates);
    line_errors_report(report, &self->errors);
    output_line_errors(self->name, json_member(report, "errors"));
    buffer_printf(&page, "%s accepted, ", count_format(self->accepted).digits);
    count_write(&page, self->duplicates, "duplicate");
    buffer_printf(&page, ", %s failed.\n", count_format(self->errors.count).digits);
    command_finish(call, STATUS_OK, report, &page, NULL);
    return self->errors.count > 0 ? EXIT_FAILED : EXIT_DONE;
}

exit_status events_file_load(const invocation *call, const char *path)
{
    bool is_piped = strcmp(path, "-") == 0;
    FILE *input = is_piped ? stdin : fopen(path, "re");
    error err;

    if (input == NULL)
        return command_fail(error_system(&err, "cannot read %s", path), &err);

    file_load self = {&call->address, is_piped ? "stdin" : path, .batch = json_object_new_array()};
    status result = load_all(&self, input, &err);
    exit_status verdict =
        result == STATUS_OK ? print_outcome(call, &self) : command_fail(result, &err);

    if (!is_piped)
        fclose(input);
    json_object_put(self.batch);
    json_object_put(self.errors.listed);
    free(self.batch_lines.items);
    return verdict;
}
