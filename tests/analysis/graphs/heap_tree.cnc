$param int n = 1024;
[int64_t sum : i];
env -> (leaf : {n..2*n}), (add : {1..n});
(leaf : i) -> [sum : i];
(add : i) <- [l @ sum : 2*i], [r @ sum : 2*i+1] -> [out @ sum : i];
[sum : 1] -> env;
