#include "runtime/base/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "runtime/base/values.h"

static bool parse_workers(const char *text, void *field)
{
    int *workers = field;
    return cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(int), text, workers) && *workers >= 1 &&
           *workers <= CNC_MAX_WORKERS;
}

static bool parse_flag(const char *text, void *field)
{
    return cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(bool), text, field);
}

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return true;
}

/* 4096, 64M, 2GB, 512KiB: each unit is 1024 times the one before. */
static bool parse_bytes(const char *text, void *field)
{
    static const char units[] = "KMGT";
    if (!isdigit((unsigned char)*text))
        return false;
    char *rest;
    unsigned long long count = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (unit)
        rest += 1 + (strcasecmp(rest + 1, "iB") == 0);
    if ((*rest && strcasecmp(rest, "B") != 0) || count == 0 || count > (SIZE_MAX / 2) >> shift)
        return false;
    *(size_t *)field = (size_t)count << shift;
    return true;
}

#define FIELD(name) #name, offsetof(cnc_options, name), sizeof((cnc_options *)0)->name

static const struct option {
    const char *variable, *key;
    size_t offset, size;
    bool (*parse)(const char *text, void *field);
    const char *expected;
} table[] = {
    {"CNC_WORKERS", FIELD(workers), parse_workers, "a number from 1 to 4096"},
    {"CNC_DEVICES", FIELD(devices), parse_text, NULL},
    {"CNC_DEVICE_MEMORY", FIELD(device_memory), parse_bytes, "a size such as 64M or 2G"},
    {"CNC_CHECK", FIELD(check), parse_flag, "0 or 1"},
    {"CNC_STATS", FIELD(stats), parse_text, NULL},
    {"CNC_TRACE", FIELD(trace), parse_text, NULL},
    {"CNC_ALONE", FIELD(alone), parse_flag, "0 or 1"},
    {"CNC_TUNING", FIELD(tuning), parse_text, NULL},
    {"CNC_CONFIG", FIELD(config), parse_text, NULL}, /* the last, since no file may set it */
};

enum { OPTIONS = sizeof table / sizeof *table };

static bool is_zero(const char *field, size_t size)
{
    while (size > 0 && field[size - 1] == 0)
        size--;
    return size == 0;
}

/* `name` is what the user called it. */
static cnc_status set(cnc_settings *settings, int row, const char *name, const char *text,
                      cnc_error *err)
{
    const struct option *option = &table[row];
    if (option->parse == parse_text && cnc_settings_keep(settings, &text, err) != CNC_OK)
        return err->status;

    cnc_options ignored;
    cnc_options *options = settings->has_option & 1U << row ? &ignored : &settings->options;
    if (!option->parse(text, (char *)options + option->offset))
        return cnc_fail(err, CNC_ERR_USAGE, "%s is '%s', but must be %s", name, text,
                        option->expected);
    settings->has_option |= 1U << row;
    return CNC_OK;
}

static cnc_status resolve(cnc_settings *settings, int row, cnc_error *err)
{
    const struct option *option = &table[row];
    char *field = (char *)&settings->options + option->offset;
    if (is_zero(field, option->size)) {
        const char *text = getenv(option->variable);
        return text && *text ? set(settings, row, option->variable, text, err) : CNC_OK;
    }
    settings->has_option |= 1U << row;
    return option->parse == parse_text ? cnc_settings_keep(settings, (const char **)field, err)
                                       : CNC_OK;
}

cnc_status cnc_set_options(cnc_settings *settings, const cnc_options *given, size_t size,
                           cnc_error *err)
{
    cnc_options *options = &settings->options;
    size_t known = size < sizeof *options ? size : sizeof *options;
    if (given && !is_zero((const char *)given + known, size - known))
        return cnc_fail(err, CNC_ERR_USAGE, "the program sets an option that needs a newer libcnc");
    if (given)
        memcpy(options, given, known);
    if (options->workers < 0 || options->workers > CNC_MAX_WORKERS)
        return cnc_fail(err, CNC_ERR_USAGE, "the option workers is %d, but must be from 0 to %d",
                        options->workers, CNC_MAX_WORKERS);

    for (int row = 0; row < OPTIONS; row++)
        if (resolve(settings, row, err) != CNC_OK)
            return err->status;
    settings->devices_are_final = options->devices && *options->devices;
    return CNC_OK;
}

bool cnc_allows_tuning(const cnc_options *options)
{
    bool is_on;
    return !options->tuning || !parse_flag(options->tuning, &is_on) || is_on;
}

const char *cnc_option_key(int option)
{
    return option < OPTIONS - 1 ? table[option].key : NULL;
}

cnc_status cnc_set_option(cnc_settings *settings, int option, const char *text, cnc_error *err)
{
    return set(settings, option, table[option].key, text, err);
}
