"""From dates, or from values that have an order, to periods: for `period=` and for `bins=`."""
