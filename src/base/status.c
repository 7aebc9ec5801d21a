#include "base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_with_ending(error *err, const char *separator, const char *ending,
                              const char *format, va_list arguments) PRINTF_LIKE(4, 0);

static void write_with_ending(error *err, const char *separator, const char *ending,
                              const char *format, va_list arguments)
{
    /* The arguments may point into the message that they replace. */
    char message[ERROR_MESSAGE_SIZE];

    vsnprintf(message, sizeof message, format, arguments);
    strncat(message, separator, sizeof message - strlen(message) - 1);
    strncat(message, ending, sizeof message - strlen(message) - 1);
    memcpy(err->message, message, strlen(message) + 1);
}

void error_write(error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_with_ending(err, "", "", format, arguments);
    va_end(arguments);
    err->system_code = 0;
    err->parameter[0] = '\0';
}

void error_write_system(error *err, const char *format, ...)
{
    char scratch[256];
    int code = errno;
    const char *cause = strerror_r(code, scratch, sizeof scratch);
    va_list arguments;

    va_start(arguments, format);
    write_with_ending(err, ": ", cause, format, arguments);
    va_end(arguments);
    err->system_code = code;
    err->parameter[0] = '\0';
}

void error_prefix(error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_with_ending(err, "", err->message, format, arguments);
    va_end(arguments);
}

void error_append(error *err, const char *format, ...)
{
    size_t length = strlen(err->message);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(err->message + length, sizeof err->message - length, format, arguments);
    va_end(arguments);
}

void error_blame(error *err, const char *parameter)
{
    snprintf(err->parameter, sizeof err->parameter, "%s", parameter);
}

noreturn void assertion_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "aisle: %s:%d: expected %s; this is a bug, please report it\n", file, line,
            condition);
    abort();
}
