/* Errors. The caller owns the struct; a function that fails fills it and returns false or NULL. */
#ifndef ISOBAKE_BASE_ERROR_H
#define ISOBAKE_BASE_ERROR_H

#include <stdbool.h>

enum error_kind {
    ERROR_NONE,
    ERROR_MALFORMED,    /* the input cannot be parsed */
    ERROR_INVALID,      /* it parses, but a value is wrong or past a limit */
    ERROR_UNAUTHORIZED, /* a token is missing or unknown */
    ERROR_FORBIDDEN,
    ERROR_NOT_FOUND,
    ERROR_CONFLICT,    /* the thing has changed, or is in use */
    ERROR_EXISTS,      /* asked to fill something that is not empty */
    ERROR_UNMET,       /* a condition that the asker set does not hold */
    ERROR_TOO_LARGE,   /* too many bytes */
    ERROR_UNSUPPORTED, /* a kind of file that is not read */
    ERROR_BUSY,        /* a queue is full; nothing was done */
    ERROR_UNAVAILABLE, /* the store cannot be reached; nothing was done */
    ERROR_UNDECIDED,   /* a commit may or may not have happened */
    ERROR_FULL,        /* no room on disk or in the memory limit; nothing was done */
    ERROR_DESERTED,    /* nobody waits for the result any more */
    ERROR_SYSTEM,
};

struct error {
    enum error_kind kind;
    char message[512]; /* says what to fix; may quote input, so it need not be valid UTF-8 */
};

/* Fills `err` and returns false. */
bool fail(struct error *err, enum error_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "PLACE: " before the message of an error on its way up, and returns false. */
bool fail_in(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
