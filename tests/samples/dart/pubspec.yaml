name: shapes
environment: {sdk: ^3.10.0}
