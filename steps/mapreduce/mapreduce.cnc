// A whole MapReduce program: the stage, fed from the inputs that the host names with mapreduce.h.

$import "stage.cnc";

[struct cnc_mr_extent mr_extent : job, c] refcount=2, rank=0;
[char mr_streamed[] : job, c] refcount=1, rank=c;   // what only the first rank could read

env -> <mr_start>, [mr_settings], [mr_shared];

// Chunks are marked out one after another, and read in parallel.
<mr_wanted> :: (mr_split), (mr_read);
(mr_split : job, c)
    <- [before @ mr_extent : job, c - 1] $when(c > 0)
    -> [extent @ mr_extent : job, c], [mr_streamed];
(mr_read : job, c) rank=c;
(mr_read : job, c) <- [extent @ mr_extent : job, c], [mr_streamed] -> [mr_chunk];

[mr_result] -> env;
