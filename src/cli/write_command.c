#include "cli/command.h"
#include "cli/output.h"
#include "model/record.h"
#include "sync/bulk_write.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

enum { READ_BYTES = 256 * KIB, PAUSE_MILLISECONDS = 20 };

/* Leaves the unfinished line in `pending`, or as much of it as shows that it is too long. */
static status take_whole_lines(bulk_write *bulk, buffer *pending, error *err)
{
    const char *last = memrchr(pending->data, '\n', pending->length);
    size_t whole = last != NULL ? (size_t)(last - pending->data) + 1 : 0;
    status result = bulk_write_lines(bulk, (slice){pending->data, whole}, err);

    pending->length = MINIMUM(pending->length - whole, 2 * (size_t)RECORD_MAX_BYTES);
    memmove(pending->data, pending->data + whole, pending->length);
    return result;
}

static status write_all(bulk_write *bulk, int input, const char *name, error *err)
{
    struct pollfd watched = {.fd = input, .events = POLLIN};
    buffer pending = {0};
    status result = STATUS_OK;

    for (ssize_t count = 1; result == STATUS_OK && count != 0;) {
        if ((count = read(input, buffer_reserve(&pending, READ_BYTES), READ_BYTES)) < 0) {
            result = errno == EINTR ? STATUS_OK : error_system(err, "cannot read %s", name);
            continue;
        }
        pending.length += (size_t)count;
        if (count == 0)
            buffer_append_byte(&pending, '\n');
        result = take_whole_lines(bulk, &pending, err);

        /* What a pipe has sent is not kept waiting for more. */
        if (result == STATUS_OK && (count == 0 || poll(&watched, 1, PAUSE_MILLISECONDS) == 0))
            result = bulk_write_flush(bulk, err);
    }
    buffer_free(&pending);
    return result;
}

static exit_status print_report(const invocation *call, bulk_write *bulk, const char *name)
{
    json_object *report = bulk_write_report(bulk);
    buffer page = {0};

    output_line_errors(name, json_member(report, "errors"));
    buffer_printf(&page, "%s applied, %s stale, %s failed.\n", count_format(bulk->applied).digits,
                  count_format(bulk->stale).digits, count_format(bulk->errors.count).digits);
    command_finish(call, STATUS_OK, report, &page, NULL);
    return bulk->errors.count > 0 ? EXIT_FAILED : EXIT_DONE;
}

static exit_status write_from(const invocation *call, search_service *service, int input,
                              const char *name)
{
    change_writers *writers =
        change_writers_new(service, call->address.data_folder, output_complain);
    write_desk *desk = write_desk_new(writers, call->address.data_folder);
    bulk_write bulk = {0};
    exit_status verdict = EXIT_FAILED;
    error err;

    if (write_session_begin(&bulk.session, desk, slice_of(call->address.name), &err) == STATUS_OK &&
        write_all(&bulk, input, name, &err) == STATUS_OK) {
        verdict = print_report(call, &bulk, name);
    } else {
        if (bulk.applied > 0)
            error_prefix(&err, "stopped after %" PRId64 " lines were applied: ", bulk.applied);
        output_complain(err.message);
    }
    bulk_write_free(&bulk);
    write_desk_free(desk);
    change_writers_free(writers);
    return verdict;
}

static exit_status run_write(const invocation *call)
{
    search_service *service;
    error err;

    if (call->operands.count != 1) {
        output_complain("write takes one file of JSON Lines, or - for standard input");
        return EXIT_WRONG_USAGE;
    }

    const char *path = call->operands.items[0];
    bool is_piped = strcmp(path, "-") == 0;
    int input = is_piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

    if (input < 0)
        return command_fail(error_system(&err, "cannot read %s", path), &err);

    status result = search_service_open(&service, call->address.data_folder, &err);
    exit_status verdict = result == STATUS_OK
                              ? write_from(call, service, input, is_piped ? "stdin" : path)
                              : command_fail(result, &err);

    search_service_close(service);
    close(input);
    return verdict;
}

const command write_command = {
    .name = "write",
    .operands = "FILE|-",
    .summary = "Put, patch and delete offers.",
    .description =
        "Each line is as for POST /offers/bulk: {\"op\": \"patch\", \"source\": \"acme\", "
        "\"id\": \"A1\", \"offer\": {\"stock\": 3}}. The ops are put, patch and delete. "
        "A line with a `version` does nothing unless that is above the offer's last.",
    .examples = (const char *const[]){"write stock.jsonl", "write - --json", NULL},
    .run = run_write,
};
