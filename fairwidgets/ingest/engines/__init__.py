"""Count inside polars, DuckDB, Dask or Spark, and bring back only the counts.

In memory the scores are sorted. An engine may hold too many to bring back, so it is asked for a
group-by instead, and a `Study` is built from the result. Three words recur:

- A *slot* is one score, or a narrow range of scores, whose rows are added up together.
- A *line* is one row of a query's result. "Row" always means a row of the user's data.
- A *pass* is a query that reads every row. Passes are what a count costs.

`counting.count_in_engine` takes these steps:

1. Prepare the table (`table`). Keep the columns that have a role, and mark each row that must be
   left out with the reason.
2. Find the edges of any quantile bins.
3. Preview the first rows, to refuse an id column at once and to plan the slots (`slots`). A score
   with few values gets a slot for each. Any other gets a grid of round numbers.
4. Count each model in one pass, by group, covariate, outcome and slot (`count_queries`). The first
   result settles the levels, the buckets and the positive outcome (`codebook`), by the same code
   that does so in memory. Every later result must agree with it.
5. Check the grid. Each line has its least and greatest score, which show the cutoffs at which the
   counts are exact (`slot_totals`). If the preview misled, plan a better grid and count again.
6. On a grid, count the median's slot value by value, so that the median is exact. Then move the
   slider's stops to exact cutoffs (`stops`).

A cutoff that the user asks for later, and that the grid lacks, takes one more pass (`recount`).

`sources` finds the engine for the user's data. Queries are written once, in narwhals (`query`,
`expressions`), and `adapters` holds the little that differs between engines.
"""
