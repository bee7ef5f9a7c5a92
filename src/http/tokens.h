/* The bearer tokens of a token file: a line is `TOKEN` or `NAME TOKEN`. Immutable. */
#ifndef ISOBAKE_HTTP_TOKENS_H
#define ISOBAKE_HTTP_TOKENS_H

#include "base/error.h"

enum { STRONG_TOKEN_LENGTH = 16 };

struct token_holder {
    char *name; /* "" if the token's line has none */
    bool only_reads;
};

/* The error names the file and the line, never a token. A file with no token is an error. */
struct tokens *tokens_load(const char *path, struct error *err);
/* Both sets as one, in which a token of `readers` only reads, even if it is in both. Takes them
 * over, unshared; `writers` may be NULL. */
struct tokens *tokens_with_readers(struct tokens *writers, struct tokens *readers);
/* Both accept NULL. The last to let go frees them. */
struct tokens *tokens_retain(struct tokens *tokens);
void tokens_free(struct tokens *tokens);

/* NULL if `token` is unknown. The time taken does not depend on how much of it is right. */
const struct token_holder *tokens_match(const struct tokens *tokens, const char *token);
/* The file's first token, for a client to send. */
const char *tokens_first(const struct tokens *tokens);
/* The first line whose token is shorter than STRONG_TOKEN_LENGTH, or 0. */
int tokens_weak_line(const struct tokens *tokens);

#endif
