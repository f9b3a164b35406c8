$param int depth = 4;
[double x : d, i];
env -> [x : 0, {0..1 << depth}], (mix : {0..depth}, {0..1 << depth});
(mix : d, i) <- [a @ x : d, i], [b @ x : d, i ^ (1 << d)] -> [out @ x : d+1, i];
[x : depth, {0..1 << depth}] -> env;
