/* What store.h promises. Every test runs on SQLite, and on PostgreSQL where that is to be had. */
#include <ftw.h>
#include <glib.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "runner.h"
#include "store/backup.h"
#include "store/database.h"

enum { SQLITE, POSTGRESQL };

static char *scratch;
static GPid postgres;
static struct store_options where;
static struct store *store;
static struct error err;

#define ck_assert_works(call) ck_assert_msg((call), "%s: %s", #call, err.message)

/* ---- Stores to test. ---- */

static char *postgres_url(const char *schema)
{
    return g_strdup_printf("postgresql://isobake@/postgres?host=%s&options=-csearch_path%%3D%s",
                           scratch, schema);
}

static void start_postgres(void)
{
    const char *sources = g_getenv("srcdir"); /* from Automake */
    g_autofree char *script = g_build_filename(sources ? sources : ".", "tests/postgres.sh", NULL);
    char *command[] = {script, scratch, "5432", "-c", "fsync=off", NULL};
    ck_assert(
        g_spawn_async(NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &postgres, NULL));
    g_autofree char *url = postgres_url("public");
    struct sql *sql;
    while (!(sql = database_open(&(struct store_options){.url = url}, &err))) {
        ck_assert_msg(waitpid(postgres, NULL, WNOHANG) == 0, "PostgreSQL did not start");
        g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    }
    sql_close(sql);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int count_kinds(void)
{
#ifdef HAVE_POSTGRESQL
    g_autofree char *initdb = g_find_program_in_path("initdb");
    if (initdb || g_file_test("/usr/lib/postgresql", G_FILE_TEST_IS_DIR))
        return 2;
#endif
    return 1;
}

static void set_up_all(void)
{
    scratch = g_dir_make_tmp("isobake-test-XXXXXX", NULL);
    if (count_kinds() > POSTGRESQL)
        start_postgres();
}

static void tear_down_all(void)
{
    if (postgres) {
        kill(postgres, SIGQUIT);
        waitpid(postgres, NULL, 0);
    }
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}

/* Behind the store's back. */
static int64_t run_sql(const struct store_options *options, const char *statement)
{
    struct sql *sql = database_open(options, &err);
    ck_assert_works(sql);
    int64_t number = 0;
    ck_assert_works(sql_begin(sql, SQL_WRITE, &err) &&
                    sql_query_number(sql, statement, NULL, &number, &err) && sql_commit(sql, &err));
    sql_close(sql);
    return number;
}

/* Its strings are interned. */
static struct store_options new_place(int kind)
{
    g_autofree char *name = g_strdup_printf("store_%" PRId64, g_get_monotonic_time());
    g_autofree char *folder = g_build_filename(scratch, name, NULL);
    if (kind == SQLITE)
        return (struct store_options){.folder = g_intern_string(folder)};
    g_autofree char *main_url = postgres_url("public");
    g_autofree char *create = g_strconcat("CREATE SCHEMA ", name, NULL);
    run_sql(&(struct store_options){.url = main_url}, create);
    g_autofree char *url = postgres_url(name);
    return (struct store_options){.url = g_intern_string(url)};
}

static void close_store(void)
{
    store_close(g_steal_pointer(&store));
}

static void open_at(struct store_options place)
{
    close_store();
    where = place;
    store = store_open(&where, &err);
    ck_assert_works(store);
}

/* ---- Records as text: "NAME REVISION FORM", with "=PAYLOAD" and "+PATH:CONTENT" if it has any. */

static const char form_letters[] = {
    [RECORD_STATE] = 's', [RECORD_DELTA] = 'd', [RECORD_DELETED] = 'x', '\0'};

static struct bytes *text_bytes(const char *text)
{
    return bytes_copy(text, strlen(text));
}

/* From "+PATH:CONTENT+PATH:CONTENT", which may be NULL. */
static struct bundle *files_from(const char *text)
{
    if (!text)
        return NULL;
    struct bundle *files = bundle_new();
    g_auto(GStrv) words = g_strsplit_set(text + 1, "+:", 0);
    for (char **word = words; *word; word += 2) {
        struct bytes *content = text_bytes(word[1]);
        bundle_add(files, word[0], content);
        bytes_release(content);
    }
    return files;
}

/* Biomes are the names that start with a capital. */
static void append(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 3);
    const char *tail = words[2] + 1;
    g_autofree char *payload = *tail == '=' ? g_strndup(tail + 1, strcspn(tail + 1, "+")) : NULL;
    struct record record = {.subject = g_ascii_isupper(*text) ? SUBJECT_BIOME : SUBJECT_ZONE,
                            .name = words[0],
                            .revision = g_ascii_strtoll(words[1], NULL, 10),
                            .form = strchr(form_letters, *words[2]) - form_letters,
                            .action = "edit",
                            .author = "",
                            .payload = payload ? text_bytes(payload) : NULL,
                            .files = files_from(strchr(tail, '+'))};
    store_append(store, &record);
    bytes_release(record.payload);
    bundle_release(record.files);
}

static int64_t begin(void)
{
    int64_t head = -1;
    ck_assert_works(store_begin(store, &head, &err));
    return head;
}

/* Records joined by ", ". */
static void commit(const char *text)
{
    begin();
    g_auto(GStrv) records = g_strsplit(text, ", ", 0);
    for (char **record = records; *record; record++)
        append(*record);
    ck_assert_works(store_commit(store, &err));
}

static bool describe(void *context, const struct record *record, struct error *unused)
{
    (void)unused;
    GString *text = context;
    g_string_append_printf(text, "%s%s %" PRId64 " %c", text->len ? ", " : "", record->name,
                           record->revision, form_letters[record->form]);
    if (record->payload)
        g_string_append_printf(text, "=%.*s", (int)record->payload->size, record->payload->data);
    for (size_t i = 0; record->files && i < record->files->count; i++) {
        const struct bundle_file *file = &record->files->files[i];
        g_string_append_printf(text, "+%s:%.*s", file->path, (int)file->content->size,
                               file->content->data);
    }
    return true;
}

/* These give the error's message if they fail. */

static const char *read_since(int64_t sequence)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int64_t head;
    bool read = store_read_since(store, sequence, describe, text, &head, &err);
    return g_intern_string(read ? text->str : err.message);
}

static const char *read_revision(const char *zone, int64_t revision)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool read = store_read_revision(store, zone, revision, describe, text, &err);
    return g_intern_string(read ? text->str : err.message);
}

static const char *read_history(const char *zone, int64_t newest, int64_t oldest)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool read = store_read_history(store, zone, newest, oldest, describe, text, &err);
    return g_intern_string(read ? text->str : err.message);
}

static void fold(const char *zone, int64_t revision, const char *payload, const char *file_text)
{
    struct bytes *bytes = text_bytes(payload);
    struct bundle *files = files_from(file_text);
    ck_assert_works(store_fold(store, zone, revision, bytes, files, &err));
    bundle_release(files);
    bytes_release(bytes);
}

static int64_t count_contents(void)
{
    return run_sql(&where, "SELECT count(*) FROM isobake_contents");
}

#define ck_assert_has(text, part) \
    ck_assert_msg(strstr((text), (part)), "\"%s\" lacks \"%s\"", (text), (part))

/* ---- The tests. `_i` is the kind of store. ---- */

START_TEST(commits_last_and_rollbacks_leave_nothing)
{
    open_at(new_place(_i));
    ck_assert_int_eq(store_is_shared(store), _i == POSTGRESQL);
    ck_assert_int_eq(begin(), 0);
    append("lost 1 s+art:pixels");
    store_rollback(store);
    store_rollback(store);
    commit("a 1 s=one+map:m+empty:, a 2 d=two, a 3 d");

    open_at(where);
    ck_assert_str_eq(read_since(0), "a 1 s=one+map:m+empty:, a 2 d=two, a 3 d");
    ck_assert_int_eq(count_contents(), 2);
    ck_assert_int_eq(begin(), 3);
    ck_assert_str_eq(read_since(2), "a 3 d");
}
END_TEST

static bool compare(void *context, const struct record *got, struct error *unused)
{
    (void)unused;
    const struct record *put = context;
    ck_assert_int_eq(got->sequence, put->sequence);
    ck_assert_int_eq(got->revision, put->revision);
    ck_assert_int_eq(got->time_ms, put->time_ms);
    ck_assert_int_eq(got->changed, put->changed);
    ck_assert_str_eq(got->action, put->action);
    ck_assert_str_eq(got->author, "Zoë'); DROP TABLE isobake_records; --\uFFFD");
    ck_assert_uint_eq(got->payload->size, put->payload->size);
    ck_assert_mem_eq(got->payload->data, put->payload->data, put->payload->size);
    ck_assert_str_eq(got->files->files[0].path, put->files->files[0].path);
    return fail(&err, ERROR_INVALID, "seen");
}

START_TEST(every_field_comes_back_whatever_its_bytes)
{
    open_at(new_place(_i));
    enum { SIZE = 3 << 20 };
    uint8_t *data = g_malloc(SIZE);
    for (size_t i = 0; i < SIZE; i++)
        data[i] = (uint8_t)(i % 257);
    struct record record = {.subject = SUBJECT_ZONE,
                            .name = "007",
                            .revision = INT64_C(1) << 40,
                            .action = "create",
                            .author = "Zoë'); DROP TABLE isobake_records; --\xff",
                            .time_ms = -1,
                            .changed = INT64_C(5000000000),
                            .payload = bytes_take(data, SIZE),
                            .files = files_from("+caf\xe9\\tiles.png:x")};
    begin();
    store_append(store, &record);
    ck_assert_works(store_commit(store, &err));
    ck_assert_fails(store_read_revision(store, "007", record.revision, compare, &record, &err), err,
                    "seen");
    bytes_release(record.payload);
    bundle_release(record.files);
}
END_TEST

START_TEST(news_skip_what_is_moot_and_put_biomes_first)
{
    open_at(new_place(_i));
    commit("a 1 s, b 1 s, a 2 d, Ice 1 s+f:old, b 2 d, a 3 s, c 1 s, a 4 d, c 2 x, Ice 2 s+f:new");
    ck_assert_str_eq(read_since(0), "Ice 2 s+f:new, b 1 s, b 2 d, a 3 s, a 4 d, c 2 x");
    ck_assert_str_eq(read_since(6), "Ice 2 s+f:new, a 4 d, c 2 x");
    ck_assert_str_eq(read_since(10), "");
    ck_assert_int_eq(count_contents(), 1);
}
END_TEST

START_TEST(long_logs_are_read_whole)
{
    open_at(new_place(_i));
    g_autoptr(GString) log = g_string_new("a 1 s");
    for (int revision = 2; revision <= 512; revision++)
        g_string_append_printf(log, ", a %d d=%d", revision, revision);
    commit(log->str);
    ck_assert(strcmp(read_since(0), log->str) == 0);
    ck_assert(strcmp(read_revision("a", 512), log->str) == 0);
}
END_TEST

START_TEST(a_revision_is_its_last_state_and_the_deltas_since)
{
    open_at(new_place(_i));
    commit("a 1 s=x, a 2 d=y, b 1 s, a 3 s=z+f:g, a 4 d, a 5 d");
    ck_assert_str_eq(read_revision("a", 2), "a 1 s=x, a 2 d=y");
    ck_assert_str_eq(read_revision("a", 4), "a 3 s=z+f:g, a 4 d");
    ck_assert_str_eq(read_revision("a", 6), "revision 6 of zone \"a\" is not kept");
    ck_assert_int_eq(err.kind, ERROR_NOT_FOUND);
    ck_assert_str_eq(read_history("a", 4, 2), "a 4 d, a 3 s=z, a 2 d=y");
    ck_assert_str_eq(read_history("A", 9, 1), "");

    g_autoptr(GString) deltas = g_string_new(NULL);
    ck_assert_works(store_read_deltas(store, "a", 1, 4, describe, deltas, &err));
    ck_assert_str_eq(deltas->str, "a 2 d=y, a 4 d");
}
END_TEST

START_TEST(a_deletion_drops_all_but_itself_and_shared_files)
{
    open_at(new_place(_i));
    commit("a 1 s+map:mine+art:shared, b 1 s+other:shared, a 2 d");
    ck_assert_int_eq(count_contents(), 2);
    commit("a 3 x");
    ck_assert_int_eq(count_contents(), 1);
    ck_assert_str_eq(read_since(0), "b 1 s+other:shared, a 3 x");
    ck_assert_has(read_revision("a", 2), "not kept");
    ck_assert_has(read_revision("a", 3), "not kept");
    ck_assert_int_eq(begin(), 4);
}
END_TEST

START_TEST(folding_keeps_later_revisions_and_their_places)
{
    open_at(new_place(_i));
    commit("a 1 s=12345+art:old, a 2 s=1+art:new, b 1 s, a 3 d=123, a 4 d=z");
    struct store_weight weight;
    ck_assert_works(store_weigh(store, "a", 3, &weight, &err));
    ck_assert_int_eq(weight.first_bytes, 5);
    ck_assert_int_gt(weight.later_bytes, 4);

    fold("a", 3, "folded", "+art:new");
    fold("a", 2, "too late", NULL);
    ck_assert_str_eq(read_since(0), "b 1 s, a 3 s=folded+art:new, a 4 d=z");
    ck_assert_str_eq(read_since(4), "a 4 d=z");
    ck_assert_str_eq(read_history("a", 4, 1), "a 4 d=z, a 3 s=folded");
    ck_assert_int_eq(count_contents(), 1);
    ck_assert_works(store_weigh(store, "a", 3, &weight, &err));
    ck_assert_int_eq(weight.later_bytes, 0);
    ck_assert_works(store_weigh(store, "absent", 3, &weight, &err));
    ck_assert_int_eq(weight.later_bytes, 0);
}
END_TEST

START_TEST(a_probe_leaves_no_trace)
{
    open_at(new_place(_i));
    commit("a 1 s+f:g");
    ck_assert_works(store_probe(store, &err));
    ck_assert_int_eq(count_contents(), 1);
    ck_assert_int_eq(begin(), 1);
}
END_TEST

START_TEST(changed_bytes_fail_the_checksum)
{
    static const char *const damage[] = {
        "UPDATE isobake_records SET payload = (SELECT content FROM isobake_contents)",
        "UPDATE isobake_contents SET content = (SELECT payload FROM isobake_records)",
        "DELETE FROM isobake_contents",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(damage); i++) {
        open_at(new_place(_i));
        commit("a 1 s=cells+art:pixels");
        run_sql(&where, damage[i]);
        ck_assert_has(read_since(0), "damaged (revision 1 of zone \"a\" fails its checksum)");
    }
}
END_TEST

START_TEST(a_log_that_lost_a_commit_is_refused_even_once_it_is_long_again)
{
    open_at(new_place(_i));
    commit("a 1 s, a 2 d");
    int64_t head;
    run_sql(&where, "UPDATE isobake_records SET sequence = 0 WHERE sequence = 2");
    ck_assert_fails(store_begin(store, &head, &err), err, "has lost change 2");
    run_sql(&where, "UPDATE isobake_records SET sequence = 2, time_ms = 7 WHERE sequence = 0");
    ck_assert_fails(store_begin(store, &head, &err), err, "has lost change 2");
    ck_assert_has(read_since(2), "has lost change 2");
}
END_TEST

START_TEST(nothing_is_folded_into_a_log_that_lost_a_commit)
{
    open_at(new_place(_i));
    commit("a 1 s, a 2 d");
    run_sql(&where, "UPDATE isobake_records SET time_ms = 7 WHERE sequence = 2");
    ck_assert_fails(store_fold(store, "a", 2, NULL, NULL, &err), err, "has lost change 2");
    ck_assert(store_has_lost(store));
}
END_TEST

START_TEST(a_newer_schema_is_refused)
{
    struct store_options place = new_place(_i);
    open_at(place);
    close_store();
    run_sql(&place,
            _i == SQLITE ? "PRAGMA user_version = 99" : "UPDATE isobake_schema SET version = 99");
    ck_assert_fails(store_open(&place, &err), err, "version 99, from a newer isobake");
    ck_assert_has(err.message, _i == SQLITE ? "isobake.db" : "PostgreSQL database \"postgres\"");
}
END_TEST

START_TEST(a_backup_restores_into_each_kind_of_store)
{
    open_at(new_place(_i));
    commit("Ice 1 s+f:g, a 1 s=old+art:x, gone 1 s, a 2 s=new+art:x, a 3 d=y, gone 2 x");
    g_autofree char *path = g_build_filename(scratch, "backup.db", NULL);
    struct backup_totals totals;
    begin();
    append("unfinished 1 s");
    ck_assert_works(backup_write(&where, path, NULL, &totals, &err));
    ck_assert(totals.zones == 1 && totals.biomes == 1 && totals.revisions == 5);

    for (int kind = 0; kind < count_kinds(); kind++) {
        struct store_options place = new_place(kind);
        ck_assert_works(backup_restore(path, &place, &totals, &err));
        ck_assert_fails(backup_restore(path, &place, &totals, &err), err, "is not empty");
        open_at(place);
        ck_assert_str_eq(read_since(0), "Ice 1 s+f:g, a 2 s=new+art:x, a 3 d=y, gone 2 x");
        ck_assert_str_eq(read_revision("a", 1), "a 1 s=old+art:x");
        ck_assert_int_eq(begin(), 6);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    int kinds = count_kinds();
    if (kinds == 1)
        puts("Without PostgreSQL, the store is tested on SQLite alone.");
    tcase_add_unchecked_fixture(tests, set_up_all, tear_down_all);
    tcase_add_checked_fixture(tests, NULL, close_store);
    const TTest *const all[] = {
        commits_last_and_rollbacks_leave_nothing,
        every_field_comes_back_whatever_its_bytes,
        news_skip_what_is_moot_and_put_biomes_first,
        long_logs_are_read_whole,
        a_revision_is_its_last_state_and_the_deltas_since,
        a_deletion_drops_all_but_itself_and_shared_files,
        folding_keeps_later_revisions_and_their_places,
        a_probe_leaves_no_trace,
        changed_bytes_fail_the_checksum,
        a_log_that_lost_a_commit_is_refused_even_once_it_is_long_again,
        nothing_is_folded_into_a_log_that_lost_a_commit,
        a_newer_schema_is_refused,
        a_backup_restores_into_each_kind_of_store,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        tcase_add_loop_test(tests, all[i], 0, kinds);
}
