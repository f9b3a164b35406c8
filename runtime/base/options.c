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

#define FIELD(name) offsetof(cnc_options, name), sizeof((cnc_options *)0)->name

static const struct option {
    const char *variable;
    size_t offset, size;
    bool (*parse)(const char *text, void *field);
    const char *expected;
} table[] = {
    {"CNC_WORKERS", FIELD(workers), parse_workers, "a number from 1 to 4096"},
    {"CNC_DEVICES", FIELD(devices), parse_text, NULL},
    {"CNC_DEVICE_MEMORY", FIELD(device_memory), parse_bytes, "a size such as 64M or 2G"},
    {"CNC_CHECK", FIELD(check), parse_flag, "0 or 1"},
    {"CNC_STATS", FIELD(stats), parse_text, NULL},
};

static bool is_zero(const char *field, size_t size)
{
    while (size > 0 && field[size - 1] == 0)
        size--;
    return size == 0;
}

static cnc_status resolve(const struct option *option, char *field, cnc_cache *cache,
                          cnc_error *err)
{
    const char *text = is_zero(field, option->size) ? getenv(option->variable) : NULL;
    if (text && *text && !option->parse(text, field))
        return cnc_fail(err, CNC_ERR_USAGE, "%s is '%s', but must be %s", option->variable, text,
                        option->expected);
    if (option->parse == parse_text && !cnc_own_string(cache, (const char **)field))
        return cnc_fail(err, CNC_ERR_MEMORY, "no memory for the value of %s", option->variable);
    return CNC_OK;
}

cnc_status cnc_options_resolve(cnc_options *options, const cnc_options *given, cnc_cache *cache,
                               cnc_error *err)
{
    *options = given ? *given : (cnc_options){0};
    if (options->workers < 0 || options->workers > CNC_MAX_WORKERS)
        return cnc_fail(err, CNC_ERR_USAGE, "the option workers is %d, but must be from 0 to %d",
                        options->workers, CNC_MAX_WORKERS);

    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        if (resolve(&table[i], (char *)options + table[i].offset, cache, err) != CNC_OK)
            return err->status;
    return CNC_OK;
}
