// Extreme shapes: a deep chain, a wide fan out and in, and one array of any length.
$param int64_t depth = 1, width = 1, length = 1;

[int64_t link : i];
[int64_t spoke : i];
[int64_t hub : ()];
[char array[length] : ()];

env -> (extend : 0), (spread : {0..width}), (gather : ());

(extend : i) <- [before @ link : i-1] $when(i > 0) -> [link : i], (extend : i+1) $when(i+1 < depth);
(spread : i) <- [link : depth-1] -> [spoke : i];
(gather : ()) <- [spokes @ spoke : {0..width}] -> [hub], [array];

[hub : ()], [array : ()] -> env;
