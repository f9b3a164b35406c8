#ifndef EXAMPLES_MAPREDUCE_NBODY_BODY_H
#define EXAMPLES_MAPREDUCE_NBODY_BODY_H

struct body {
    double mass, place[3], velocity[3];
};

struct pull {
    double along[3];
};

#endif
