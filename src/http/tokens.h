/* The bearer tokens of a token file: a line is `TOKEN` or `NAME TOKEN`. Immutable. */
#ifndef ISOBAKE_HTTP_TOKENS_H
#define ISOBAKE_HTTP_TOKENS_H

#include "base/error.h"

enum { STRONG_TOKEN_LENGTH = 16 };

/* The error names the file and the line, never a token. A file with no token is an error. */
struct tokens *tokens_load(const char *path, struct error *err);
/* Accepts NULL. */
void tokens_free(struct tokens *tokens);

/* The name that goes with `token` ("" if its line has none), or NULL if it is unknown. The time
 * taken does not depend on how much of it is right. */
const char *tokens_match(const struct tokens *tokens, const char *token);
/* The file's first token, for a client to send. */
const char *tokens_first(const struct tokens *tokens);
/* The first line whose token is shorter than STRONG_TOKEN_LENGTH, or 0. */
int tokens_weak_line(const struct tokens *tokens);

#endif
