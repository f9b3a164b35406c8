$param int size = 19, rounds = 0;

[uint64_t node : depth, i];

env -> (leaf : {0..1 << size}), (branch : depth in {0..size}, {0..1 << depth});

(leaf : i) -> [out @ node : size, i];

(branch : depth, i)
    <- [left @ node : depth+1, 2*i], [right @ node : depth+1, 2*i + 1]
    -> [out @ node : depth, i];

[node : 0, 0] -> env;
