#include "http/handlers/writes.h"

#include <string.h>

#include "formats/diff_json.h"
#include "formats/json.h"
#include "http/query.h"
#include "service/chunk_list.h"

enum { MAX_BODY_ON_LOOP = 8 << 10, MAX_KEY = 64, NO_REVISION = -2 };

/* A revision's tag is "r7-" and a hash. It counts even if it is weak, since proxies weaken the tags
 * of what they compress. */
static void read_tags(const char *header, GArray **revisions)
{
    if (!header)
        return;
    guard_list_add(revisions, strcmp(header, "*") == 0 ? ANY_REVISION : NO_REVISION);
    for (const char *at = header; (at = strstr(at, "\"r")); at++) {
        char *end;
        int64_t revision = g_ascii_strtoll(at + 2, &end, 10);
        if (g_ascii_isdigit(at[2]) && *end == '-')
            guard_list_add(revisions, revision);
    }
}

bool read_guard(const struct request *request, struct guard *guard, struct error *err)
{
    read_tags(request_header(request, "If-Match"), &guard->one_of);
    read_tags(request_header(request, "If-None-Match"), &guard->none_of);
    return query_integer(request, "if_revision", 0, INT64_MAX, &guard->revision, err);
}

static bool read_key(const struct request *request, struct write *write, struct error *err)
{
    const char *key = request_header(request, "Idempotency-Key");
    if (!key)
        return true;
    size_t length = strlen(key);
    /* The header's draft standard has it in quotes. */
    bool is_quoted = length >= 2 && key[0] == '"' && key[length - 1] == '"';
    write->key = is_quoted ? g_strndup(key + 1, length - 2) : g_strdup(key);
    bool valid = *write->key && strlen(write->key) <= MAX_KEY;
    for (const char *at = write->key; valid && *at; at++)
        valid = g_ascii_isprint(*at);
    const char *layer = query_text(request, "layer");
    write->request = hash_mix(hash_of(request->path, strlen(request->path)),
                              hash_of(request->body.data, request->body.size));
    write->request = hash_mix(write->request, hash_of(layer, layer ? strlen(layer) : 0));
    return valid ||
           fail(err, ERROR_MALFORMED,
                "Idempotency-Key is \"%.80s\"; it must be 1 to %d printable ASCII characters", key,
                MAX_KEY);
}

struct write *write_of_request(const struct request *request, enum write_kind kind,
                               struct error *err)
{
    struct write *write = write_new(kind, request->arguments[0], request->author);
    write->listing = request->listing;
    if (read_guard(request, &write->guard, err) &&
        query_switch(request, "dry_run", &write->dry_run, err) &&
        (!write_traits[kind].takes_key || read_key(request, write, err)))
        return write;
    write_free(write);
    return NULL;
}

const char *const *side_names(const struct write *write)
{
    static const char *const of_upload[] = {"upload", "live"};
    static const char *const of_draft[] = {"draft", "live"};
    static const char *const of_take_back[] = {"now", "before"};
    if (write->kind == WRITE_PUBLISH || write->kind == WRITE_TAKE_BACK)
        return write->kind == WRITE_PUBLISH ? of_draft : of_take_back;
    return write->merges ? of_upload : NULL;
}

bool read_side(const char *text, const char *place, const char *const names[SIDES], enum side *side,
               struct error *err)
{
    for (int i = 0; text && i < SIDES; i++) {
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            *side = i;
            return true;
        }
    }
    return !text || fail(err, ERROR_INVALID, "%s is \"%.40s\"; it must be \"%s\" or \"%s\"", place,
                         text, names[SIDE_OURS], names[SIDE_THEIRS]);
}

void describe_merge(json_t *object, const struct write *write)
{
    if (side_names(write))
        conflicts_json(object, &write->outcome.conflicts, side_names(write));
    if (write->dry_run)
        json_object_set_new(object, "dry_run", json_true());
}

bool reply_with_outcome(struct request *request, const struct write *write, struct error *err)
{
    const struct outcome *outcome = &write->outcome;
    bool failed = outcome->err.kind != ERROR_NONE;
    if (failed && outcome->conflicts.count == 0) {
        *err = outcome->err;
        return false;
    }
    if (write->kind == WRITE_DELETE || write->kind == WRITE_DELETE_BIOME)
        return reply_empty(request, MHD_HTTP_NO_CONTENT);

    json_t *more = json_object();
    describe_merge(more, write);
    if (failed)
        return reply_problem_with(request, &outcome->err, more);
    if (outcome->skipped)
        json_object_set_new(more, "skipped", json_integer(outcome->skipped));
    if (outcome->repeated)
        json_object_set_new(more, "repeated", json_true());
    if (write->kind == WRITE_PUBLISH)
        json_object_update_new(more, json_pack("{ss sI}", "zone", write->live, "draft_revision",
                                               (json_int_t)outcome->draft_revision));
    GString *text = members_new();
    members_add_number(text, "revision", outcome->revision);
    members_add_number(text, "changed", outcome->changed);
    members_add_all(text, more);
    const struct chunks *chunks = edition_chunks(outcome->result, write->listing.cut);
    const struct chunk_list dirty = {"dirty", .chunks = outcome->dirty};
    return reply_bytes(request, MHD_HTTP_OK, TYPE_JSON,
                       chunk_lists_json(text, chunks, write->listing.encoding, &dirty, 1));
}

/* A request's state in write_from_body(). */
struct writing {
    struct write *write;
    body_reader *read;
};

static void free_writing(void *writing)
{
    write_free(((struct writing *)writing)->write);
    g_free(writing);
}

static bool read_body(struct request *request, struct error *err)
{
    const struct writing *writing = request->state;
    struct write *write = writing->write;
    bool may_be_empty = write->kind == WRITE_PUBLISH;
    json_auto_t *document =
        may_be_empty && request->body.size == 0 ? json_object() : body_json(request, err);
    if (!document || !writing->read(document, write, err))
        return false;
    const json_t *revision = json_object_get(document, "if_revision");
    const json_t *dry_run = json_object_get(document, "dry_run");
    write->dry_run |= json_is_true(dry_run);
    return (!dry_run || json_is_boolean(dry_run) ||
            json_refuse(dry_run, "dry_run", "true or false", err)) &&
           (!revision || json_expect_integer(revision, "if_revision", 0, INT64_MAX,
                                             &write->guard.revision, err));
}

static bool reply_to_writing(struct request *request, struct error *err)
{
    return reply_with_outcome(request, ((struct writing *)request->state)->write, err);
}

static bool report(struct request *request, struct error *err)
{
    const struct outcome *outcome = &((struct writing *)request->state)->write->outcome;
    size_t items = outcome->dirty->len + MIN(outcome->conflicts.count, MAX_LISTED_CONFLICTS);
    return request_list_chunks(request, items, reply_to_writing, err);
}

static void wake(struct write *write)
{
    request_wake(write->context);
}

static bool submit(struct request *request, struct error *err)
{
    struct write *write = ((struct writing *)request->state)->write;
    write->done = wake;
    write->context = request;
    return write_submit(request->service, write, err) && request_await(request, report);
}

bool write_from_body(struct request *request, enum write_kind kind, body_reader *read,
                     struct error *err)
{
    struct writing writing = {write_of_request(request, kind, err), read};
    if (!writing.write)
        return false;
    request_keep(request, g_memdup2(&writing, sizeof writing), free_writing);
    if (read && request->body.size > MAX_BODY_ON_LOOP)
        return request_offload(request, pool_for(request->server->scribes, request->body.size),
                               read_body, submit, err);
    return (!read || read_body(request, err)) && submit(request, err);
}
