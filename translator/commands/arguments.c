#include "translator/commands/arguments.h"

#include <string.h>

#include "translator/commands/report.h"

/* Sets `attached` if the argument holds the value too. */
static const struct command_option *find_option(const struct command_option *option,
                                                const char *argument, const char **attached)
{
    for (; option && option->name; option++) {
        if (!starts_with(argument, option->name))
            continue;
        const char *rest = argument + strlen(option->name);
        bool is_long = starts_with(option->name, "--");
        if (!*rest)
            return option;
        if (!option->flag && (!is_long || *rest == '=')) {
            *attached = is_long ? rest + 1 : rest;
            return option;
        }
    }
    return NULL;
}

static bool set_option(struct arena *arena, const struct command_option *option, const char *value)
{
    if (option->flag)
        *option->flag = true;
    else if (!value || !*value)
        return command_error("'%s' needs a value", option->name);
    else if (option->values)
        PUSH(arena, *option->values, value);
    else if (*option->value)
        return command_error("'%s' is given twice", option->name);
    else
        *option->value = value;
    return true;
}

static bool take_other(struct arena *arena, const struct command_line *syntax, const char *argument,
                       const char **operand)
{
    if (*operand && syntax->passed_on)
        PUSH(arena, *syntax->passed_on, argument);
    else if (argument[0] == '-')
        return command_error("there is no option '%s'", argument);
    else if (!*operand)
        *operand = argument;
    else if (syntax->more_operands)
        PUSH(arena, *syntax->more_operands, argument);
    else
        return command_error("'%s' is one argument too many", argument);
    return true;
}

static bool is_complete(const struct command_line *syntax, const char *command, const char *operand)
{
    if (!operand)
        return command_error("'%s' needs %s", command, syntax->operand_name);
    for (const struct command_option *option = syntax->options; option && option->name; option++)
        if (option->required && !*option->value)
            return command_error("'%s' needs '%s' and %s", command, option->name, option->required);
    return true;
}

const char *parse_arguments(struct arena *arena, const struct command_line *syntax, int argc,
                            char **argv)
{
    const char *operand = NULL;
    for (int i = 1; i < argc; i++) {
        if (syntax->after_dashes && strcmp(argv[i], "--") == 0) {
            add_word_array(arena, syntax->after_dashes, (const char *const *)argv + i + 1);
            break;
        }
        const char *value = NULL;
        const struct command_option *option = find_option(syntax->options, argv[i], &value);
        if (option && !option->flag && !value)
            value = argv[++i];
        if (option ? !set_option(arena, option, value)
                   : !take_other(arena, syntax, argv[i], &operand))
            return NULL;
    }
    return is_complete(syntax, argv[0], operand) ? operand : NULL;
}
