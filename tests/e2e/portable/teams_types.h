#ifndef TEAMS_TYPES_H
#define TEAMS_TYPES_H

struct summary {
    char mark;
    double weighted;
    int least;
    float greatest;
};

#endif
