#include "runner.h"

#include <glib/gstdio.h>

#include "cli/settings_file.h"

#define MEBI (INT64_C(1) << 20)

static struct settings *settings;
static struct error err;
static char *folder;
static char *path;

static void set_up(void)
{
    settings = settings_new();
    folder = g_dir_make_tmp("isobake-XXXXXX", NULL);
    path = g_build_filename(folder, "a.conf", NULL);
}

static void tear_down(void)
{
    g_unlink(path);
    g_rmdir(folder);
    g_free(path);
    g_free(folder);
    settings_free(settings);
}

static bool read_bytes(const char *text, size_t size)
{
    ck_assert(g_file_set_contents_full(path, text, (gssize)size, 0, 0600, NULL));
    return settings_read_file(settings, path, &err);
}

static bool read_text(const char *text)
{
    return read_bytes(text, strlen(text));
}

static const char *const spellings[] = {
    "workers = 3\ncache-bytes = 2M\n",
    "\xef\xbb\xbfworkers = 3\r\ncache-bytes = 2M\r\n",
    "workers = 3\rcache-bytes = 2M",
    "# Title\n\n[isobake]\n  workers=3\n\tcache-bytes : 2097152  \n\n",
    "Workers = 3 ; three\nCACHE_BYTES = 2 mib # two\n",
    "workers = \"3\" # three\ncache-bytes = '2048KB'\n",
    "workers =\u00a03\ncache-bytes\u00a0= 2\u00a0M\n",
    "workers = 7\nworkers = 3\ncache-bytes = 2m\n",
};

START_TEST(every_spelling_of_a_file_reads_the_same)
{
    ck_assert_msg(read_text(spellings[_i]), "%s", err.message);
    ck_assert_int_eq(settings->workers, 3);
    ck_assert_int_eq(settings->cache_bytes, 2 * MEBI);
}
END_TEST

static const struct {
    const char *line;
    const char *message;
} mistakes[] = {
    {"cache-byte = 1M", "unknown key \"cache-byte\""},
    {"demo", "expected KEY = VALUE"},
    {"demo\nnonsense = 1", "expected KEY = VALUE"},
    {"demo = maybe", "demo is \"maybe\"; it must be true or false"},
    {"workers = 0", "workers is \"0\"; it must be a whole number from 1 to 256"},
    {"workers = 2.5", "workers is \"2.5\""},
    {"workers =", "workers is \"\""},
    {"chunk-size = 12", "chunk-size is \"12\"; it must be 16 or 8"},
    {"cache-bytes = 1.5G",
     "cache-bytes is \"1.5G\"; it must be a whole number of bytes, K, M or G"},
    {"cache-bytes = -1", "cache-bytes is \"-1\""},
    {"cache-bytes = 1,024", "cache-bytes is \"1,024\""},
    {"cache-bytes = 17179869185G", "cache-bytes is \"17179869185G\""},
    {"cache-bytes = 99999999999999999999", "cache-bytes is \"99999999999999999999\""},
    {"listen = 8080", "listen is \"8080\"; it must be HOST:PORT"},
    {"listen = ::1:8080", "listen is \"::1:8080\""},
    {"listen = localhost:65536", "listen is \"localhost:65536\""},
    {"token-file =", "token-file is \"\"; it must be a path"},
    {"allow-origin = a.example", "allow-origin is \"a.example\""},
    {"allow-origin = https://a.example/game", "allow-origin is \"https://a.example/game\""},
    {"allow-origin = https://*.example", "allow-origin is \"https://*.example\""},
    {"allow-origin =", "allow-origin is \"\""},
    {"database = mysql://me:hunter2@db/x", "database must be a URL"},
    {"data = postgresql://me:hunter2@db/x", "data is \"(hidden"},
};

START_TEST(a_mistake_is_named_with_its_file_and_line)
{
    g_autofree char *text = g_strconcat("# comment\r\n\r\n", mistakes[_i].line, "\r\n", NULL);
    g_autofree char *expected = g_strconcat(path, ":3: ", mistakes[_i].message, NULL);
    ck_assert_fails(read_text(text), err, expected);
    ck_assert_ptr_null(strstr(err.message, "hunter2"));
}
END_TEST

START_TEST(utf16_is_refused_by_name)
{
    static const char text[] = "\xff\xfe#\0 \0\n\0";
    ck_assert_fails(read_bytes(text, sizeof text - 1), err, "UTF-16");
}
END_TEST

START_TEST(the_end_of_a_long_line_is_never_read_as_a_key)
{
    g_autofree char *filler = g_strnfill(4095, '#');
    g_autofree char *text = g_strconcat(filler, "demo = true\n", NULL);
    ck_assert_fails(read_text(text), err, ":1: the line is longer than");
    ck_assert(!settings->demo);
}
END_TEST

START_TEST(relative_paths_start_at_the_files_folder)
{
    ck_assert(read_text("data = \"my #1 zones\" # quoted\nbiomes = /srv/art#2 # not\n"));
    g_autofree char *expected = g_build_filename(folder, "my #1 zones", NULL);
    ck_assert_str_eq(settings->data, expected);
    ck_assert_str_eq(settings->biomes, "/srv/art#2");
}
END_TEST

START_TEST(origins_add_up_in_the_form_that_browsers_send)
{
    ck_assert(read_text("allow-origin = HTTPS://Game.Example:443/, http://[::1]:3000\n"
                        "allow-origin = capacitor://localhost\n"));
    g_autofree char *origins = g_strjoinv(" ", settings->allow_origin);
    ck_assert_str_eq(origins, "https://game.example http://[::1]:3000 capacitor://localhost");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, every_spelling_of_a_file_reads_the_same, 0, G_N_ELEMENTS(spellings));
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_file_and_line, 0,
                        G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, utf16_is_refused_by_name);
    tcase_add_test(tests, the_end_of_a_long_line_is_never_read_as_a_key);
    tcase_add_test(tests, relative_paths_start_at_the_files_folder);
    tcase_add_test(tests, origins_add_up_in_the_form_that_browsers_send);
}
