"""Charts. Each family is one Vega-Lite template, which Altair and the live views both fill."""
