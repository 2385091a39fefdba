"""The optional signal of meaning. Only this package imports numpy, and only when vectors are turned on."""
