// MapReduce as one stage of a loop: each round is a job, until no centre moves.

$import "cnc/steps/mapreduce/stage.cnc";

$param int clusters = 1, dimensions = 1, blocks = 0, rounds = 100;

[double points[] : c];
[double centres[clusters * dimensions] : job];
[bool moved : job];

env -> [points : {0..blocks}], [centres : 0], <mr_start : 0>;

<mr_start> :: (prepare), (move);
<mr_wanted> :: (feed);

(prepare : job) <- [centres : job] -> [settings @ mr_settings : job], [mr_shared];
(feed : job, c) <- [points : c] $when(c < blocks) -> [mr_chunk];
(move : job)
    <- [centres : job], [means @ mr_result : job]
    -> [next @ centres : job + 1], [moved : job], <mr_start : job + 1> $when(moved && job + 1 < rounds);

[centres : $last] -> env;
