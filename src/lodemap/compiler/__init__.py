"""Facts from real compilers: SCIP indexes in and out, and a running TypeScript compiler."""
