#include "http/tokens.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

#include "base/lines.h"

enum { MAX_FILE_BYTES = 1 << 20, DIGEST_BYTES = 32 };

#define SEPARATORS ":,;="

/* Digests are compared, not tokens, so that not even a token's length shows in the time taken. */
struct digest {
    uint8_t bytes[DIGEST_BYTES];
};

struct token {
    struct token_holder holder;
    struct digest digest;
};

struct tokens {
    GArray *list;
    char *first;
    int weak_line;
};

static struct digest digest_of(const char *token)
{
    struct digest digest;
    gsize size = sizeof digest.bytes;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)token, -1);
    g_checksum_get_digest(sum, digest.bytes, &size);
    return digest;
}

static bool digests_equal(const struct digest *a, const struct digest *b)
{
    volatile uint8_t difference = 0;
    for (int i = 0; i < DIGEST_BYTES; i++)
        difference |= a->bytes[i] ^ b->bytes[i];
    return difference == 0;
}

/* Read as a token, "anna:secret" or "anna=secret" would only ever be refused, with no hint why. */
static bool check_secret(const char *secret, struct error *err)
{
    for (const char *c = secret; *c; c++) {
        if (!g_ascii_isgraph(*c))
            return fail(err, ERROR_INVALID, "a token must be printable ASCII");
        bool is_padding = *c == '=' && c[strspn(c, "=")] == '\0';
        if (strchr(SEPARATORS "\"'", *c) && !is_padding)
            return fail(err, ERROR_INVALID,
                        "a token cannot hold %c; a line is TOKEN or NAME TOKEN, with a space "
                        "between them and no quotes",
                        *c);
    }
    return true;
}

/* The token is the last word, so a name may have spaces. */
static bool add_line(struct tokens *tokens, char *line, int number, struct error *err)
{
    char *comment = strstr(g_strdelimit(line, "\t", ' '), " #");
    if (comment)
        *comment = '\0';
    g_strstrip(line);
    if (!*line || *line == '#' || *line == ';')
        return true;
    if (!g_utf8_validate(line, -1, NULL))
        return fail(err, ERROR_INVALID, "this is not UTF-8; save the file as UTF-8");

    char *space = strrchr(line, ' ');
    const char *secret = space ? space + 1 : line;
    if (!check_secret(secret, err))
        return false;
    size_t name_length = (size_t)(secret - line);
    while (name_length > 0 && strchr(SEPARATORS " ", line[name_length - 1]))
        name_length--;

    struct token token = {{.name = g_strndup(line, name_length)}, digest_of(secret)};
    g_array_append_val(tokens->list, token);
    if (!tokens->first)
        tokens->first = g_strdup(secret);
    if (!tokens->weak_line && strlen(secret) < STRONG_TOKEN_LENGTH)
        tokens->weak_line = number;
    return true;
}

static bool add_lines(struct tokens *tokens, const char *path, char **lines, struct error *err)
{
    for (int i = 0; lines[i]; i++) {
        if (!add_line(tokens, lines[i], i + 1, err))
            return fail_in(err, "%s:%d", path, i + 1);
    }
    return tokens->first ||
           fail(err, ERROR_INVALID, "%s holds no token; a line is TOKEN or NAME TOKEN", path);
}

struct tokens *tokens_load(const char *path, struct error *err)
{
    g_auto(GStrv) lines = lines_read_file(path, MAX_FILE_BYTES, err);
    if (!lines)
        return NULL;
    struct tokens *tokens = g_atomic_rc_box_new0(struct tokens);
    tokens->list = g_array_new(FALSE, FALSE, sizeof(struct token));
    if (!add_lines(tokens, path, lines, err))
        tokens_free(g_steal_pointer(&tokens));
    return tokens;
}

struct tokens *tokens_with_readers(struct tokens *writers, struct tokens *readers)
{
    for (guint i = 0; i < readers->list->len; i++)
        g_array_index(readers->list, struct token, i).holder.only_reads = true;
    if (writers) {
        /* The first of equal tokens is the one that matches. */
        g_array_append_vals(readers->list, writers->list->data, writers->list->len);
        g_array_set_size(writers->list, 0);
        tokens_free(writers);
    }
    return readers;
}

struct tokens *tokens_retain(struct tokens *tokens)
{
    return tokens ? g_atomic_rc_box_acquire(tokens) : NULL;
}

static void clear_tokens(void *data)
{
    struct tokens *tokens = data;
    for (guint i = 0; i < tokens->list->len; i++)
        g_free(g_array_index(tokens->list, struct token, i).holder.name);
    g_array_unref(tokens->list);
    g_free(tokens->first);
}

void tokens_free(struct tokens *tokens)
{
    if (tokens)
        g_atomic_rc_box_release_full(tokens, clear_tokens);
}

const struct token_holder *tokens_match(const struct tokens *tokens, const char *token)
{
    struct digest digest = digest_of(token);
    const struct token_holder *holder = NULL;
    for (guint i = tokens->list->len; i-- > 0;) {
        const struct token *known = &g_array_index(tokens->list, struct token, i);
        if (digests_equal(&known->digest, &digest))
            holder = &known->holder;
    }
    return holder;
}

const char *tokens_first(const struct tokens *tokens)
{
    return tokens->first;
}

int tokens_weak_line(const struct tokens *tokens)
{
    return tokens->weak_line;
}
