// Counts the paths across an n by n grid that only go down or right, modulo 2^64.

$param int n = 1000;                      // becomes --n=...

[uint64_t ways : i, j];                   // item collection: written once per key
<cells : i, j>;                           // tag collection
<cells> :: {cell};                        // each tag starts one step; {} may run on a GPU

env -> <cells : {0..n}, {0..n}>;

{cell : i, j}
    <- [up @ ways : i-1, j] $when(i > 0),
       [left @ ways : i, j-1] $when(j > 0)
    -> [out @ ways : i, j];

[ways : n-1, n-1] -> env;
