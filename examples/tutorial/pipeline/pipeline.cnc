// Smooths a noisy signal block by block, and finds each block's median. The first and last stages
// call libc, so they run on the CPU. The filter between them may run on a GPU, and the runtime
// moves the blocks there and back.

$param int blocks = 8, size = 4096, window = 32;
$require(0 < window && window <= size, "window must be from 1 to size");

[float noisy[size] : b];
[float smooth[size] : b];
[float median : b];

<block : b>;
<block> :: (record), {filter}, (summarise);
env -> <block : {0..blocks}>;

(record : b) -> [noisy : b];

{filter : b} parallel=team;
{filter : b}
    <- [before @ noisy : b-1] $when(b > 0), [noisy : b]
    -> [smooth : b];

(summarise : b) <- [smooth : b] -> [median : b];

[median] -> env;
