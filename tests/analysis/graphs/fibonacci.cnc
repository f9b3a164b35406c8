$param int n = 10;
[int64_t f : k, path];
env -> (split : n, 1);
(split : k, path)
    -> (split : k-1, 2*path) $when(k > 1), (split : k-2, 2*path+1) $when(k > 1),
       (join : k, path) $when(k > 1), [f : k, path] $when(k <= 1);
(join : k, path) <- [a @ f : k-1, 2*path], [b @ f : k-2, 2*path+1] -> [f : k, path];
[f : n, 1] -> env;
