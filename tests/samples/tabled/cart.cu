#include <cuda_runtime.h>
struct Cart { int count; };
__device__ __forceinline__ int twice(int n) { return 2 * n; }
template <typename T>
__global__ void __launch_bounds__(256) add(T* items, int n) {
    __shared__ int total[32];
    items[threadIdx.x] = twice(n);
}
void launch(float* items) { add<<<1, 32>>>(items, 3); }
