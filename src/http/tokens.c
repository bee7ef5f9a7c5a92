#include "http/tokens.h"

#include <glib.h>
#include <string.h>

#include "base/bytes.h"

enum { MAX_FILE_BYTES = 1 << 20, DIGEST_BYTES = 32 };

/* Digests are compared, not tokens, so that not even a token's length shows in the time taken. */
struct digest {
    uint8_t bytes[DIGEST_BYTES];
};

struct token {
    char *name;
    struct digest digest;
};

struct tokens {
    GArray *list;
    char *first;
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

/* The token is the last word, so a name may have spaces. */
static bool add_line(struct tokens *tokens, char *line, struct error *err)
{
    char *comment = strstr(g_strdelimit(line, "\t", ' '), " #");
    if (comment)
        *comment = '\0';
    g_strstrip(line);
    if (!*line || *line == '#')
        return true;

    char *space = strrchr(line, ' ');
    const char *secret = space ? space + 1 : line;
    for (const char *c = secret; *c; c++) {
        if (!g_ascii_isgraph(*c))
            return fail(err, ERROR_INVALID, "a token must be printable ASCII");
    }
    struct token token = {g_strchomp(g_strndup(line, (gsize)(secret - line))), digest_of(secret)};
    g_array_append_val(tokens->list, token);
    if (!tokens->first)
        tokens->first = g_strdup(secret);
    return true;
}

static bool add_lines(struct tokens *tokens, const char *path, const struct bytes *file,
                      struct error *err)
{
    if (!g_utf8_validate_len((const char *)file->data, file->size, NULL))
        return fail(err, ERROR_INVALID, "%s is not UTF-8 text", path);
    g_autofree char *text = g_strndup((const char *)file->data, file->size);
    const char *start = text && g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
    g_auto(GStrv) lines = g_strsplit(start ? start : "", "\n", -1);
    for (int i = 0; lines[i]; i++) {
        if (!add_line(tokens, lines[i], err))
            return fail_in(err, "%s:%d", path, i + 1);
    }
    return tokens->first ||
           fail(err, ERROR_INVALID, "%s holds no token; a line is TOKEN or NAME TOKEN", path);
}

struct tokens *tokens_load(const char *path, struct error *err)
{
    struct bytes *file = bytes_read_file(path, MAX_FILE_BYTES, err);
    if (!file)
        return NULL;
    struct tokens *tokens = g_new0(struct tokens, 1);
    tokens->list = g_array_new(FALSE, FALSE, sizeof(struct token));
    if (!add_lines(tokens, path, file, err))
        tokens_free(g_steal_pointer(&tokens));
    bytes_release(file);
    return tokens;
}

void tokens_free(struct tokens *tokens)
{
    if (!tokens)
        return;
    for (guint i = 0; i < tokens->list->len; i++)
        g_free(g_array_index(tokens->list, struct token, i).name);
    g_array_unref(tokens->list);
    g_free(tokens->first);
    g_free(tokens);
}

const char *tokens_match(const struct tokens *tokens, const char *token)
{
    struct digest digest = digest_of(token);
    const char *name = NULL;
    for (guint i = tokens->list->len; i-- > 0;) {
        const struct token *known = &g_array_index(tokens->list, struct token, i);
        if (digests_equal(&known->digest, &digest))
            name = known->name;
    }
    return name;
}

const char *tokens_first(const struct tokens *tokens)
{
    return tokens->first;
}
