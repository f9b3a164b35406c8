$param int depth = 10;
[int64_t sum : d, i];
env -> (leaf : {0..1 << depth}), (add : d in {0..depth}, {0..1 << d});
(leaf : i) -> [sum : depth, i];
(add : d, i) <- [l @ sum : d+1, 2*i], [r @ sum : d+1, 2*i+1] -> [out @ sum : d, i];
[sum : 0, 0] -> env;
