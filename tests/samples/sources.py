"""One frame, as each kind of source holds it. Each takes a folder, which only a file needs."""


def in_memory(frame, folder=None):
    return frame


def in_a_file(frame, folder):
    frame.to_csv(folder / "data.csv", index=False)
    return folder / "data.csv"


def in_duckdb(frame, folder=None):
    import duckdb

    return duckdb.from_df(frame)


def in_polars(frame, folder=None):
    import polars

    return polars.LazyFrame(frame.to_dict("list"))  # NaN stays NaN, and does not become null.


def in_dask(frame, folder=None):
    import dask.dataframe

    return dask.dataframe.from_pandas(frame, npartitions=2)


SOURCES = [in_memory, in_a_file, in_duckdb, in_polars, in_dask]
