#include "world/import_options.h"

#include <glib.h>
#include <string.h>

void import_options_clear(struct import_options *options)
{
    g_clear_pointer(&options->hidden, g_strfreev);
}

static void free_options(void *options)
{
    import_options_clear(options);
    g_free(options);
}

struct share *import_options_share(const struct import_options *options)
{
    struct import_options *copy = g_new(struct import_options, 1);
    *copy = *options;
    copy->hidden = g_strdupv(options->hidden);
    copy->rules = copy->rules ? copy->rules : IMPORT_RULES;
    copy->strict = false;
    return share_new(copy, sizeof *copy, free_options);
}

static bool hides_all_of(const struct import_options *options, char *const *names)
{
    for (; names && *names; names++)
        if (!options->hidden || !g_strv_contains((const char *const *)options->hidden, *names))
            return false;
    return true;
}

bool import_options_equal(const struct import_options *a, const struct import_options *b)
{
    return (a->rules ? a->rules : IMPORT_RULES) == (b->rules ? b->rules : IMPORT_RULES) &&
           a->native == b->native && memcmp(&a->area, &b->area, sizeof a->area) == 0 &&
           hides_all_of(a, b->hidden) && hides_all_of(b, a->hidden);
}
