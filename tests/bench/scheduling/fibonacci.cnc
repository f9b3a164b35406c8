// A call is known by its path from the first: 1, then one bit for each level.
$param int size = 27, rounds = 0;

[uint64_t answer : path];

env -> (split : size, 1);

(split : k, path)
    -> $if (k < 2) { [out @ answer : path] }
       $else { (split : k-1, 2*path), (split : k-2, 2*path + 1), (join : path) };

(join : path)
    <- [first @ answer : 2*path], [second @ answer : 2*path + 1]
    -> [out @ answer : path];

[answer : 1] -> env;
