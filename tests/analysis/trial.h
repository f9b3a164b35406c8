/* A graph that is read and planned, and then audited under many parameters. */
#ifndef TESTS_ANALYSIS_TRIAL_H
#define TESTS_ANALYSIS_TRIAL_H

#include "tests/analysis/audit.h"

struct trial {
    struct arena arena;
    const struct graph *graph; /* NULL if the front end refuses it */
    const struct plan *plan;   /* NULL if either does */
    const char *diagnostics;   /* of the last stage that ran */
};

/* `budget` may be NULL. */
struct trial *trial_of_text(const char *text, const struct budget *budget);
struct trial *trial_of_file(const char *path, const struct budget *budget);
void trial_free(struct trial *trial);

const char *trial_explanation(struct trial *trial);

/* Sums over the worlds that were audited. */
struct totals {
    int worlds, valid, triggered;
    int leaks, unlisted; /* in valid worlds */
    int missed;          /* worlds with a fault that no check finds */
};

/* Audits `worlds` choices of small parameters, and fails the test if a promise is broken. */
struct totals trial_audit(struct trial *trial, int worlds);

/* From 0 to `bound`, excluded. */
int random_below(uint64_t *state, int bound);

#endif
