#include "runner.h"

#include <glib.h>

#include "formats/paths.h"

static struct error err;

/* The path (g_free) that `reference` means among `files`, which are parted by spaces and all
 * differ in content unless `same_content`. */
static char *resolve(const char *files, bool same_content, const char *referrer,
                     const char *reference)
{
    struct bundle *bundle = bundle_new();
    g_auto(GStrv) paths = g_strsplit(files, " ", -1);
    for (char **path = paths; *path; path++) {
        struct bytes *content = bytes_copy(*path, same_content ? 0 : strlen(*path));
        bundle_add(bundle, *path, content);
        bytes_release(content);
    }
    const struct bundle_file *file = bundle_resolve(bundle, referrer, reference, &err);
    char *found = file ? g_strdup(file->path) : NULL;
    bundle_release(bundle);
    return found;
}

static const struct {
    const char *files, *referrer, *reference, *expected;
} found[] = {
    {"a.png art/a.png", "m.tmx", "a.png", "a.png"},
    {"a.png art/a.png", "art/t.tsx", "a.png", "art/a.png"},
    {"maps/a.png art/a.png", "maps/m.tmx", "./../art//a.png", "art/a.png"},
    {"maps/a.png art/a.png", "maps\\m.tmx", "..\\art\\a.png", "art/a.png"},
    {"a.png art/a.png", "m.tmx", "ART\\A.PNG", "art/a.png"},
    {"A.png a.png", "m.tmx", "a.png", "a.png"},
    {"\xc3\x89t\xc3\xa9.png", "m.tmx", "e\xcc\x81te\xcc\x81.png", "\xc3\x89t\xc3\xa9.png"},
    {"a.png b.png", "m.tmx", "../art/a.png", "a.png"},
    {"art/a.png", "m.tmx", "a.png", "art/a.png"},
    {"old/a.png art/a.png", "m.tmx", "C:\\Users\\me\\art\\a.png", "art/a.png"},
    {"art/a.png", "m.tmx", "/home/me/pictures/a.png", "art/a.png"},
};

START_TEST(reference_finds_its_file)
{
    g_autofree char *path =
        resolve(found[_i].files, false, found[_i].referrer, found[_i].reference);
    ck_assert_msg(path, "%s", err.message);
    ck_assert_str_eq(path, found[_i].expected);
}

START_TEST(missing_file_is_named_with_its_referrer)
{
    ck_assert_fails(resolve("b.png", false, "t.tsx", "a.png"), err,
                    "t.tsx refers to \"a.png\", which is not among the files");
}

START_TEST(namesake_in_another_folder_does_not_stand_in)
{
    ck_assert_fails(resolve("old/a.png", false, "m.tmx", "new/a.png"), err, "not among");
}

START_TEST(two_files_that_fit_alike_are_refused_unless_they_are_the_same)
{
    ck_assert_fails(resolve("x/a.png y/a.png", false, "m.tmx", "a.png"), err,
                    "could be x/a.png or y/a.png");
    g_autofree char *path = resolve("x/a.png y/a.png", true, "m.tmx", "a.png");
    ck_assert_pstr_eq(path, "x/a.png");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reference_finds_its_file, 0, G_N_ELEMENTS(found));
    tcase_add_test(tests, missing_file_is_named_with_its_referrer);
    tcase_add_test(tests, namesake_in_another_folder_does_not_stand_in);
    tcase_add_test(tests, two_files_that_fit_alike_are_refused_unless_they_are_the_same);
}
