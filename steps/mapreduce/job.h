/* MapReduce, as G.kernels.c sees it: the bodies of the steps that G.cnc imports.
 *
 *     #include "wordcount.cnc.h"
 *
 *     #define MR_SPLIT MR_WORDS     or MR_LINES or MR_RECORDS
 *     #define MR_COMBINE uint64_t   the type of every value, if there is a combine
 *     #define MR_WITHOUT_REDUCE     if the combined value is the result
 *     #include "cnc/steps/mapreduce/job.h"
 *
 *     CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes record) { ... }
 *     CNC_FUNC void combine(uint64_t *total, const uint64_t *more) { ... }
 *     CNC_FUNC void reduce(struct mr_reducer *out, struct mr_bytes key, struct mr_values values)
 * ...
 *
 * map and reduce may be called again with the same arguments, and must then do the same. */
#ifndef CNC_STEPS_MAPREDUCE_JOB_H
#define CNC_STEPS_MAPREDUCE_JOB_H

#include "cnc/steps/mapreduce/text.h"

#if !defined(MR_SPLIT) || (MR_SPLIT != MR_WORDS && MR_SPLIT != MR_LINES && MR_SPLIT != MR_RECORDS)
#error "define MR_SPLIT as MR_WORDS, MR_LINES or MR_RECORDS"
#endif
#if defined(MR_WITHOUT_REDUCE) && !defined(MR_COMBINE)
#error "MR_WITHOUT_REDUCE needs MR_COMBINE"
#endif

#include "cnc/steps/mapreduce/map.h"
#include "cnc/steps/mapreduce/reduce.h"

#if !CNC_ON_DEVICE
#include "cnc/steps/mapreduce/host_steps.h"
#endif

#endif
