/* How a call went, and the words for a person when it went wrong. */
#ifndef AISLE_BASE_STATUS_H
#define AISLE_BASE_STATUS_H

#include <stdnoreturn.h>

typedef enum status {
    STATUS_OK,
    STATUS_INVALID,   /* the caller's input is wrong, and the message says how to fix it */
    STATUS_TOO_LARGE, /* the input is past a stated limit */
    STATUS_TRUNCATED, /* the input stopped inside a record */
    STATUS_NOT_FOUND,
    STATUS_DENIED,    /* the caller has to show a key */
    STATUS_FORBIDDEN, /* the caller's key does not allow it */
    STATUS_EXPIRED,
    STATUS_CONFLICT, /* someone else changed the same thing first */
    STATUS_LATE,     /* it was stopped at its deadline */
    STATUS_UNAVAILABLE,
    STATUS_OVERLOADED, /* another server has more to do than it can take */
    STATUS_CORRUPT,
    STATUS_TOO_OLD, /* a file format that this program no longer reads */
    STATUS_TOO_NEW,
    STATUS_SYSTEM, /* the machine or a library failed us */
} status;

enum { ERROR_MESSAGE_SIZE = 2048, ERROR_PARAMETER_SIZE = 64 };

typedef struct error {
    char message[ERROR_MESSAGE_SIZE];     /* the place, the cause and the way out */
    char parameter[ERROR_PARAMETER_SIZE]; /* the request parameter at fault, or empty */
    int system_code; /* errno, if a call to the system was the cause; else zero */
} error;

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

void error_write(error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_write_system(error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes the message and yields `code`, so that a failure is one `return`.
 * These are macros so that static analysis sees which status comes back. */
#define error_set(err, code, ...) (error_write(err, __VA_ARGS__), (status)(code))

/* The same for a failed system call: errno is kept, and its description follows the message. */
#define error_system(err, ...) (error_write_system(err, __VA_ARGS__), STATUS_SYSTEM)

/* The same for a failure that was written down earlier. */
#define error_copy(err, code, earlier) (*(err) = *(earlier), (status)(code))

/* Puts the place in front of a message written further down. */
void error_prefix(error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts more behind it. Like a prefix, this keeps the parameter and the system's code. */
void error_append(error *err, const char *format, ...) PRINTF_LIKE(2, 3);

void error_blame(error *err, const char *parameter);

/* Assertions catch our own bugs and stay on in every build. Bad input gets an error instead. */
#define ASSERT(condition)                                                                          \
    (__builtin_expect(!!(condition), 1) ? (void)0                                                  \
                                        : assertion_failed(#condition, __FILE_NAME__, __LINE__))

noreturn void assertion_failed(const char *condition, const char *file, int line);

#endif
