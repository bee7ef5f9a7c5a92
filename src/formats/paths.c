#include "formats/paths.h"

#include <glib.h>
#include <string.h>

/* How well a file fits a reference. Between these two: how many names their ends share. */
enum { FIT_NONE = 0, FIT_IN_ANY_CASE = G_MAXINT - 1, FIT_EXACT = G_MAXINT };

bool path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (g_ascii_isalpha(path[0]) && path[1] == ':');
}

/* macOS may hand out names with their accents apart, so the form is folded with the case. */
char *path_fold(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

static bool names_alike(const char *a, const char *b)
{
    size_t i = 0;
    while (a[i] && g_ascii_tolower(a[i]) == g_ascii_tolower(b[i]))
        i++;
    if (((a[i] | b[i]) & 0x80) == 0)
        return a[i] == b[i];
    g_autofree char *folded_a = path_fold(a);
    g_autofree char *folded_b = path_fold(b);
    return strcmp(folded_a, folded_b) == 0;
}

char **path_split(const char *path)
{
    char **names = g_strsplit_set(path, "/\\", -1);
    size_t kept = 0;
    for (size_t i = 0; names[i]; i++) {
        char *name = names[i];
        bool climbs = strcmp(name, "..") == 0 && kept > 0 && strcmp(names[kept - 1], "..") != 0;
        if (climbs)
            g_free(names[--kept]);
        if (climbs || name[0] == '\0' || strcmp(name, ".") == 0)
            g_free(name);
        else
            names[kept++] = name;
    }
    names[kept] = NULL;
    return names;
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

/* An absolute path is from another machine, so any part of its end may be all that is left of it.
 * Otherwise folders may be missing but not differ: old/grass.png is not new/grass.png. */
static int fit(const char *path, char **wanted, bool absolute)
{
    g_auto(GStrv) names = path_split(path);
    if (g_strv_equal((const char *const *)names, (const char *const *)wanted))
        return FIT_EXACT;

    guint left = g_strv_length(names), wanted_left = g_strv_length(wanted);
    int shared = 0;
    for (; left > 0 && wanted_left > 0; left--, wanted_left--, shared++)
        if (!names_alike(names[left - 1], wanted[wanted_left - 1]))
            break;
    if (left == 0 && wanted_left == 0)
        return FIT_IN_ANY_CASE;
    bool folders_differ = left > 0 && wanted_left > 0 && strcmp(names[left - 1], "..") != 0 &&
                          strcmp(wanted[wanted_left - 1], "..") != 0;
    return folders_differ && !absolute ? FIT_NONE : shared;
}

/* `*rival` is another file that fits as well, if there is one. */
static const struct bundle_file *best_file(const struct bundle *bundle, const char *referrer,
                                           const char *reference, const struct bundle_file **rival)
{
    bool absolute = path_is_absolute(reference);
    g_autofree char *folder = g_strndup(referrer, absolute ? 0 : last_name(referrer) - referrer);
    g_autofree char *joined = g_strconcat(folder, reference, NULL);
    g_auto(GStrv) wanted = path_split(joined);

    const struct bundle_file *best = NULL;
    int best_fit = FIT_NONE;
    const char *name = last_name(reference);
    for (size_t i = 0; i < bundle->count; i++) {
        const struct bundle_file *file = &bundle->files[i];
        if (!names_alike(last_name(file->path), name))
            continue;
        int file_fit = fit(file->path, wanted, absolute);
        if (file_fit > best_fit) {
            best = file;
            best_fit = file_fit;
            *rival = NULL;
        } else if (best && file_fit == best_fit && !hash_equal(file->hash, best->hash)) {
            *rival = file;
        }
    }
    return best;
}

bool bundle_lacks(const struct bundle *bundle, const char *referrer, const char *reference)
{
    const struct bundle_file *rival;
    return !best_file(bundle, referrer, reference, &rival);
}

const struct bundle_file *bundle_resolve(const struct bundle *bundle, const char *referrer,
                                         const char *reference, struct error *err)
{
    const struct bundle_file *rival = NULL;
    const struct bundle_file *best = best_file(bundle, referrer, reference, &rival);
    if (best && !rival)
        return best;

    if (rival)
        fail(err, ERROR_INVALID, "%.100s refers to \"%.150s\", which could be %.100s or %.100s",
             referrer, reference, best->path, rival->path);
    else
        fail(err, ERROR_INVALID, "%.150s refers to \"%.200s\", which is not among the files",
             referrer, reference);
    return NULL;
}
