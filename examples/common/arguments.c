#include "examples/common/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "examples/common/fatal.h"

static const char *take(struct arguments *args, int index)
{
    const char *taken = args->at[index];
    args->count--;
    memmove(args->at + index, args->at + index + 1, (args->count - index) * sizeof *args->at);
    return taken;
}

bool take_flag(struct arguments *args, const char *name)
{
    bool found = false;
    for (int a = args->count - 1; a > 0; a--)
        if (strcmp(args->at[a], name) == 0) {
            take(args, a);
            found = true;
        }
    return found;
}

const char *take_option(struct arguments *args, const char *name)
{
    const size_t length = strlen(name);
    const bool is_long = name[1] == '-';
    const char *value = NULL;
    for (int a = 1; a < args->count;) {
        const char *word = args->at[a];
        if (strcmp(word, name) == 0) {
            take(args, a);
            value = a < args->count ? take(args, a) : "";
        } else if (strncmp(word, name, length) == 0 && (!is_long || word[length] == '=')) {
            value = take(args, a) + length + is_long;
        } else {
            a++;
        }
    }
    if (value && !*value)
        die_of_usage("%s needs a value", name);
    return value;
}

int64_t take_integer_option(struct arguments *args, const char *name, int64_t least, int64_t most,
                            int64_t fallback)
{
    const char *text = take_option(args, name);
    return text ? integer_argument(text, name, least, most) : fallback;
}

int operands_left(const struct arguments *args)
{
    return args->count - 1;
}

static void refuse_if_option(const char *word)
{
    if (word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1])))
        die_of_usage("'%s' is not an option here", word);
}

const char *take_operand(struct arguments *args, const char *what)
{
    if (operands_left(args) < 1)
        die_of_usage("%s is missing", what);
    refuse_if_option(args->at[1]);
    return take(args, 1);
}

int64_t take_integer(struct arguments *args, const char *what, int64_t least, int64_t most)
{
    return integer_argument(take_operand(args, what), what, least, most);
}

void end_arguments(const struct arguments *args)
{
    if (operands_left(args) < 1)
        return;
    refuse_if_option(args->at[1]);
    die_of_usage("'%s' is one argument too many", args->at[1]);
}

int64_t integer_argument(const char *text, const char *what, int64_t least, int64_t most)
{
    char *end;
    errno = 0;
    const int64_t value = strtoll(text, &end, 10);
    if (end == text || *end || errno || value < least || value > most)
        die_of_usage("%s is '%s', but must be a whole number from %" PRId64 " to %" PRId64, what,
                     text, least, most);
    return value;
}

double real_argument(const char *text, const char *what)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value))
        die_of_usage("%s is '%s', but must be a number", what, text);
    return value;
}
