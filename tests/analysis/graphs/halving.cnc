$param int depth = 10;
$let int n = 1 << depth;
[int64_t sum : d, i];
env -> (leaf : {0..n}), (add : d in {1..depth+1}, {0..n >> d});
(leaf : i) -> [sum : 0, i];
(add : d, i) <- [two @ sum : d-1, {2*i..2*i+2}] -> [out @ sum : d, i];
[sum : depth, 0] -> env;
