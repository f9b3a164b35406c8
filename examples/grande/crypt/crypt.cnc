// Encrypts a text with IDEA and decrypts it again. Each 8-byte block has steps of its own.

$param int blocks = 375000;
$param bool standard = false;       // true IDEA, instead of the suite's variant

[uint16_t subkeys[52] : direction];
[uint64_t plain : b];
[uint64_t cipher : b];
[uint64_t recovered : b];

<block : b>;
<block> :: {encrypt}, {decrypt};

env -> [subkeys : {0..2}], [plain : {0..blocks}], <block : {0..blocks}>;

{encrypt : b} <- [subkeys : 0], [plain : b] -> [cipher : b];
{decrypt : b} <- [subkeys : 1], [cipher : b] -> [recovered : b];

[cipher], [recovered] -> env;
