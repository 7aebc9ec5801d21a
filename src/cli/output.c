#include "cli/output.h"

#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { NOTE_SIZE = 2 * ERROR_MESSAGE_SIZE, DIGITS_PER_GROUP = 3, BYTES_PER_UNIT = 1000 };

/* The errno of the first write to standard output that failed. */
static int first_failure;

void output_prepare(void)
{
    /* Failed writes are then errors that can be reported, instead of the end of the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* Otherwise a catalog's file could take a closed stream's number, and our messages with it. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            ASSERT(open("/dev/null", O_RDONLY) == stream);
    }
}

/* 0 or an errno. */
static int write_all(int descriptor, slice text)
{
    while (text.length > 0) {
        ssize_t written = write(descriptor, text.data, text.length);

        if (written >= 0)
            text = slice_after(text, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

void output_write(slice text)
{
    buffer harmless = {0};

    if (first_failure != 0)
        return;
    if (isatty(STDOUT_FILENO)) {
        terminal_append_lines(&harmless, text);
        text = buffer_slice(&harmless);
    }
    first_failure = write_all(STDOUT_FILENO, text);
    buffer_free(&harmless);
}

bool output_has_failed(void)
{
    return first_failure != 0;
}

status output_take(void *unused, slice bytes, error *err)
{
    (void)unused;
    output_write(bytes);
    return output_has_failed() ? error_set(err, STATUS_SYSTEM, "the output is gone") : STATUS_OK;
}

void output_send(buffer *text)
{
    output_write(buffer_slice(text));
    buffer_free(text);
}

void output_json(json_object *value)
{
    buffer line = {0};

    json_write_tree(&line, value);
    buffer_append_byte(&line, '\n');
    output_send(&line);
}

bool output_finish(void)
{
    error err;

    if (first_failure == 0 || first_failure == EPIPE)
        return true;
    errno = first_failure;
    error_write_system(&err, "cannot write to standard output");
    output_complain(err.message);
    return false;
}

void output_note(const char *format, ...)
{
    char note[NOTE_SIZE];
    buffer line = {0};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    terminal_append_line(&line, slice_of(note));
    buffer_append_byte(&line, '\n');
    write_all(STDERR_FILENO, buffer_slice(&line));
    buffer_free(&line);
}

void output_complain(const char *message)
{
    output_note("aisle: %s", message);
}

void output_log(slice lines)
{
    write_all(STDERR_FILENO, lines);
}

count_text count_format(int64_t count)
{
    char plain[sizeof "-9223372036854775808"];
    int length = snprintf(plain, sizeof plain, "%" PRId64, count);
    count_text text = {{0}};
    size_t used = 0;

    for (int i = 0; i < length; i++) {
        if (i > 0 && ascii_is_digit(plain[i - 1]) && (length - i) % DIGITS_PER_GROUP == 0)
            text.digits[used++] = ',';
        text.digits[used++] = plain[i];
    }
    return text;
}

void count_write(buffer *out, int64_t count, const char *noun)
{
    buffer_printf(out, "%s %s%s", count_format(count).digits, noun, count == 1 ? "" : "s");
}

void bytes_write(buffer *out, int64_t bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    double size = (double)bytes / BYTES_PER_UNIT;
    size_t unit = 0;

    for (; size >= BYTES_PER_UNIT && unit + 1 < COUNT_OF(units); unit++)
        size /= BYTES_PER_UNIT;
    buffer_printf(out, "%.1f %s", size, units[unit]);
}

void output_warnings(json_object *warnings)
{
    for (size_t i = 0; i < json_length(warnings); i++)
        output_note("warning: %s", json_object_get_string(json_object_array_get_idx(warnings, i)));
}

void output_line_errors(const char *file_name, json_object *errors)
{
    enum { MOST_SHOWN = 20 };

    for (size_t i = 0; i < MINIMUM(json_length(errors), MOST_SHOWN); i++) {
        json_object *listed = json_object_array_get_idx(errors, i);

        output_note("%s:%s: %s", file_name, json_member_string(listed, "line"),
                    json_member_string(listed, "message"));
    }
}
