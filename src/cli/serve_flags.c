#include "cli/serve_flags.h"

#include "cli/settings_file.h"
#include "cli/usage.h"

struct given_setting {
    const struct setting *setting;
    char *text;
};

static void clear_given(void *element)
{
    struct given_setting *given = element;
    g_free(given->text);
}

static gboolean on_flag(const char *flag, const char *text, void *context, GError **error)
{
    (void)error;
    struct serve_flags *flags = context;
    struct given_setting given = {setting_named(flag + 2), g_strdup(text ? text : "true")};
    g_array_append_val(flags->settings, given);
    return true;
}

/* GLib borrows the help text, so `texts` keeps it. */
static void add_flag(GOptionGroup *group, const struct setting *setting, GPtrArray *texts)
{
    char *help = setting->initial
                     ? g_strdup_printf("%s (default: %s)", setting->help, setting->initial)
                     : g_strdup(setting->help);
    g_ptr_array_add(texts, help);
    const char *placeholder = setting->type->placeholder;
    const GOptionEntry entries[] = {
        {setting->name, 0, placeholder ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_OPTIONAL_ARG,
         G_OPTION_ARG_CALLBACK, (void *)on_flag, help, placeholder},
        {0},
    };
    g_option_group_add_entries(group, entries);
}

static bool apply_flags(const struct serve_flags *flags, struct settings *settings,
                        struct error *err)
{
    /* A list on the command line takes the place of the file's. */
    for (size_t i = 0; i < flags->settings->len; i++)
        settings_unset(settings, g_array_index(flags->settings, struct given_setting, i).setting);
    for (size_t i = 0; i < flags->settings->len; i++) {
        struct given_setting given = g_array_index(flags->settings, struct given_setting, i);
        if (!settings_set(settings, given.setting, given.text, err))
            return false;
    }
    return true;
}

static bool check_values(const struct serve_flags *flags)
{
    struct error err;
    struct settings *trial = settings_new();
    bool valid = apply_flags(flags, trial, &err);
    settings_free(trial);
    if (!valid)
        report_usage("--%s", err.message);
    return valid;
}

bool serve_flags_parse(struct serve_flags *flags, int argc, char **argv)
{
    *flags = (struct serve_flags){
        .settings = g_array_new(false, false, sizeof(struct given_setting)),
    };
    g_array_set_clear_func(flags->settings, clear_given);

    const GOptionEntry entries[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &flags->config,
         "Read settings from this INI file; flags win over it", "FILE"},
        {"check-config", 0, 0, G_OPTION_ARG_NONE, &flags->check_config,
         "Check the settings, tokens and biomes, print the settings and exit", NULL},
        {0},
    };
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, flags, NULL);
    g_option_group_add_entries(group, entries);
    for (const struct setting *setting = setting_table; setting->name; setting++)
        add_flag(group, setting, texts);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(context, "Run the daemon.");
    g_option_context_set_description(
        context, "A SIZE is in bytes, or ends in K, M or G (binary).\n"
                 "SIGHUP reloads tokens, biomes and cache limits. SIGTERM drains and exits.");
    return parse_options(context, &argc, &argv, 0) && check_values(flags);
}

void serve_flags_clear(struct serve_flags *flags)
{
    g_free(flags->config);
    g_array_unref(flags->settings);
}

struct settings *serve_flags_settings(const struct serve_flags *flags, struct error *err)
{
    struct settings *settings = settings_new();
    if ((!flags->config || settings_read_file(settings, flags->config, err)) &&
        apply_flags(flags, settings, err) && settings_check(settings, err))
        return settings;
    settings_free(settings);
    return NULL;
}
