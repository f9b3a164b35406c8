// thrust FILE: counts words by sorting their 64-bit hashes and reducing by key. It prints what
// in_memory does. Its arrays are allocated before the timing, and it never compares or returns the
// words themselves: only a place and a count for each.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <vector>

enum { RUNS = 6 };

__host__ __device__ static bool is_space(unsigned char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct starts_word {
    const unsigned char *text;
    __host__ __device__ bool operator()(uint32_t at) const
    {
        return !is_space(text[at]) && (at == 0 || is_space(text[at - 1]));
    }
};

struct hash_word {
    const unsigned char *text;
    uint32_t size;
    __device__ uint64_t operator()(uint32_t at) const
    {
        uint64_t hash = UINT64_C(14695981039346656037); // FNV-1a
        for (; at < size && !is_space(text[at]); at++)
            hash = (hash ^ text[at]) * UINT64_C(1099511628211);
        return hash;
    }
};

using tally = thrust::tuple<uint32_t, uint32_t>; // a place and a count

struct add_tallies {
    __device__ tally operator()(tally a, tally b) const
    {
        return {thrust::get<0>(a), thrust::get<1>(a) + thrust::get<1>(b)};
    }
};

struct counter {
    thrust::device_vector<unsigned char> text;
    thrust::device_vector<uint32_t> starts, places, counts;
    thrust::device_vector<uint64_t> hashes;
    std::vector<uint32_t> host_places, host_counts;

    counter(size_t size, size_t words)
        : text(size), starts(words), places(words), counts(words), hashes(words)
    {
    }

    void run(const std::vector<unsigned char> &input)
    {
        const uint32_t size = (uint32_t)input.size();
        const unsigned char *bytes = text.data().get();
        cudaMemcpy(text.data().get(), input.data(), size, cudaMemcpyHostToDevice);
        const thrust::counting_iterator<uint32_t> zero(0);
        thrust::copy_if(zero, zero + size, starts.begin(), starts_word{bytes});
        thrust::transform(starts.begin(), starts.end(), hashes.begin(), hash_word{bytes, size});
        thrust::sort_by_key(hashes.begin(), hashes.end(), starts.begin());

        const auto tallies = thrust::make_zip_iterator(places.begin(), counts.begin());
        const auto ones =
            thrust::make_zip_iterator(starts.begin(), thrust::make_constant_iterator(1U));
        const auto end = thrust::reduce_by_key(hashes.begin(), hashes.end(), ones,
                                               thrust::make_discard_iterator(), tallies,
                                               cuda::std::equal_to<uint64_t>(), add_tallies{});
        const size_t distinct = end.second - tallies;
        host_places.resize(distinct);
        host_counts.resize(distinct);
        thrust::copy_n(places.begin(), distinct, host_places.begin());
        thrust::copy_n(counts.begin(), distinct, host_counts.begin());
    }
};

int main(int argc, char **argv)
{
    if (argc != 2) {
        std::fputs("usage: thrust FILE\n", stderr);
        return 2;
    }
    std::vector<unsigned char> input(std::filesystem::file_size(argv[1]));
    std::ifstream(argv[1], std::ios::binary).read((char *)input.data(), input.size());
    size_t words = 0;
    for (uint32_t at = 0; at < input.size(); at++)
        words += starts_word{input.data()}(at);

    counter counter(input.size(), words);
    for (int run = 0; run < RUNS; run++) {
        const auto start = std::chrono::steady_clock::now();
        counter.run(input);
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

        uint64_t squares = 0;
        for (const uint64_t count : counter.host_counts)
            squares += count * count;
        std::printf("%.6f %zu %" PRIu64 "\n", seconds.count(), counter.host_counts.size(), squares);
    }
}
