"""Count inside polars, DuckDB, Dask or Spark, and bring back only the counts."""
