"""The SCIP index format."""
