"""What the browser receives, in a notebook or in a report. js/src/core/wire.ts mirrors it."""
