/* The command line. Each call takes what it reads out of it: first the options, then the operands
 * from left to right. A mistake ends the program with EXIT_USAGE. */
#ifndef EXAMPLES_COMMON_ARGUMENTS_H
#define EXAMPLES_COMMON_ARGUMENTS_H

#include <stdbool.h>
#include <stdint.h>

struct arguments {
    int count; /* the program's name included */
    char **at;
};

bool take_flag(struct arguments *args, const char *name);

/* The last value of `--name VALUE`, `--name=VALUE`, `-n VALUE` or `-nVALUE`; NULL if absent. */
const char *take_option(struct arguments *args, const char *name);
int64_t take_integer_option(struct arguments *args, const char *name, int64_t least, int64_t most,
                            int64_t fallback);

int operands_left(const struct arguments *args);

/* `what` names the operand in messages. */
const char *take_operand(struct arguments *args, const char *what);
int64_t take_integer(struct arguments *args, const char *what, int64_t least, int64_t most);

/* Refuses whatever is left. */
void end_arguments(const struct arguments *args);

int64_t integer_argument(const char *text, const char *what, int64_t least, int64_t most);
double real_argument(const char *text, const char *what);

#endif
